extends "res://scenes/flat/pixel_case.gd"

const ROOMS := ["###########", "#....#....#", "#.........#", "#....#....#", "###########"]

var grid: WitsGrid


func before_each():
	grid = grid_of(ROOMS)


func monster(cell: Vector2i, root: Dictionary, blackboard := {}) -> AIBrain:
	var body: Node2D = make(Node2D, self, {position = grid.cell_to_position(cell)})
	make(WitsSensor2D, body, {grid = grid, field_of_view = 360})
	return brain_of(body, {behavior = tree_of(root, blackboard), grid = grid, callback_mode = AIBrain.CALLBACK_MANUAL})


func player_at(cell: Vector2i) -> Node2D:
	var player: Node2D = make(Node2D, self, {position = grid.cell_to_position(cell)})
	make(WitsTarget2D, player)
	return player


func cell_of(brain: AIBrain) -> Vector2i:
	return grid.position_to_cell(brain.get_parent().position)


func test_one_advance_senses_thinks_steps_and_emits_with_no_frame_between():
	var brain := monster(Vector2i(1, 2), {kind = "step"})
	player_at(Vector2i(8, 2))
	for turn in 9:
		brain.advance(1.0)
		assert_eq(brain.get_parent().position, grid.cell_to_position(Vector2i(mini(turn + 2, 7), 2)))
	assert_eq(ends[brain].size(), 6)


func test_a_manual_brain_does_nothing_and_forgets_nothing_between_turns():
	var brain := monster(Vector2i(1, 1), {kind = "step"})
	var sensor: WitsSensor2D = brain.get_parent().get_child(0)
	var player := player_at(Vector2i(4, 1))
	await seconds(1.0)
	assert_eq([brain.get_target() == null, cell_of(brain)], [true, Vector2i(1, 1)])
	brain.advance(1.0)
	player.position = grid.cell_to_position(Vector2i(6, 1))
	var heard := []
	sensor.heard.connect(func(at, _source): heard.append(at))
	Wits.make_noise(Vector2(40, 40), 5.0)
	await seconds(40.0)
	assert_eq([sensor.can_see(player), cell_of(brain), heard.size()], [true, Vector2i(2, 1), 0])
	brain.advance(1.0)
	assert_eq([sensor.can_see(player), brain.get_target(), heard.size()], [false, player, 1])
	brain.advance(31.0)
	assert_eq(brain.get_target(), null)


func test_steps_go_round_occupied_cells_or_wait_and_never_share_one():
	var goal := {kind = "step", to = "Vector2i(9, 2)"}
	var pack := [Vector2i(1, 1), Vector2i(1, 2), Vector2i(1, 3), Vector2i(2, 2)].map(monster.bind(goal))
	var play := func(turns: int):
		for turn in turns:
			pack.map(func(brain): brain.advance(0.5))
			var cells := pack.map(cell_of)
			assert_true(cells.all(func(cell): return cells.count(cell) == 1 and not grid.is_occupied(cell)))
	grid.set_occupied(Vector2i(3, 2))
	grid.set_occupied(Vector2i(5, 2))
	play.call(8)
	assert_true(pack.all(func(brain): return cell_of(brain).x < 5) and Vector2i(4, 2) in pack.map(cell_of))
	grid.set_occupied(Vector2i(5, 2), false)
	play.call(14)
	assert_true(pack.all(func(brain): return cell_of(brain).x > 6) and Vector2i(9, 2) in pack.map(cell_of))


func test_a_path_goes_round_an_occupied_cell_if_that_is_cheaper():
	grid.set_occupied(Vector2i(3, 2))
	grid.set_occupied(Vector2i(5, 2))
	var path := grid.find_path(Vector2i(1, 2), Vector2i(8, 2))
	assert_eq([Vector2i(3, 2) in path, Vector2i(5, 2) in path, grid.get_cost(Vector2i(3, 2))], [false, true, 1.0])
	grid.clear_occupied()
	assert_eq(grid.find_path(Vector2i(1, 2), Vector2i(8, 2)).size(), 8)


func test_cells_are_facts_and_a_step_can_flee_or_stroll():
	var flee := {kind = "step", way = "away", condition = "target.steps < 3"}
	var brain := monster(
		Vector2i(3, 2),
		{kind = "selector", children = [flee, {kind = "set", key = "at", expression = "self.cell"}]},
		{at = {cell = [0, 0]}}
	)
	player_at(Vector2i(4, 2))
	var stroller := monster(Vector2i(8, 2), {kind = "step", way = "random"})
	for turn in 4:
		var before := cell_of(stroller)
		[brain, stroller].map(func(it): it.advance(1.0))
		assert_true(cell_of(stroller) in grid.get_neighbors(before))
	assert_eq([brain.get_value(&"at"), cell_of(brain).x], [cell_of(brain), 1])


func test_in_real_time_a_step_takes_its_seconds():
	var brain := monster(Vector2i(1, 2), {kind = "step", to = "Vector2i(9, 2)", seconds = 0.5})
	brain.callback_mode = AIBrain.CALLBACK_PHYSICS
	await seconds(2.0)
	assert_near(brain.get_parent().position, grid.cell_to_position(Vector2i(5, 2)), 2.0)


func test_a_long_advance_walks_a_solid_body_as_far_as_frames_would():
	grid = grid_of(ROOMS, true)
	await frames(2)
	for movement in [AIBrain.MOVEMENT_AUTO, AIBrain.MOVEMENT_SLIDE]:
		var body := body_at(Vector2(24, 40), Vector2(10, 10), Vector2.ZERO)
		var brain := brain_of(body, {grid = grid, movement = movement, callback_mode = AIBrain.CALLBACK_MANUAL})
		brain.move_to(Vector2(152, 24), 2.0, 0.1)
		brain.advance(1.0)
		assert_near(body.position.x, 24 + 58.0, 3.0)
		brain.advance(5.0)
		assert_eq(ends[brain], ["arrived"])


func test_wits_advance_replays_the_frames_after_a_snapshot():
	Wits.deterministic = true
	var brain := monster(Vector2i(1, 1), {kind = "wander", wait = 0.1})
	var manual := monster(Vector2i(8, 1), {kind = "move_to", to = "Vector2i(1, 3)"})
	brain.callback_mode = AIBrain.CALLBACK_PHYSICS
	await frames(20)
	var saved := [Wits.take_snapshot(), brain.get_parent().position]
	await frames(200)
	var end: Vector2 = brain.get_parent().position
	brain.get_parent().position = saved[1]
	Wits.restore_snapshot(saved[0])
	for frame in 200:
		Wits.advance(1.0 / 60)
	assert_eq([brain.get_parent().position, cell_of(manual).x < 3], [end, true])
	var stopped: Vector2 = manual.get_parent().position
	await frames(10)
	assert_eq(manual.get_parent().position, stopped)


func test_an_advance_inside_itself_or_with_a_bad_delta_is_one_error():
	var brain := monster(Vector2i(1, 2), {kind = "step", to = "Vector2i(9, 2)"})
	brain.arrived.connect(brain.advance.bind(1.0))
	expect_error("from within a frame of its own")
	brain.advance(1.0)
	expect_error("delta cannot be -1")
	brain.advance(-1.0)
	assert_eq(cell_of(brain), Vector2i(2, 2))
