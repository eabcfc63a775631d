extends Node
## Sends bodies of every shape between random places of a generated level, on default settings. The engine's own path
## query says which places can be reached.

const Levels := preload("res://bench/walking/levels.gd")
## How the bodies get about, and the properties of their locomotion.
const GAITS := {
	walk = {},
	jump = {jump_height = 1.5, jump_distance = 3.0, drop_height = 4.0},
	fly = {kind = WitsLocomotion.KIND_FLY, hover_height = 1.5, bank_angle = 20.0},
	drive = {kind = WitsLocomotion.KIND_DRIVE, turn_radius = 1.5},
	rigid = {jump_height = 1.5, jump_distance = 3.0, drop_height = 4.0},
	heavy = {acceleration = 3.0},
}
const AGENTS := 10
## An errand is late after this many times its walk, and this many seconds more.
const PATIENCE := 3.0
const GRACE := 45.0

var gait := "walk"
var arrived := 0
## A line for each errand that did not end in an arrival at its goal.
var faults: Array[String] = []

var _level: Levels
var _rng := RandomNumberGenerator.new()
var _places := []
var _left := 0
var _is_blocks := false
var _label: String


## Builds the level, and returns when `count` errands have ended.
func run(level_seed: int, count: int) -> void:
	var kind := (level_seed % 4 if level_seed % 4 < 3 else 0) as Levels.Kind
	if kind == Levels.Kind.TILES and gait in ["jump", "fly", "rigid"]:
		kind = Levels.Kind.BLOCKS
	elif kind == Levels.Kind.TILES and gait == "drive":
		kind = Levels.Kind.TERRAIN
	_level = Levels.new(level_seed)
	_level.build_any(self, kind)
	_rng.seed = level_seed
	_left = count
	_is_blocks = kind == Levels.Kind.BLOCKS
	_label = "level %d (%s)" % [level_seed, Levels.Kind.keys()[kind]]
	while _places.size() < (2 if _is_blocks else 4) * AGENTS:
		OS.delay_msec(2)
		await get_tree().physics_frame
		_places = _find_places()
	var running := [AGENTS]
	for index in AGENTS:
		_walk(_add_agent(index, level_seed % 3 > 0), running)
	while running[0] > 0:
		await get_tree().physics_frame


func _walk(brain: AIBrain, running: Array) -> void:
	var body: Node = brain.get_parent()
	var ends := []
	brain.arrived.connect(ends.append.bind(&"arrived"))
	brain.move_failed.connect(ends.append)
	var aloft := [gait == "fly"]
	brain.jumped.connect(func(_from, _to): aloft[0] = true)
	brain.landed.connect(func(): aloft[0] = false)
	while _left > 0:
		_left -= 1
		var start = body.global_position
		var goal = _places[_rng.randi() % _places.size()]
		var speed := _rng.randf_range(1.5, 6.0)
		var limit := (
			(100.0 if _is_blocks or gait == "fly" else _length(start, goal) / _metre()) / speed * PATIENCE + GRACE
		)
		ends.clear()
		brain.move_to(goal, speed)
		for frame in int(minf(limit, 600) * Engine.physics_ticks_per_second):
			if aloft[0] and body is Node3D and _is_inside(body):
				ends.push_front(&"inside a collider")
			if ends:
				break
			await get_tree().physics_frame
		if ends == [&"arrived"] and body.global_position.distance_to(goal) < 4.0 * _metre():
			arrived += 1
		else:
			var line := [_label, body.name, ends[0] if ends else "never ended", _local(body.global_position)]
			faults.append(
				"%s: %s: %s at %s, from %s for %s at %.1f m/s" % (line + [_local(start), _local(goal), speed])
			)
			body.global_position = _start(_rng.randi() % _places.size())
	body.queue_free()
	running[0] -= 1


func _add_agent(index: int, collides: bool) -> AIBrain:
	var is_flat := _level.root is Node2D
	var body: Node = _flat_body(index % 5) if is_flat else _body(index % 5)
	body.name = "%s%d" % [["capsule", "cylinder", "box", "narrow", "node"][index % 5], index]
	if not collides and index % 5 < 4:
		body.collision_layer = 2
	var agent: Node = NavigationAgent2D.new() if is_flat else NavigationAgent3D.new()
	if _rng.randf() < 0.3:
		agent.avoidance_enabled = true
		agent.radius = 7.0 if is_flat else 0.5
	body.add_child(agent)
	var brain := AIBrain.new()
	if gait != "walk":
		brain.locomotion = WitsLocomotion.new()
		for property in GAITS[gait]:
			brain.locomotion.set(property, GAITS[gait][property])
	body.add_child(brain)
	body.position = _start(index)
	add_child(body)
	return brain


