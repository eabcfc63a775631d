extends "res://scenes/flat/flat_case.gd"
## Brains that walk on a grid, in 2D and in 3D, with no navigation mesh.

const WEST := Vector3(2.5, 0, 2.5)
const EAST := Vector3(17.5, 0, 2.5)
const DOOR := Vector2i(10, 12)
const DETERMINISTIC := ["test_a_saved_state_replays_a_walk_exactly"]

var grid := WitsGrid.new()


## Cells of a meter, and a wall down the middle with one door.
func before_each():
	build(0)
	grid.size = Vector2i(20, 20)
	grid.cell_size = Vector2.ONE * METRE
	grid.fill_solid(Rect2i(10, 0, 1, 20))
	grid.set_solid(DOOR, false)


func on_grid(brains: Array) -> Array:
	for brain in brains:
		brain.grid = grid
	return brains


func assert_on_open_cell(brain: AIBrain) -> void:
	assert_false(grid.is_solid(grid.position_to_cell(brain.get_parent().position)), str(where(brain)))


func test_each_kind_of_body_passes_a_door_of_one_cell():
	level.add_wall(Vector3(10.5, 0, 6), Vector3(1, 3, 12))
	level.add_wall(Vector3(10.5, 0, 16.5), Vector3(1, 3, 7))
	var brains := on_grid(each_kind(WEST))
	var start := Engine.get_physics_frames()
	await send(brains, EAST, assert_on_open_cell)
	assert_between((Engine.get_physics_frames() - start) / 60.0, 6.0, 7.5, "25 m at 4 m/s")
	assert_eq(brains[0].get_warnings(), PackedStringArray())


func test_an_edit_reroutes_it_and_a_shut_door_is_unreachable():
	var brains := on_grid([walker(WEST)])
	var swap_doors := func(brain):
		assert_on_open_cell(brain)
		if where(brain).z > 6.0:
			grid.set_solid(DOOR)
			grid.set_solid(Vector2i(10, 1), false)
	await send(brains, EAST, swap_doors)
	grid.set_solid(Vector2i(10, 1))
	await send(brains, WEST, assert_on_open_cell, "unreachable")
	assert_near(where(brains[0]), Vector3(11.4, 0, 2.5), 0.1)


func test_bodies_run_through_clutter_with_no_failure():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for index in 80:
		var cell := Vector2i(random.randi_range(0, 19), random.randi_range(4, 19))
		if absi(cell.y - DOOR.y) > 0 and not grid.is_solid(cell):
			grid.set_solid(cell)
			level.add_wall(Level.metres(grid.cell_to_position(cell)), Vector3(1, 3, 1))
	var brains := on_grid(each_kind(WEST) + each_kind(WEST) + each_kind(EAST))
	for trip in 8:
		var cell := grid.get_nearest_open_cell(Vector2i(random.randi_range(0, 19), random.randi_range(0, 19)))
		if grid.is_reachable(DOOR, cell):
			await send(brains, Level.metres(grid.cell_to_position(cell)), assert_on_open_cell)


func test_a_saved_state_replays_a_walk_exactly():
	var brain: AIBrain = on_grid([level.add_agent(tree_of({kind = "patrol"}), WEST, [WEST, EAST])])[0]
	await assert_replays(brain)


func test_a_wide_body_does_not_fit_the_door():
	var brains := on_grid([walker(WEST)])
	brains[0].get_parent().get_child(0).shape.radius = 0.9 * METRE
	await send(brains, EAST, assert_on_open_cell, "unreachable")


func test_it_walks_round_costly_cells():
	grid.fill_cost(Rect2i(0, 6, 7, 4), 20.0)
	var stays_dry := func(brain): assert_true(where(brain).x > 6.7 or absf(where(brain).z - 8) > 1.7, str(where(brain)))
	await send(on_grid([walker(WEST)]), Vector3(2.5, 0, 14.5), stays_dry)


func test_without_diagonals_it_keeps_to_rows_and_columns():
	grid.diagonals = false
	var brains := on_grid([walker(WEST)])
	brains[0].move_to(Level.pixels(EAST))
	await frames(3)
	var points: PackedVector2Array = brains[0].get_path_points()
	for index in points.size() - 1:
		var leg := (points[index + 1] - points[index]).abs()
		assert_between(minf(leg.x, leg.y), 0.0, 0.3 * METRE)
	await send(brains, EAST, assert_on_open_cell)


func test_a_crowd_follows_a_flow_field_to_its_nearest_goal_with_no_search():
	var field := grid.make_flow_field([Vector2i(17, 2), Vector2i(19, 0)])
	var brains := range(8).map(func(index): return walker(WEST + Vector3.BACK * index * 2))
	for brain in brains:
		brain.flow_field = field
	assert_eq(field.get_nearest_goal(Vector2i(2, 2)), Vector2i(17, 2))
	var paths = Wits.get_stats().paths
	await send(brains, EAST, assert_on_open_cell)
	assert_eq(Wits.get_stats().paths, paths)
	await send(brains, WEST, assert_on_open_cell)
	assert_between(Wits.get_stats().paths - paths, 8, 12, "any other goal is searched for")


func test_a_grid_with_no_open_cell_is_no_mesh_and_without_a_grid_it_is_back_on_the_mesh():
	build()
	var brains := [walker(WEST)]
	brains[0].grid = WitsGrid.new()
	await send(brains, EAST, func(_brain): pass, "no_mesh")
	brains[0].grid = null
	await send(brains, EAST, func(brain): assert_near(where(brain).z, EAST.z, 0.01))


func test_a_3d_guard_patrols_and_chases_on_a_raised_grid():
	grid.cell_size = Vector2.ONE
	grid.elevation = 5.0
	var up := Vector3.UP * 5
	var scenario := WitsScenario.new(0)
	add_child(scenario)
	scenario.add_wall(Vector3(10, 4.5, 10), Vector3(20, 1, 20))
	var route := [WEST + up, EAST + up]
	var brain := scenario.add_agent(load("res://addons/wits/presets/guard.tres"), route[0], route)
	brain.grid = grid
	var body: Node3D = brain.get_parent()
	var reaches := func(place):
		assert_false(grid.is_solid(grid.position_to_cell_3d(body.position)))
		return body.position.distance_to(place) < 2.1
	assert_true(await until(reaches.bind(route[1]), 20))
	var player := scenario.add_target(Vector3(7.5, 5, 2.5))
	brain.report_damage(1.0, player)
	body.get_node("PerceptionSensor").field_of_view = 360
	assert_true(await until(reaches.bind(player.position), 20))
	assert_true(await scenario.expect_state(brain, &"attack", 2.0))
