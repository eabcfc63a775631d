extends "res://runner/case.gd"

const BOTH_PHYSICS_ENGINES := true


class Clock:
	extends Node
	var frames := 0
	var time := 0.0

	func _physics_process(delta):
		frames += 1
		time += delta


func test_frames_lets_exactly_that_many_run():
	var clock = Clock.new()
	add_child(clock)
	await frames(3)
	assert_eq(clock.frames, 3)


func test_seconds_are_game_time():
	Engine.time_scale = 0.5
	Engine.physics_ticks_per_second = 30
	await frames(2)
	var clock = Clock.new()
	add_child(clock)
	await seconds(1.0)
	assert_near(clock.time, 1.0)
	assert_eq(clock.frames, 60)
	Wits.seed = 5
	get_tree().paused = true


func test_what_an_earlier_test_changed_is_back_to_its_default():
	assert_eq([Engine.time_scale, Engine.physics_ticks_per_second, Wits.seed], [1.0, 60, 0])
	assert_false(get_tree().paused)


func test_a_test_runs_on_the_settings_that_a_game_has_by_default():
	assert_false(Wits.deterministic)
	assert_true(NavigationServer3D.map_get_use_async_iterations(get_viewport().world_3d.navigation_map))
	assert_true(NavigationServer2D.map_get_use_async_iterations(get_viewport().world_2d.navigation_map))


func test_until_says_whether_the_condition_came_true():
	var start = Engine.get_physics_frames()
	assert_true(await until(func(): return Engine.get_physics_frames() == start + 5, 1.0))
	assert_false(await until(func(): return false, 0.1))


func test_an_expected_error_passes():
	expect_error("budget_usec cannot be -1")
	Wits.budget_usec = -1