func _body(shape_index: int) -> Node3D:
	if shape_index == 4:
		return Node3D.new()
	if gait in ["fly", "drive"]:
		return _small_body(shape_index)
	var shape: Shape3D = [CapsuleShape3D, CylinderShape3D, BoxShape3D, CapsuleShape3D][shape_index].new()
	if shape is BoxShape3D:
		shape.size = Vector3(0.6, 2, 0.6)
	else:
		shape.radius = [0.5, 0.4, 0.0, 0.25][shape_index]
	return _with_shape(RigidBody3D.new() if gait == "rigid" else CharacterBody3D.new(), shape, 1.0)


func _small_body(index: int) -> Node3D:
	var shape: Shape3D = BoxShape3D.new() if index == 2 or gait == "drive" else SphereShape3D.new()
	if shape is BoxShape3D:
		shape.size = Vector3(0.5, 0.5, 0.8 if gait == "drive" else 0.5)
	else:
		shape.radius = [0.4, 0.3, 0.0, 0.2][index]
	if gait == "drive":
		return _with_shape(CharacterBody3D.new(), shape, 0.25)
	return _with_shape([CharacterBody3D, Area3D, CharacterBody3D, RigidBody3D][index].new(), shape, 0.0)


func _with_shape(body: Node3D, shape: Shape3D, height: float) -> Node3D:
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	body.get_child(0).position.y = height
	return body


func _start(index: int):
	return _places[index] + Vector3.UP * 0.6 if gait == "fly" and _level.root is Node3D else _places[index]


## Whether a ball at the body's middle, well within it, touches the level.
func _is_inside(body: Node3D) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = 0.15
	query.transform.origin = body.global_position + Vector3.UP * (0.0 if gait == "fly" else 0.3)
	var hits := body.get_world_3d().direct_space_state.intersect_shape(query)
	return hits.any(func(hit): return hit.collider is StaticBody3D)


func _flat_body(shape_index: int) -> Node2D:
	if shape_index == 4:
		return Node2D.new()
	var shape: Shape2D = [CapsuleShape2D, CircleShape2D, RectangleShape2D, RectangleShape2D][shape_index].new()
	if shape is RectangleShape2D:
		shape.size = Vector2(12, 12) if shape_index == 2 else Vector2(8, 14)
	else:
		shape.radius = [4.0, 7.0][shape_index]
		shape.set("height", 14.0)
	var body := CharacterBody2D.new()
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = shape
	return body


## Places on the ground that lead to each other, with room for a body. Empty until the engine has the map.
func _find_places() -> Array:
	var candidates := _tile_places() if _level.root is Node2D else _ground_places()
	if _is_blocks:
		return candidates.filter(func(it): return _is_on_top(it))
	var best := []
	for hub in candidates.slice(0, 3):
		var island := candidates.filter(func(it): return _length(hub, it) < INF and _length(it, hub) < INF)
		best = island if island.size() > best.size() else best
	return best


## The bake also lays a floor inside each pillar.
func _is_on_top(place: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(place + Vector3.UP * 40, place + Vector3.UP * 0.1)
	return _level.root.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func _tile_places() -> Array:
	var layer: TileMapLayer = _level.root
	var cells := layer.get_used_cells_by_id(0, Vector2i.ZERO)
	cells.sort()
	var places := []
	for attempt in 150:
		var place := layer.to_global(layer.map_to_local(cells[_rng.randi() % cells.size()]))
		if place not in places:
			places.append(place)
	return places


func _ground_places() -> Array:
	var region: NavigationRegion3D = _level.root
	var mesh := region.navigation_mesh
	var vertices := mesh.get_vertices()
	var places := []
	for attempt in 150:
		var corners := Array(mesh.get_polygon(_rng.randi() % mesh.get_polygon_count())).map(
			func(it): return vertices[it]
		)
		var point := region.to_global((corners[0] + corners[1] + corners[2]) / 3.0)
		var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN * 1.5)
		var ground: Vector3 = region.get_world_3d().direct_space_state.intersect_ray(ray).get("position", Vector3.INF)
		if ground.distance_to(point) < 0.7 and places.all(func(other): return other.distance_to(ground) > 1.5):
			places.append(ground)
	return places


## Of the engine's path, or INF if that does not get there.
func _length(from, to) -> float:
	var path = (
		NavigationServer2D.map_get_path(_level.root.get_world_2d().navigation_map, from, to, true)
		if from is Vector2
		else NavigationServer3D.map_get_path(_level.root.get_navigation_map(), from, to, true)
	)
	if path.is_empty() or path[-1].distance_to(to) > 0.7:
		return INF
	return range(1, path.size()).reduce(func(sum, index): return sum + path[index].distance_to(path[index - 1]), 0.0)


func _metre() -> float:
	return 32.0 if _level.root is Node2D else 1.0


func _local(point):
	return (_level.root.to_local(point) / _level.size).snappedf(0.01)
