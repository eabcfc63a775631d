extends "res://runner/case.gd"
## For tests that are written in pixels, as a 2D game is.

const Platforms := preload("res://bench/two_d/platforms.gd")
const Tiles := preload("res://bench/two_d/tiles.gd")
const GUARD := preload("res://addons/wits/presets/guard.tres")

## How each brain's journeys have ended.
var ends := {}

var _is_rescaled := false


func after_each():
	if _is_rescaled:
		rescale(32.0)


## Frees all bodies, and changes the project's 2D scale.
func rescale(pixels_per_metre: float, vertical := 1.0) -> void:
	for child in get_children():
		child.free()
	_is_rescaled = true
	ProjectSettings.set_setting("wits/2d/pixels_per_metre", pixels_per_metre)
	ProjectSettings.set_setting("wits/2d/vertical_scale", vertical)
	ClassDB.class_call_static(&"WitsScheduler", &"read_scale")


func tree_of(root: Dictionary, blackboard := {}, is_2d := false) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(
		JSON.stringify({wits = 1, is_2d = is_2d, blackboard = blackboard, root = root})
	)


func make(type, parent: Node, properties := {}):
	var made = type.new()
	for property in properties:
		made.set(property, properties[property])
	if parent:
		parent.add_child(made)
	return made


## A box on a layer of its own. By default its origin is at its feet.
func body_at(at: Vector2, size := Vector2(12, 20), offset := Vector2.INF, type = CharacterBody2D) -> PhysicsBody2D:
	var body: PhysicsBody2D = make(type, self, {position = at, collision_layer = 2})
	var shape: Shape2D = make(RectangleShape2D, null, {size = size})
	make(CollisionShape2D, body, {shape = shape, position = offset if offset.is_finite() else Vector2(0, -size.y / 2)})
	return body


func brain_of(body: Node, properties := {}) -> AIBrain:
	var brain: AIBrain = make(AIBrain, body, properties)
	ends[brain] = []
	brain.arrived.connect(func(): ends[brain].append("arrived"))
	brain.move_failed.connect(func(reason): ends[brain].append(String(reason)))
	return brain


## Gives how the journey ends. `watch` is called on every frame.
func send(brain: AIBrain, goal: Vector2, watch := func(): pass, speed := 3.0, within := 0.1) -> String:
	ends[brain].clear()
	brain.move_to(goal, speed, within)
	var has_ended := func():
		watch.call()
		return not ends[brain].is_empty()
	return ends[brain][0] if await until(has_ended, 45.0) else "never ended"


## A grid of 16 px cells from a plan, where `#` is solid. With `colliders`, its tiles are in the scene too.
func grid_of(plan: Array, colliders := false) -> WitsGrid:
	var grid: WitsGrid = make(
		WitsGrid, null, {size = Vector2i(plan[0].length(), plan.size()), cell_size = Vector2(16, 16)}
	)
	for y in plan.size():
		for x in plan[y].length():
			grid.set_solid(Vector2i(x, y), plan[y][x] == "#")
	if colliders:
		add_child(Platforms.new(plan))
	return grid
