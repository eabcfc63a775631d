@tool
extends RefCounted
## The global state that a test may change, as it was before the first test.

const Maps := preload("res://runner/maps.gd")

const ENGINE_PROPERTIES: Array[StringName] = [
	&"time_scale", &"physics_ticks_per_second", &"max_physics_steps_per_frame"
]
const SETTLING_FRAMES := 3

var _tree: SceneTree
var _root_children: Array[Node]
## Each is an object, a property and its value.
var _values: Array[Array] = []


func _init(tree: SceneTree) -> void:
	_tree = tree
	_root_children = tree.root.get_children()
	_keep(tree, &"paused")
	for property in ENGINE_PROPERTIES:
		_keep(Engine, property)
	for property in ClassDB.class_get_property_list(&"Wits", true):
		_keep(Engine.get_singleton(&"Wits"), property.name)


func restore() -> void:
	for entry in _values:
		entry[0].set(entry[1], entry[2])
	if Engine.is_editor_hint():
		return
	Engine.get_singleton(&"Wits").clear_shared_keys()
	for action in InputMap.get_actions():
		Input.action_release(action)
	for node in _tree.root.get_children():
		if node not in _root_children:
			node.queue_free()


## Switches between the settings that a repeatable run needs, and those that a game has by default.
func set_deterministic(on: bool) -> void:
	var maps := Maps.of(_tree.root)
	# A map that is being built when its thread is turned off never changes again.
	if on and maps.keys().any(func(server: Object) -> bool: return server.map_get_use_async_iterations(maps[server])):
		for frame in SETTLING_FRAMES:
			await _tree.physics_frame
	Engine.get_singleton(&"Wits").deterministic = on
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", not on)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", not on)
	for server in maps:
		server.map_set_use_async_iterations(maps[server], not on)


func _keep(object: Object, property: StringName) -> void:
	_values.append([object, property, object.get(property)])
