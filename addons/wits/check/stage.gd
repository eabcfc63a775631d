extends Node
## Plays a level with its characters held still and out of the way. The level's own scripts run, so its meshes are
## baked and its doors open. They cannot pause it, slow it or replace it.

const _Space := preload("space.gd")

## A game's scripts can ask [code]Engine.has_meta[/code] for this.
const META := &"wits_check"
## Seconds for which no mesh and no agent may have come before a level counts as built.
const QUIET := 0.5
## Real seconds that it waits for a level that has no agent or mesh yet, and for a bake that is under way.
const PATIENCE := 5.0
const BAKE_PATIENCE := 600.0

var level: Node
## Seconds of game time.
var time := 0.0

var _is_holding := true
var _is_current_scene := true
var _newcomers: Array[Node] = []
## By instance id: the game's own value of each property that was changed.
var _originals: Dictionary[int, Dictionary] = {}
## What a script gets when it reloads the current scene.
var _empty_scene := PackedScene.new()


## Call it before the first frame, and so before any autoload is ready.
static func prepare_engine() -> void:
	Engine.set_meta(META, true)
	# Game time passes much faster than a thread gets its turn.
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)


static func is_placed(node: Node) -> bool:
	return node is Node3D or node is Node2D


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	# Before anything moves a newcomer.
	process_physics_priority = -(1 << 30)


func _physics_process(delta: float) -> void:
	time += delta
	get_tree().paused = false
	Engine.time_scale = 1.0
	for node: Variant in _newcomers:
		if is_instance_valid(node) and node.is_inside_tree():
			_receive(node)
	_newcomers.clear()


## Starts the level, and returns once it is built and [param wait] seconds have passed.
func open(scene: PackedScene, wait: float) -> void:
	Wits.deterministic = true
	get_tree().node_added.connect(_on_node_added)
	get_tree().scene_changed.connect(_put_up_decoy)
	_newcomers.assign(find("Node"))
	level = scene.instantiate()
	get_tree().root.add_child(level)
	await _wait_until_built(wait)
	_put_up_decoy()


func is_open() -> bool:
	return is_instance_valid(level) and level.is_inside_tree()


## The nodes of a class, in the level and in the autoloads.
func find(type: String) -> Array[Node]:
	var is_ours := func(node: Node) -> bool: return node == self or is_ancestor_of(node) or node.has_meta(META)
	var found := get_tree().root.find_children("*", type, true, false)
	return found.filter(func(node: Node) -> bool: return not is_ours.call(node))


## The brains that have a body to move, other than the level itself.
func get_brains() -> Array[Node]:
	var has_body := func(brain: Node) -> bool: return is_placed(brain.get_parent()) and brain.get_parent() != level
	return find("AIBrain").filter(has_body)


func get_sensors() -> Array[Node]:
	return find("PerceptionSensor") + find("WitsSensor2D")


## A node's path in the level, for people to read. A collider that a server made has no node.
func name_of(node: Object) -> String:
	if node is not Node:
		return "a collider"
	if node == level:
		return level.name
	return str(level.get_path_to(node) if is_open() and level.is_ancestor_of(node) else node.get_path())


## A property as the game has set it.
func get_original(object: Object, property: StringName) -> Variant:
	return _originals.get(object.get_instance_id(), {}).get(property, object.get(property))


## A new node of the same engine class, with the game's values of that class's properties. It has no script or child.
func copy(node: Node) -> Node:
	var made: Node = ClassDB.instantiate(node.get_class())
	made.set_meta(META, true)
	for property in ClassDB.class_get_property_list(node.get_class()):
		if property.usage & PROPERTY_USAGE_STORAGE and property.name not in ["process_mode", "unique_name_in_owner"]:
			made.set(property.name, get_original(node, property.name))
	return made


## Lets the level's areas, casts and loose bodies notice stand-ins as they would a body on [param layers].
func show_stand_ins_as(layers: int) -> void:
	for type: String in ["Area", "RigidBody", "RayCast", "ShapeCast"]:
		for node in find(type + "3D") + find(type + "2D"):
			var mask: int = node.collision_mask & _Space.ALL_LAYERS
			node.collision_mask = mask | (_Space.STAND_IN_LAYER if mask & layers else 0)


## Lets the agents that carry [param sensors] go about their business. They still sense nobody, and the player stays
## out. They are on the stand-ins' layer, so that they open doors and block no sight.
func release_agents(sensors: Array[Node]) -> void:
	_is_holding = false
	var layers := 0
	for brain in get_brains():
		if not sensors.any(brain.get_parent().is_ancestor_of):
			continue
		_restore(brain)
		_restore(brain.get_parent())
		if brain.get_parent().get(&"collision_layer") and _is_character(brain.get_parent()):
			layers |= brain.get_parent().collision_layer & _Space.ALL_LAYERS
			brain.get_parent().collision_layer = _Space.STAND_IN_LAYER
	show_stand_ins_as(layers)


