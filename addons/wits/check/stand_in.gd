extends RefCounted
## Makes bodies that get about as an agent does, with its collider, groups and locomotion but none of its scripts.
## They pass through each other, so many can run errands at once.
##
## A body's place is given by its feet: the point of the ground under the middle of its collider, in meters.

const _Space := preload("space.gd")
const _Stage := preload("stage.gd")

const PARTS: Array[String] = ["CollisionShape", "CollisionPolygon", "NavigationAgent", "VehicleWheel"]
const SETTINGS: Array[StringName] = [&"locomotion", &"movement", &"turning", &"grid", &"flight_area", &"profile"]
## Meters. A scout is this small, so that it finds the ways that the mesh has.
const SCOUT_RADIUS := 0.15
## Meters by which a body may overlap a collider and still fit.
const SKIN := 0.02
## Seconds for which a body is watched to see whether it falls.
const SINKING := 3.0

## The path of the agent's body.
var agent: String
var space: _Space
## What [code]AIBrain._get_body[/code] gives.
var measures: Dictionary
## A body that stays where the agent is. It keeps alive what Wits has worked out for its kind, such as jumps.
var resident: AIBrain
## The agent's own collision layers.
var layers := 0
## The height of the lowest thing that it cannot step over.
var knee: float

var _stage: _Stage
var _viewport: Viewport
var _template: Node
var _map: RID
## From the body's origin to its feet.
var _to_feet: Vector3


func _init(stage: _Stage, brain: AIBrain) -> void:
	_stage = stage
	var body := brain.get_parent()
	agent = stage.name_of(body)
	_viewport = body.get_viewport()
	_template = _make_template(body, brain)
	space = _Space.new(body)
	var still := _template.duplicate()
	# The game must not notice it, to hold a door open or to remove it.
	still.set(&"collision_layer", 0)
	still.get_groups().map(still.remove_from_group)
	resident = _add(still)
	var colliders := body.find_children("*", "CollisionShape2D", false, false)
	if body is Node2D and colliders and brain.turning != AIBrain.TURNING_BODY:
		_to_feet = space.from_world(colliders[0].global_position - body.global_position)


## Whether Wits has measured the [member resident] and read its mesh, which takes some frames.
func is_ready() -> bool:
	return not resident._get_body().awaits_mesh


## Call it once it [method is_ready].
func measure() -> void:
	measures = resident._get_body()
	if measures.mask:
		space = _Space.new(resident.get_parent(), measures.mask)
	knee = 0.0 if space.is_flat else minf(measures.step_height + 0.05, maxf(measures.height, 0.2) / 2.0)
	if not space.is_flat or measures.turn_radius:
		_to_feet = Vector3.DOWN * (0.0 if space.is_flat else measures.lift)


## Frees what it has made.
func retire() -> void:
	_template.free()
	if is_instance_valid(resident):
		resident.get_parent().queue_free()


## Equal for agents that get about in the same way.
func get_signature() -> Array:
	var signature := [_template.get_class(), layers, _map, _template.get_groups()]
	for key: String in measures:
		signature.append(snappedf(measures[key], 0.01) if measures[key] is float else measures[key])
	var navigator := _part(_template, "NavigationAgent")
	signature.append(navigator.navigation_layers if navigator else 1)
	var brain: AIBrain = _part(_template, "AIBrain")
	# By its contents, since each agent may have a copy.
	signature.append(var_to_bytes_with_objects(brain.locomotion))
	return signature + [brain.movement, brain.turning, brain.grid, brain.flight_area]


## Whether it walks or drives on a mesh.
func keeps_to_mesh() -> bool:
	return measures.has_mesh


## Any other goes straight to its goal, or by a mesh that Wits cannot read.
func finds_ways() -> bool:
	return measures.has_mesh or measures.flies or measures.is_platformer


func has_size() -> bool:
	return get_width(Vector3.RIGHT) > 0.0


## The room that it needs between two walls that lie along [param across] from each other.
func get_width(across: Vector3) -> float:
	return 2.0 * (measures.rounding + Vector2(across.x, across.z).abs().dot(measures.half_size))


## What it touches if it stands at [param feet], whichever way it faces.
func overlap(feet: Vector3, margin := -SKIN) -> Array[Dictionary]:
	return space.overlap(feet, measures.radius + margin, knee, measures.height - SKIN)


func fits(feet: Vector3, margin := -SKIN) -> bool:
	return overlap(feet, margin).is_empty()


## Where the agent starts.
func get_home() -> Vector3:
	return space.from_world(_template.position) + _to_feet


func feet_of(body: Node) -> Vector3:
	return space.from_world(body.global_position) + _to_feet


