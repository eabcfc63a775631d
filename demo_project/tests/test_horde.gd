extends "res://runner/case.gd"

const Horde := preload("res://horde/horde.gd")

var horde: Horde


func before_each():
	horde = load("res://horde/horde.tscn").instantiate()
	add_child(horde)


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
	var near_at_first := count(is_near_player)
	await seconds(5.0)
	assert_eq(horde.get_node("Crowd").multimesh.instance_count, 5000)
	assert_between(count(is_near_player), near_at_first * 1.5, 5000)
	assert_between(horde.arrivals, 100, INF)
	assert_eq(count(func(point): return horde.grid.is_solid(horde.grid.position_to_cell(point))), 0)


func test_walls_built_with_the_mouse_keep_them_out():
	for step in 48:
		var click := InputEventMouseMotion.new()
		click.button_mask = MOUSE_BUTTON_MASK_LEFT
		click.position = horde.get_canvas_transform() * (horde.player + Vector2.from_angle(TAU * step / 48) * 50)
		get_viewport().push_input(click, true)
	await seconds(2.0)
	var arrivals := horde.arrivals
	await seconds(2.0)
	assert_eq(horde.arrivals, arrivals)
	assert_false(horde.grid.is_reachable(Vector2i.ZERO, horde.grid.position_to_cell(horde.player)))