func _on_node_added(node: Node) -> void:
	if node == level and _is_current_scene:
		# Before the level is ready, as in a game.
		get_tree().current_scene = level
	if not node.has_meta(META):
		_newcomers.append(node)


func _receive(node: Node) -> void:
	var type := node.get_class().trim_suffix("2D").trim_suffix("3D")
	var parent := node.get_parent()
	if type in ["WitsTarget", "PerceptionSensor", "WitsSensor"]:
		_change(node, &"enabled", false)
	elif type == "NavigationAgent" or type == "NavigationObstacle" and _is_character(parent):
		_change(node, &"avoidance_enabled", false)
	elif node is AIBrain and _is_holding:
		_change(node, &"active", false)
	if _is_character(node) and node != level and (_is_holding or not _has_child(node, "AIBrain")):
		_change(node, &"collision_layer", 0)
		_change(node, &"collision_mask", 0)
		_change(node, &"process_mode", PROCESS_MODE_DISABLED)


func _is_character(node: Node) -> bool:
	if node is CharacterBody3D or node is CharacterBody2D:
		return true
	if not is_placed(node) or node is StaticBody3D or node is StaticBody2D:
		return false
	return ["AIBrain", "WitsTarget", "WitsTarget2D"].any(func(type: String) -> bool: return _has_child(node, type))


func _has_child(node: Node, type: String) -> bool:
	return node.get_child_count() > 0 and not node.find_children("*", type, false, false).is_empty()


func _change(object: Object, property: StringName, value: Variant) -> void:
	if property in object:
		_originals.get_or_add(object.get_instance_id(), {}).get_or_add(property, object.get(property))
		object.set(property, value)


func _restore(object: Object) -> void:
	var originals: Dictionary = _originals.get(object.get_instance_id(), {})
	for property: StringName in originals:
		object.set(property, originals[property])


func _wait_until_built(wait: float) -> void:
	var started := Time.get_ticks_msec()
	var changed := time
	var contents := []
	while is_open():
		await get_tree().physics_frame
		var now := [get_brains().size(), _count_regions()]
		var is_baking := _is_baking()
		if now != contents or is_baking:
			contents = now
			changed = time
		var waited := (Time.get_ticks_msec() - started) / 1000.0
		if is_baking and waited < BAKE_PATIENCE or _lacks_something() and waited < PATIENCE:
			# A thread or a timer may be at work, so time passes as it would in the game.
			OS.delay_msec(roundi(1000.0 / Engine.physics_ticks_per_second))
		elif time >= wait and (time - changed >= QUIET or time > wait + PATIENCE):
			return


func _count_regions() -> int:
	var count := 0
	for server: Object in [NavigationServer3D, NavigationServer2D]:
		for map: RID in server.get_maps():
			count += server.map_get_regions(map).size()
	return count


func _is_baking() -> bool:
	for region: NavigationRegion3D in find("NavigationRegion3D"):
		if region.navigation_mesh and NavigationServer3D.is_baking_navigation_mesh(region.navigation_mesh):
			return true
	for region: NavigationRegion2D in find("NavigationRegion2D"):
		if region.navigation_polygon and NavigationServer2D.is_baking_navigation_polygon(region.navigation_polygon):
			return true
	return false


## Whether there is no agent yet, or a region that has no polygons, or a navigation agent and no region.
func _lacks_something() -> bool:
	for region: NavigationRegion3D in find("NavigationRegion3D"):
		if region.enabled and not (region.navigation_mesh and region.navigation_mesh.get_polygon_count()):
			return true
	for region: NavigationRegion2D in find("NavigationRegion2D"):
		if region.enabled and not (region.navigation_polygon and region.navigation_polygon.get_polygon_count()):
			return true
	var expects_mesh := func(brain: AIBrain) -> bool:
		return not brain.grid and _has_child(brain.get_parent(), "NavigationAgent" + _suffix_of(brain.get_parent()))
	return get_brains().is_empty() or _count_regions() == 0 and get_brains().any(expects_mesh)


func _suffix_of(body: Node) -> String:
	return "2D" if body is Node2D else "3D"


## A change of scene frees the current scene. So from now on that is an empty node, and what replaces it is dropped.
func _put_up_decoy() -> void:
	if not is_open():
		return
	if not _is_current_scene and get_tree().current_scene:
		get_tree().current_scene.queue_free()
	_is_current_scene = false
	var decoy := Node.new()
	if not _empty_scene.can_instantiate():
		_empty_scene.pack(decoy)
		_empty_scene.take_over_path("res://wits_check_decoy.tscn")
	decoy.scene_file_path = _empty_scene.resource_path
	get_tree().root.add_child(decoy)
	get_tree().current_scene = decoy
