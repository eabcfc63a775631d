extends "res://scenes/grid/grid_case.gd"


func test_a_field_leads_to_the_nearest_goal_and_follows_edits():
	var grid := drawn(["......"])
	var field := grid.make_flow_field([Vector2i(0, 0), Vector2i(5, 0)])
	assert_eq([field.get_next_cell(Vector2i(2, 0)), field.get_cost(Vector2i(2, 0))], [Vector2i(1, 0), 2.0])
	grid.set_solid(Vector2i(1, 0))
	assert_eq(field.get_direction(Vector2(2.5, 0.5)), Vector2.RIGHT)
	assert_eq(field.get_direction_3d(Vector3(2.5, 9, 0.5)), Vector3.RIGHT)
	var goals: Array[Vector2i] = [Vector2i.ZERO]
	field.set_goals(goals)
	assert_eq([field.get_direction(Vector2(2.5, 0.5)), field.get_cost(Vector2i(2, 0))], [Vector2.ZERO, INF])


func test_one_call_a_frame_takes_five_thousand_round_a_wall():
	var grid := open(Vector2i(60, 50))
	grid.cell_size = Vector2(16, 16)
	grid.fill_solid(Rect2i(30, 0, 1, 40))
	var field := grid.make_flow_field([Vector2i(50, 5)])
	var horde := PackedVector2Array()
	for i in 5000:
		horde.append(Vector2(4 + 6 * (i % 50), 4 + 0.12 * i))
	var start := horde
	for frame in 220:
		horde = field.move_points(horde, 8.0)
		if frame % 20 == 0:
			assert_false(Array(horde).any(func(at): return grid.is_solid(grid.position_to_cell(at))))
	assert_eq(horde.count(grid.cell_to_position(Vector2i(50, 5))), 5000)
	assert_eq(start[0], Vector2(4, 4), "the array that was passed stays as it was")


func test_points_in_3d_keep_their_height_and_their_spacing():
	var field := open(Vector2i(9, 9)).make_flow_field([Vector2i(6, 6)])
	var pair := PackedVector3Array([Vector3(1, 3, 1), Vector3(1, 3, 1)])
	for frame in 200:
		pair = field.move_points_3d(pair, 0.1, 1.0)
	assert_near(pair[0], Vector3(6.5, 3, 6.5), 1.0)
	assert_eq(pair[1].y, 3.0)
	assert_between(pair[0].distance_to(pair[1]), 0.7, 1.1)


func test_bad_goals_and_distances_are_one_error_each():
	var field := open(Vector2i(4, 4)).make_flow_field([Vector2i.ONE])
	expect_error("cell (4, 4) is outside")
	field.set_goals([Vector2i(4, 4), Vector2i(5, 5)])
	expect_error("a goal cannot be")
	field.set_goals([Vector2(1, 2)])
	assert_eq(field.get_goals(), [Vector2i.ONE])
	expect_error("distance cannot be NaN")
	assert_eq(field.move_points([Vector2(3, 3)], NAN), PackedVector2Array([Vector2(3, 3)]))