## The feet of a body that has arrived at a marker.
func feet_at(marker: Variant) -> Vector3:
	return space.from_world(marker) + _to_feet * Vector3(1, 0, 1)


## What [code]move_to[/code] takes to bring the body's feet there.
func goal_for(feet: Vector3) -> Variant:
	return space.to_world(feet - _to_feet * Vector3(1, 0, 1))


## Puts a new body into the level, and gives its brain.
func spawn(feet: Vector3, ahead: Vector3) -> AIBrain:
	var body := _template.duplicate()
	body.position = space.to_world(feet - _to_feet)
	if body is Node3D and not ahead.slide(Vector3.UP).is_zero_approx():
		# The engine has a vehicle's front at +Z.
		body.rotation = Vector3(0.0, atan2(ahead.x, ahead.z) + (0.0 if body is VehicleBody3D else PI), 0.0)
	elif body is Node2D and measures.turn_radius:
		body.rotation = atan2(ahead.z, ahead.x)
	return _add(body)


## Whether a body that is left at [param feet] falls by [param depth]. One that glides or has no weight does not.
func sinks(feet: Vector3, depth: float) -> bool:
	var body := spawn(feet, Vector3.ZERO).get_parent()
	var has_sunk := false
	for _frame in int(SINKING * Engine.physics_ticks_per_second):
		await _stage.get_tree().physics_frame
		if not is_instance_valid(body) or not body.is_inside_tree():
			break
		has_sunk = feet_of(body).y < feet.y - depth
		if has_sunk:
			break
	if is_instance_valid(body):
		body.queue_free()
	return has_sunk


## Puts a small walker that no collider stops on the same mesh, and gives its brain.
func spawn_scout(feet: Vector3) -> AIBrain:
	var suffix := "2D" if space.is_flat else "3D"
	var body: Node = ClassDB.instantiate("Area" + suffix)
	body.monitoring = false
	body.collision_layer = 0
	body.position = space.to_world(feet)
	var collider: Node = ClassDB.instantiate("CollisionShape" + suffix)
	collider.shape = ClassDB.instantiate("CircleShape2D" if space.is_flat else "SphereShape3D")
	collider.shape.radius = space.to_world(Vector3.RIGHT * SCOUT_RADIUS).x
	collider.position = space.to_world(Vector3.UP * SCOUT_RADIUS)
	var brain := AIBrain.new()
	brain.grid = _part(_template, "AIBrain").grid
	var navigator := _part(_template, "NavigationAgent")
	for part: Node in [collider, navigator.duplicate() if navigator else Node.new(), brain]:
		part.set_meta(_Stage.META, true)
		body.add_child(part)
	body.set_meta(_Stage.META, true)
	return _add(body)


func _make_template(body: Node, brain: AIBrain) -> Node:
	var template := _stage.copy(body)
	template.name = body.name
	template.transform = body.global_transform
	template.process_mode = Node.PROCESS_MODE_ALWAYS
	for group in body.get_groups():
		if not group.begins_with("_"):
			template.add_to_group(group, true)
	if "collision_layer" in template:
		layers = template.collision_layer
		template.collision_layer = _Space.STAND_IN_LAYER
		template.collision_mask &= _Space.ALL_LAYERS
	for child in body.get_children():
		if child.get_class().left(-2) in PARTS:
			template.add_child(_stage.copy(child))
	var navigator := _part(body, "NavigationAgent")
	if navigator:
		_map = navigator.get_navigation_map()
		_part(template, "NavigationAgent").avoidance_enabled = false
	var own := AIBrain.new()
	own.set_meta(_Stage.META, true)
	for setting in SETTINGS:
		own.set(setting, brain.get(setting))
	own.flow_field = brain.flow_field
	if brain.movement == AIBrain.MOVEMENT_MANUAL:
		own.movement = AIBrain.MOVEMENT_AUTO
	template.add_child(own)
	return template


func _add(body: Node) -> AIBrain:
	var navigator := _part(body, "NavigationAgent")
	if navigator and _map.is_valid():
		navigator.set_navigation_map(_map)
	var brain: AIBrain = _part(body, "AIBrain")
	var model: AIBrain = _part(_template, "AIBrain")
	# A copy lacks what points outside it, and what is not stored.
	brain.flight_area = model.flight_area
	brain.flow_field = model.flow_field
	# As an internal child, which the game's loops over its nodes do not meet.
	_viewport.add_child(body, false, Node.INTERNAL_MODE_BACK)
	return brain


func _part(body: Node, type: String) -> Node:
	for child in body.get_children():
		if child.get_class().begins_with(type):
			return child
	return null
