extends RefCounted
## Finds how often the guards see each spot as they go about their business.
##
## A target stands on each spot, and a sensor with no brain goes along with each guard's own. So cones, walls, light
## and smoke count as they do in the game, and the guards notice nothing.

## [param share] is from 0 to 1.
signal progressed(share: float)

const _Space := preload("space.gd")
const _Stage := preload("stage.gd")

## Meters: the height of a standing person's target.
const CHEST := 1.3
## What a profile can change.
const PROFILED: Array[StringName] = [&"sight_range", &"field_of_view", &"reaction_time"]
## It only looks, at every spot, and remembers nothing.
const SETTINGS: Dictionary[StringName, Variant] = {
	&"faction": &"wits_check_eyes",
	&"max_targets": 100000,
	&"hearing": 0.0,
	&"heat_range": 0.0,
	&"close_range": 0.0,
	&"report_range": 0.0,
	&"sight_gain": 0.0,
	&"sight_margin": 0.0,
	&"memory_time": 0.0,
}

## The sensors that are hostile to the player.
var sensors: Array[Node] = []

var _stage: _Stage
var _space: _Space
var _indices: Dictionary[Node, int] = {}
## For each spot: how many see it, since when, and for how long it was seen before that.
var _watchers := PackedInt32Array()
var _since := PackedFloat64Array()
var _seconds := PackedFloat64Array()


func _init(stage: _Stage, space: _Space) -> void:
	_stage = stage
	_space = space
	var faction := _find_players_faction()
	for sensor in stage.get_sensors():
		var is_hostile := Wits.get_relation(sensor.faction, faction) == Wits.RELATION_HOSTILE
		if is_hostile and stage.get_original(sensor, &"enabled") and (sensor is Node2D) == space.is_flat:
			sensors.append(sensor)


## The share of [param seconds] for which each of [param spots] is seen.
func run(spots: PackedVector3Array, seconds: float) -> PackedFloat64Array:
	var holder := Node.new()
	holder.process_mode = Node.PROCESS_MODE_ALWAYS
	holder.set_meta(_Stage.META, true)
	for spot in spots:
		_indices[_add_target(holder, spot)] = _indices.size()
	_watchers.resize(spots.size())
	_since.resize(spots.size())
	_seconds.resize(spots.size())
	var eyes := sensors.map(_make_eye)
	for index in eyes.size():
		holder.add_child(eyes[index])
		_follow(eyes[index], sensors[index])
	sensors[0].get_viewport().add_child(holder, false, Node.INTERNAL_MODE_BACK)
	_stage.release_agents(sensors)
	var start := _stage.time
	while _stage.time - start < seconds:
		await _stage.get_tree().physics_frame
		for index in eyes.size():
			_follow(eyes[index], sensors[index])
		progressed.emit((_stage.time - start) / seconds)
	var shares := PackedFloat64Array()
	for index in spots.size():
		var total := _seconds[index] + (_stage.time - _since[index] if _watchers[index] > 0 else 0.0)
		shares.append(minf(total / seconds, 1.0))
	holder.queue_free()
	return shares


## That of a target that has no brain, and is no thing of interest.
func _find_players_faction() -> StringName:
	for target in _stage.find("WitsTarget") + _stage.find("WitsTarget2D"):
		if not target.interest and not target.get_parent().find_children("*", "AIBrain", false, false):
			return target.faction if target.faction else &"player"
	return &"player"


func _add_target(holder: Node, spot: Vector3) -> Node:
	var body: Node = ClassDB.instantiate("Node2D" if _space.is_flat else "Node3D")
	var target: Node = ClassDB.instantiate("WitsTarget2D" if _space.is_flat else "WitsTarget")
	body.position = _space.to_world(spot)
	target.position = _space.to_world(Vector3.UP * CHEST)
	target.faction = &"wits_check_spots"
	body.set_meta(_Stage.META, true)
	target.set_meta(_Stage.META, true)
	body.add_child(target)
	holder.add_child(body)
	return body


func _make_eye(sensor: Node) -> Node:
	var eye := _stage.copy(sensor)
	for setting in SETTINGS:
		eye.set(setting, SETTINGS[setting])
	eye.occlusion_mask &= _Space.ALL_LAYERS
	var body := sensor.get_parent()
	while body and not body.find_children("*", "AIBrain", false, false):
		body = body.get_parent()
	var first: Array = body.find_children("*", sensor.get_class(), true, false) if body else []
	if first and first[0] == sensor:
		for setting in PROFILED:
			eye.set(setting, body.find_children("*", "AIBrain", false, false)[0].get_profile_value(setting))
	eye.seen.connect(_count.bind(1))
	eye.lost.connect(_count.bind(-1))
	return eye


func _follow(eye: Node, sensor: Variant) -> void:
	if not is_instance_valid(sensor) or not sensor.is_inside_tree():
		eye.enabled = false
		return
	# A body that stays upright turns only its facing, and a bone's axes may point any way.
	var forward: Variant = sensor._get_forward()
	if eye is Node2D:
		eye.transform = Transform2D(forward.angle(), sensor.global_position)
	elif forward.is_zero_approx() or forward.is_equal_approx((-sensor.global_basis.z).slide(Vector3.UP).normalized()):
		eye.transform = sensor.global_transform
	else:
		eye.transform = Transform3D(Basis.looking_at(forward), sensor.global_position)


func _count(spot: Node, change: int) -> void:
	var index: int = _indices.get(spot, -1) if spot else -1
	if index >= 0:
		if _watchers[index] > 0:
			_seconds[index] += _stage.time - _since[index]
		_since[index] = _stage.time
		_watchers[index] += change
