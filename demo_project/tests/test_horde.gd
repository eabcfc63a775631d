extends "res://runner/case.gd"

const Horde := preload("res://horde/horde.gd")

var horde: Horde


func before_each():
	horde = load("res://horde/horde.tscn").instantiate()
	add_child(horde)


func verdict() -> String:
	return horde.get_node("Hud").verdict


func count(condition: Callable) -> int:
	return Array(horde.points).filter(condition).size()


func is_near_player(point: Vector2) -> bool:
	return point.distance_to(horde.player) < 150.0


func test_five_thousand_close_in_on_a_moving_player_and_stay_out_of_the_walls():
	Input.action_press("move_left")
	var start := horde.player
	await seconds(0.3)
	Input.action_release("move_left")
	assert_between(start.x - horde.player.x, 40.0, 70.0)
	assert_eq(count(is_near_player), 0)
	await seconds(7.0)
	assert_eq(horde.get_node("Crowd").multimesh.instance_count, 5000)
	assert_between(count(is_near_player), 200, 5000)
	assert_eq(count(func(point): return horde.grid.is_solid(horde.grid.position_to_cell(point))), 0)


func test_walls_built_with_the_mouse_keep_them_out():
	for step in 48:
		var click := InputEventMouseMotion.new()
		click.button_mask = MOUSE_BUTTON_MASK_LEFT
		click.position = horde.get_canvas_transform() * (horde.player + Vector2.from_angle(TAU * step / 48) * 50)
		get_viewport().push_input(click, true)
	await seconds(9.0)
	assert_eq(horde.health, 100.0)
	assert_false(horde.grid.is_reachable(Vector2i.ZERO, horde.grid.position_to_cell(horde.player)))


func test_a_player_who_stands_still_is_overrun():
	assert_true(await until(func(): return verdict() == "Overrun", 20.0))


func test_a_player_who_runs_for_the_gems_and_blasts_a_way_wins():
	Input.action_press("throw")
	while not verdict():
		var cells := [horde.player, horde.get_node("Gem").position].map(horde.grid.position_to_cell)
		var path := horde.grid.find_path(cells[0], cells[1])
		var way := horde.player.direction_to(horde.grid.cell_to_position(path[mini(1, path.size() - 1)]))
		var strengths := {"move_right": way.x, "move_left": -way.x, "move_down": way.y, "move_up": -way.y}
		for action in strengths:
			Input.action_press(action, maxf(strengths[action], 0.0))
		await frames(1)
	assert_eq(verdict(), "You outran the horde")
	assert_between(horde.health, 1.0, 99.0, "it takes some bites")
