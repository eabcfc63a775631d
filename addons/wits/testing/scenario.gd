@icon("../icons/check.svg")
class_name WitsScenario
extends Node3D
## A small level for tests of agents: place them, let game time pass, and expect a state.
##
## It works in GUT, or in any script. Run Godot with [code]--headless --fixed-fps 60[/code], and game time passes as
## fast as the processor allows.
## [codeblock]
## var scenario := WitsScenario.new()
## add_child(scenario)
## var guard := scenario.add_agent(load("res://addons/wits/presets/guard.tres"))
## scenario.add_target(Vector3(0, 0, -10))
## assert(await scenario.expect_state(guard, &"chase", 1.0))
## [/codeblock]

const _EYE_HEIGHT := 1.6
const _CHEST_HEIGHT := 1.3
const _BODY_RADIUS := 0.4
const _BODY_HEIGHT := 2.0
const _MOST_REMEMBERED := 30
const _WATCHED_SIGNALS: Array[StringName] = [
	&"state_changed",
	&"arrived",
	&"move_failed",
	&"jumped",
	&"landed",
	&"barked",
	&"attack_started",
	&"attacked",
	&"attack_cancelled"
]

## Seconds of game time since it entered the scene tree.
var time := 0.0

var _region := NavigationRegion3D.new()
var _histories: Dictionary[int, PackedStringArray] = {}
var _map_was_async := false


## Makes a square floor of [param size] meters, centered on the origin. With 0 there is none, for a level of your own.
func _init(size := 60.0) -> void:
	name = "WitsScenario"
	_region.navigation_mesh = NavigationMesh.new()
	_region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	NavigationServer3D.region_set_use_async_iterations(_region.get_rid(), false)
	add_child(_region)
	if size > 0.0:
		add_wall(Vector3.DOWN * 0.5, Vector3(size, 1.0, size))


# Game time can pass much faster than a thread gets its turn, so the mesh would arrive in any frame.
func _enter_tree() -> void:
	_map_was_async = NavigationServer3D.map_get_use_async_iterations(get_world_3d().navigation_map)
	NavigationServer3D.map_set_use_async_iterations(get_world_3d().navigation_map, false)


func _exit_tree() -> void:
	NavigationServer3D.map_set_use_async_iterations(get_world_3d().navigation_map, _map_was_async)


func _ready() -> void:
	_bake()


func _physics_process(delta: float) -> void:
	time += delta


## Adds a solid box, and bakes the navigation mesh again.
func add_wall(center: Vector3, size: Vector3) -> StaticBody3D:
	var box := BoxShape3D.new()
	box.size = size
	var wall := StaticBody3D.new()
	wall.position = center
	wall.add_child(_collider(box, 0.0))
	_region.add_child(wall)
	_bake()
	return wall


## Adds a character with a [NavigationAgent3D], a [PerceptionSensor] and a brain, and gives the brain. It looks
## along −Z, and patrols along [param route], if that has points.
func add_agent(tree: BehaviorTreeResource, at := Vector3.ZERO, route := PackedVector3Array()) -> AIBrain:
	var eyes := PerceptionSensor.new()
	eyes.position.y = _EYE_HEIGHT
	var brain := AIBrain.new()
	brain.id = "agent%d" % _histories.size()
	brain.behavior = tree
	if route:
		brain.patrol_route = _add_route(route)
	watch(brain)
	_add_character(brain.id, at, [NavigationAgent3D.new(), eyes, brain])
	return brain


## Adds a character with a [WitsTarget] and a [NoiseEmitter], such as a player. Move it by its position.
func add_target(at := Vector3.ZERO) -> CharacterBody3D:
	var target := WitsTarget.new()
	target.position.y = _CHEST_HEIGHT
	return _add_character("target", at, [target, NoiseEmitter.new()])


## Starts keeping the history of a brain that you placed yourself.
func watch(brain: AIBrain) -> void:
	var id := brain.get_instance_id()
	if id not in _histories:
		_histories[id] = PackedStringArray()
		brain.record_reasons = true
		for signal_name in _WATCHED_SIGNALS:
			brain.connect(signal_name, _remember.bind(signal_name, id))


