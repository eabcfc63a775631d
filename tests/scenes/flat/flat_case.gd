extends "res://runner/case.gd"
## For tests of 2D brains. Places are (x, 0, z) in meters, unless they go to or come from a brain.

const Level := preload("res://scenes/flat/level.gd")

const METRE := Level.METRE

var level: Level


func build(size := 40.0) -> void:
	level = Level.new(size)
	add_child(level)


func tree_of(root: Dictionary, blackboard := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


## It passes through other characters.
func walker(at: Vector3, movement := AIBrain.MOVEMENT_AUTO, body: Node2D = null) -> AIBrain:
	var brain := level.add_agent(null, at, [], body)
	brain.behavior = tree_of({kind = "patrol", condition = "patrols"}, {patrols = false})
	brain.movement = movement
	if not body:
		brain.get_parent().collision_layer = 4
	return brain


## One walker for each way in which Wits moves a body: sliding, automatic, and placed.
func each_kind(at: Vector3) -> Array:
	return [walker(at, AIBrain.MOVEMENT_SLIDE), walker(at), walker(at, AIBrain.MOVEMENT_AUTO, Node2D.new())]


func where(brain: AIBrain) -> Vector3:
	return Level.metres(brain.get_parent().global_position)


## Sends the brains to `goal`, waits until each has arrived or failed, and calls `watch` with each on every frame.
func send(brains: Array, goal: Vector3, watch := func(_brain): pass, ending := "arrived") -> void:
	for brain in brains:
		level.news[brain].clear()
		brain.move_to(Level.pixels(goal), 4.0)
	var have_ended := func():
		brains.map(watch)
		return brains.all(func(brain): return not level.news[brain].is_empty())
	await until(have_ended, 40.0)
	for brain in brains:
		assert_eq(level.news[brain], [ending], "%s at %s" % [brain.id, where(brain)])
		if ending == "arrived":
			assert_near(where(brain), goal, 0.55, brain.id)


## It goes the same way again from a state that was saved while it walked.
func assert_replays(brain: AIBrain) -> void:
	await seconds(3.0)
	var state := brain.save_state()
	var start: Transform2D = brain.get_parent().transform
	await seconds(6.0)
	var end := where(brain)
	brain.get_parent().transform = start
	assert_eq(brain.load_state(state), OK)
	await seconds(6.0)
	assert_near(where(brain), end, 0.0001)


## Tiles of a meter from a plan: `#` is solid, and anything else has a navigation polygon.
func tiles(plan: Array) -> TileMapLayer:
	var square := Level.corners(Vector2.ZERO, Vector2.ONE * METRE / 2)
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i.ONE * METRE
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_L8))
	layer.tile_set.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	atlas.create_tile(Vector2i.RIGHT)
	var ground := NavigationPolygon.new()
	ground.vertices = square
	ground.add_polygon([0, 1, 2, 3])
	atlas.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, ground)
	atlas.get_tile_data(Vector2i.RIGHT, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.RIGHT, 0).set_collision_polygon_points(0, 0, square)
	for y in plan.size():
		for x in plan[y].length():
			layer.set_cell(Vector2i(x, y), 0, Vector2i.RIGHT if plan[y][x] == "#" else Vector2i.ZERO)
	level.add_child(layer)
	return layer
