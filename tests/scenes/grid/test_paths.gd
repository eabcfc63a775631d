extends "res://scenes/grid/grid_case.gd"


func test_a_path_lists_every_cell_and_cuts_no_corner():
	var path := drawn([".#.", "..."]).find_path(Vector2i.ZERO, Vector2i(2, 0))
	assert_eq(path, [Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(2, 1), Vector2i(2, 0)])
	assert_eq(path.get_typed_builtin(), TYPE_VECTOR2I)


func test_paths_cost_what_the_engines_own_do():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for variant in 4:
		var grid := open(Vector2i(40, 40))
		grid.diagonals = variant % 2 == 0
		var engine := AStarGrid2D.new()
		engine.region = Rect2i(0, 0, 40, 40)
		engine.diagonal_mode = (
			engine.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES if grid.diagonals else engine.DIAGONAL_MODE_NEVER
		)
		engine.update()
		for edit in 300:
			var cell := Vector2i(random.randi() % 40, 1 + random.randi() % 38)
			if variant >= 2 and edit % 2:
				grid.set_cost(cell, 4.0)
				engine.set_point_weight_scale(cell, 4.0)
			else:
				grid.set_solid(cell)
				engine.set_point_solid(cell)
			var theirs := engine.get_id_path(Vector2i.ZERO, Vector2i(edit % 40, 39))
			var cost := 0.0
			for i in range(1, theirs.size()):
				cost += theirs[i].distance_to(theirs[i - 1]) * engine.get_point_weight_scale(theirs[i])
			assert_near(grid.query_path(Vector2i.ZERO, Vector2i(edit % 40, 39), null).get_cost(), cost)


func test_closing_and_opening_a_door_takes_effect_at_once():
	var grid := drawn([".#.", "...", ".#."])
	var path := grid.query_path(Vector2i.ZERO, Vector2i(2, 0), null)
	assert_false(path.is_blocked())
	grid.set_solid(Vector2i(1, 1))
	assert_true(path.is_blocked())
	assert_false(grid.is_reachable(Vector2i.ZERO, Vector2i(2, 0)))
	assert_eq(grid.find_path(Vector2i.ZERO, Vector2i(2, 0)), [])
	assert_eq(grid.query_path(Vector2i.ZERO, Vector2i(2, 0), null).get_status(), WitsGridPath.STATUS_UNREACHABLE)
	grid.fill_solid(Rect2i(1, -5, 1, 99), false)
	assert_eq(grid.find_path(Vector2i.ZERO, Vector2i(2, 0)).size(), 3)


func test_a_path_that_falls_short_says_why():
	var grid := drawn([".......#."])
	var partial := grid.query_path(Vector2i.ZERO, Vector2i(6, 0), query({max_nodes = 2}))
	assert_eq([partial.get_status(), partial.get_cells()[-1]], [WitsGridPath.STATUS_PARTIAL, Vector2i(2, 0)])
	var nearest := grid.query_path(Vector2i.ZERO, Vector2i(50, 3), query({nearest = true}))
	assert_eq([nearest.get_status(), nearest.get_cells()[-1]], [WitsGridPath.STATUS_NEAREST, Vector2i(6, 0)])
	assert_eq(grid.get_nearest_open_cell(Vector2i(-4, 0)), Vector2i.ZERO)


func test_a_large_agent_takes_the_wide_door():
	var grid := drawn([".....", "..#..", ".....", "....."])
	var path := grid.query_path(Vector2i.ZERO, Vector2i(3, 0), query({agent_size = 2}))
	assert_true(Vector2i(2, 2) in path.get_cells())
	assert_eq(path.get_points()[0], Vector2.ONE, "it stands between its four cells")
	assert_true(grid.is_line_clear(Vector2i.ZERO, Vector2i(3, 0)))
	assert_false(grid.is_line_clear(Vector2i.ZERO, Vector2i(3, 0), 2))


func test_a_smooth_path_gives_its_corners_as_positions():
	var grid := open(Vector2i(100, 60))
	grid.origin = Vector2(-16, 32)
	grid.cell_size = Vector2(16, 8)
	grid.elevation = 2.0
	var options := query({smooth = true, weight = 1.2, hierarchical = true})
	grid.prepare(options)
	var path := grid.query_path(Vector2i.ZERO, Vector2i(90, 9), options)
	assert_eq(path.get_points(), PackedVector2Array([Vector2(-8, 36), Vector2(1432, 108)]))
	assert_eq(path.get_points_3d()[0], Vector3(-8, 2, 36))
	assert_eq(grid.position_to_cell(Vector2(-17, 41)), Vector2i(-1, 1))
	assert_eq(grid.position_to_cell_3d(grid.cell_to_position_3d(Vector2i(7, 5))), Vector2i(7, 5))


func test_a_listener_may_use_the_grid_when_it_changes():
	var grid := open(Vector2i(3, 1))
	var seen := []
	var listener := func(): seen.append(grid.find_path(Vector2i.ZERO, Vector2i(2, 0)).size())
	grid.changed.connect(listener)
	grid.size = Vector2i(3, 2)
	grid.set_solid(Vector2i(1, 0))
	grid.set_solid(Vector2i(1, 0))
	grid.changed.disconnect(listener)
	assert_eq(seen, [3, 5])


func test_bad_input_is_one_error_and_changes_nothing():
	var grid := drawn([".2", "#."])
	grid.resource_name = "Cellar"
	expect_error("Cellar: cell (2, 0) is outside the grid. Use a cell from (0, 0) to (1, 1).")
	grid.set_solid(Vector2i(2, 0))
	expect_error("cell (-1, 0) is outside")
	assert_eq(grid.find_path(Vector2i(-1, 0), Vector2i(9, 9)), [])
	for cost in ["-1", "NaN", "inf"]:
		expect_error("a cost cannot be " + cost)
	grid.set_cost(Vector2i.ZERO, -1.0)
	grid.fill_cost(Rect2i(0, 0, 2, 2), NAN)
	grid.set_cost(Vector2i.ZERO, INF)
	expect_error("size cannot be (4097, 1). Each side takes from 0 to 4096")
	grid.size = Vector2i(WitsGrid.MAX_SIZE + 1, 1)
	expect_error("cell_size cannot be")
	grid.cell_size = Vector2.ZERO
	expect_error("a position cannot be")
	assert_eq(grid.position_to_cell(Vector2(NAN, 0)), Vector2i(-1, -1))
	assert_eq(picture(grid), [".2", "#."])
	assert_eq(grid.cell_size, Vector2.ONE)
	for option in ["weight", "max_nodes", "agent_size"]:
		expect_error(option + " cannot be -2")
		assert_eq(query({option: -2}).get(option), WitsGridQuery.new().get(option))