## Lets [param seconds] of game time pass. Use it with [code]await[/code], like the two methods below.
func step(seconds: float) -> void:
	await until(func() -> bool: return false, seconds)


## Lets game time pass until [param condition] returns true. False if [param within] seconds pass first.
func until(condition: Callable, within: float) -> bool:
	while not condition.call():
		var delta := Engine.time_scale / Engine.physics_ticks_per_second
		if within <= delta / 2.0 or delta <= 0.0:
			return false
		within -= delta
		# In a SceneTree's _initialize, not even the root is in the tree yet.
		await (Engine.get_main_loop() as SceneTree).physics_frame
		if not is_inside_tree():
			push_error("Wits: WitsScenario: it is not in the scene tree, so no time passes. Add it with add_child().")
			return false
	return true


## Lets game time pass until the brain is in [param state]. If [param within] seconds pass first, it logs an error
## with the brain's recent history, and gives false.
func expect_state(brain: AIBrain, state: StringName, within: float) -> bool:
	watch(brain)
	var id := brain.get_instance_id()
	var label := String(brain.id) if brain.id else String(brain.get_parent().name)
	var is_there := func() -> bool: return is_instance_id_valid(id) and instance_from_id(id).is_in_state(state)
	if await until(is_there, within):
		return true
	var history := get_history(brain) if is_instance_id_valid(id) else "\n".join(_histories[id]) + "\nIt was freed."
	if is_instance_id_valid(id) and brain.behavior and not _may_have_state(brain.behavior, state):
		history += "\nIts tree has no task of that name."
	push_error("Wits: %s: expected the state `%s` within %s s.\n%s" % [label, state, within, history])
	return false


## The brain's latest signals and reasons, a line each.
func get_history(brain: AIBrain) -> String:
	var lines: PackedStringArray = _histories.get(brain.get_instance_id(), PackedStringArray()).duplicate()
	for reason: Dictionary in brain.get_reasons().slice(-_MOST_REMEMBERED):
		lines.append("%7.2f s  because %s" % [reason.time, reason.text])
	lines.sort()
	lines.append("%7.2f s  is in `%s`" % [time, brain.get_state()])
	return "\n".join(lines)


func _may_have_state(tree: BehaviorTreeResource, state: StringName) -> bool:
	var tasks: Array[WitsTask] = [tree.root]
	for task in tasks:
		if task and (task.name == state or task.kind == "subtree"):
			return true
		if task:
			tasks.append_array(task.children.filter(func(child: WitsTask) -> bool: return child not in tasks))
	return false


func _remember(...arguments: Array) -> void:
	var lines := _histories[arguments.pop_back()]
	var signal_name: StringName = arguments.pop_back()
	lines.append("%7.2f s  %s(%s)" % [time, signal_name, ", ".join(arguments.map(_describe))])
	if lines.size() > _MOST_REMEMBERED:
		lines.remove_at(0)


func _describe(argument: Variant) -> String:
	return String(argument.name) if argument is Node else str(argument)


func _bake() -> void:
	if is_inside_tree() and _region.get_child_count() > 0:
		_region.bake_navigation_mesh(false)


func _add_character(label: String, at: Vector3, parts: Array[Node]) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = _BODY_RADIUS
	capsule.height = _BODY_HEIGHT
	var body := CharacterBody3D.new()
	body.name = label
	body.position = at
	body.add_child(_collider(capsule, _BODY_HEIGHT / 2.0), true)
	for part in parts:
		body.add_child(part, true)
	add_child(body, true)
	return body


func _add_route(points: PackedVector3Array) -> Node3D:
	var route := Node3D.new()
	for point in points:
		var waypoint := Marker3D.new()
		waypoint.position = point
		route.add_child(waypoint)
	add_child(route)
	return route


func _collider(shape: Shape3D, height: float) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position.y = height
	return collider
