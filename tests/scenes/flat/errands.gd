extends Node2D
## Sends 2D bodies between random places of a generated level, on default settings: a side view, or a grid of any shape.

const Platforms := preload("res://bench/two_d/platforms.gd")
const Tiles := preload("res://bench/two_d/tiles.gd")
const AGENTS := 10
const LONGEST_SECONDS := 180

## "platform" or "grid".
var gait := "platform"
var arrived := 0
## A line for each errand that did not end in an arrival at its goal.
var faults: Array[String] = []

var _rng := RandomNumberGenerator.new()
var _places := []
var _grid: WitsGrid
var _left := 0
var _label: String


## Builds the level, and returns when `count` errands have ended.
func run(level_seed: int, count: int) -> void:
	_rng.seed = level_seed
	_left = count
	_label = "level %d" % level_seed
	if gait == "grid":
		_build_grid(level_seed)
	else:
		var level := Platforms.new()
		add_child(level)
		level.generate(level_seed, 12, level_seed % 3 == 0)
		_places = level.places
	var running := [AGENTS]
	for index in AGENTS:
		_walk(_add_agent(index), running)
	while running[0] > 0:
		await get_tree().physics_frame


func _build_grid(level_seed: int) -> void:
	var level := Tiles.new(level_seed % 4, _rng.randi() % 6, _rng.randi() % 2)
	level.scatter(Rect2i(-7, -5, 22, 22), 0.22, _rng)
	add_child(level)
	_grid = WitsGrid.new()
	_grid.diagonals = _rng.randf() < 0.7
	_grid.bake_tile_map(level)
	for start in level.get_used_cells().filter(level.is_floor):
		_places = level.steps_from(start).keys().map(level.map_to_local)
		if _places.size() > 150:
			break


func _walk(brain: AIBrain, running: Array) -> void:
	var body: Node2D = brain.get_parent()
	var ends := []
	brain.arrived.connect(ends.append.bind(&"arrived"))
	brain.move_failed.connect(ends.append)
	while _left > 0:
		_left -= 1
		var start := body.position
		var goal: Vector2 = _places[_rng.randi() % _places.size()]
		var speed := _rng.randf_range(2.0, 6.0)
		ends.clear()
		brain.move_to(goal, speed)
		for frame in LONGEST_SECONDS * Engine.physics_ticks_per_second:
			if _is_inside(body):
				ends.push_front(&"inside a collider")
			if ends:
				break
			await get_tree().physics_frame
		if ends == [&"arrived"] and body.position.distance_to(goal) < (40.0 if _grid else 26.0):
			arrived += 1
		else:
			var line := [_label, body.name, ends[0] if ends else "never ended", body.position, start, goal, speed]
			faults.append("%s: %s: %s at %s, from %s for %s at %.1f m/s" % line)
			body.position = _start()
	body.queue_free()
	running[0] -= 1


func _start() -> Vector2:
	return _places[_rng.randi() % _places.size()] + Vector2.UP * (0 if _grid else 14)


func _add_agent(index: int) -> AIBrain:
	var body: Node2D = Node2D.new() if index % 5 == 4 else CharacterBody2D.new()
	body.name = "%s%d" % [["box", "capsule", "circle", "wide", "node"][index % 5], index]
	if body is CharacterBody2D:
		body.collision_layer = 2
		body.add_child(_collider(index % 5))
	var brain := AIBrain.new()
	brain.grid = _grid
	brain.locomotion = null if _grid else Platforms.legs()
	brain.movement = AIBrain.MOVEMENT_SLIDE if index in [5, 6] else AIBrain.MOVEMENT_AUTO
	body.add_child(brain)
	body.position = _start()
	add_child(body)
	return brain


## Two have their origin in their middle, and two at their feet.
func _collider(index: int) -> CollisionShape2D:
	var collider := CollisionShape2D.new()
	collider.shape = [RectangleShape2D, CapsuleShape2D, CircleShape2D, RectangleShape2D][index].new()
	if collider.shape is RectangleShape2D:
		collider.shape.size = (
			[Vector2(12, 12), Vector2(14, 8)][index & 1] if _grid else [Vector2(12, 22), Vector2(20, 12)][index & 1]
		)
	else:
		collider.shape.radius = 5.0 + index - 1
		collider.shape.set("height", 14.0 if _grid else 26.0)
	collider.position.y = collider.shape.get_rect().position.y * (index >> 1)
	return collider


## Whether its collider is more than two pixels deep in a solid tile.
func _is_inside(body: Node2D) -> bool:
	if _grid or body is not CharacterBody2D:
		return false
	var box: Rect2 = (body.get_child(0).global_transform * body.get_child(0).shape.get_rect()).grow(-2.0)
	var middle := box.get_center()
	var sides := [box.position, box.end].map(func(it): return [Vector2(it.x, middle.y), Vector2(middle.x, it.y)])
	var level: TileMapLayer = get_child(0)
	return (sides[0] + sides[1]).any(func(it): return level.get_cell_atlas_coords(level.local_to_map(it)).x == 0)
