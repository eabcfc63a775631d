extends "res://scenes/grid/grid_case.gd"

const FAR := Vector2i(199, 199)
const NEEDS_EDITOR := ["test_a_game_quits_while_searches_are_queued"]

var _grid: WitsGrid


func before_each():
	_grid = open(FAR + Vector2i.ONE)
	_grid.fill_cost(Rect2i(50, 50, 100, 100), 3.0)


## Frames run flat out in tests, so this gives the workers real time too.
func _ended(paths: Array) -> bool:
	OS.delay_msec(5)
	return paths.all(func(path): return path.get_status() != WitsGridPath.STATUS_PENDING)


func test_each_search_sees_the_grid_as_it_was_when_asked():
	var paths := []
	var expected := []
	for i in 12:
		paths.append(_grid.query_path_async(self, Vector2i.ZERO, FAR, null))
		var before := _grid.duplicate()
		_grid.fill_solid(Rect2i(10 + 10 * i, 5 * (i % 2), 1, 195))
		_grid.set_cost(Vector2i(i, 1), 2.0)
		expected.append(before.find_path(Vector2i.ZERO, FAR))
	_grid.size = Vector2i.ONE
	assert_eq(paths[0].get_status(), WitsGridPath.STATUS_PENDING)
	assert_true(await until(_ended.bind(paths), 60.0))
	assert_eq(paths.map(func(path): return path.get_cells()), expected)
	assert_true(paths[0].is_blocked())


func test_a_freed_asker_cancels_its_search_and_gets_no_signal():
	var asker := Node.new()
	var path := _grid.query_path_async(asker, Vector2i.ZERO, FAR, null)
	path.finished.connect(fail.bind("it signalled"))
	asker.free()
	await until(_ended.bind([path]), 60.0)
	assert_eq([path.get_status(), path.get_cells()], [WitsGridPath.STATUS_CANCELLED, []])


func test_a_deterministic_world_gets_paths_on_the_next_frame_in_order():
	Wits.deterministic = true
	var order := []
	for i in 3:
		_grid.query_path_async(self, Vector2i.ZERO, FAR / (1 + 20 * i), null).finished.connect(func(): order.append(i))
	await frames(2)
	assert_eq(order, [0, 1, 2])


func test_a_handler_may_free_another_asker_and_ask_again():
	Wits.deterministic = true
	var other := Node.new()
	var first := _grid.query_path_async(self, Vector2i.ZERO, FAR, null)
	var second := _grid.query_path_async(other, Vector2i.ZERO, FAR, null)
	await first.finished
	other.free()
	var third := _grid.query_path_async(self, FAR, first.get_cells()[1], null)
	await third.finished
	assert_eq([second.get_status(), third.get_status()], [WitsGridPath.STATUS_CANCELLED, WitsGridPath.STATUS_FOUND])


func test_a_cancelled_or_refused_search_still_ends_an_await():
	Wits.deterministic = true
	var path := _grid.query_path_async(self, Vector2i.ZERO, FAR, null)
	path.cancel()
	await path.finished
	assert_eq(path.get_status(), WitsGridPath.STATUS_CANCELLED)
	expect_error("is outside the grid")
	path = _grid.query_path_async(self, Vector2i.ZERO, FAR * 2, null)
	await path.finished
	assert_eq(path.get_status(), WitsGridPath.STATUS_UNREACHABLE)
	expect_error("no asker")
	await _grid.query_path_async(null, Vector2i.ZERO, FAR, null).finished


func test_a_games_own_threads_may_search_at_once():
	var threads := [Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(_grid.find_path.bind(Vector2i.ZERO, FAR))
	for thread in threads:
		assert_eq(thread.wait_to_finish(), _grid.find_path(Vector2i.ZERO, FAR))


func test_a_game_quits_while_searches_are_queued():
	var project := ProjectSettings.globalize_path("res://")
	var script := "res://scenes/grid/quit_while_searching.gd"
	var game := OS.create_process(OS.get_executable_path(), ["--headless", "-q", "--path", project, "-s", script])
	var deadline := Time.get_ticks_msec() + 20_000
	while OS.is_process_running(game) and Time.get_ticks_msec() < deadline:
		OS.delay_msec(20)
	if assert_false(OS.is_process_running(game), "it hangs"):
		assert_eq(OS.get_process_exit_code(game), 7)
	else:
		OS.kill(game)
