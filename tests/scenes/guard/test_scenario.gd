extends "res://scenes/guard/yard.gd"


func test_a_step_lets_that_much_game_time_pass():
	await scenario.step(0.5)
	var start := scenario.time
	Engine.time_scale = 0.5
	await frames(2)
	await scenario.step(2.0)
	assert_near(scenario.time - start, 2.0, 0.04)


func test_a_state_that_does_not_come_is_an_error_with_the_recent_history():
	var brain := guard()
	await scenario.step(0.5)
	player.position = Vector3(0, 0, -10)
	expect_error("agent0: expected the state `attack` within 1.0 s")
	assert_false(await scenario.expect_state(brain, &"attack", 1.0))
	var history := scenario.get_history(brain)
	for line in ["state_changed(patrol, chase)", "because patrol → chase: target.visible", "is in `chase`"]:
		assert_true(history.contains(line), history)


func test_a_misspelt_state_is_pointed_out():
	expect_error("Its tree has no task of that name")
	assert_false(await scenario.expect_state(guard(), &"atack", 0.1))


func test_a_scenario_outside_the_scene_tree_says_so():
	var stray := WitsScenario.new()
	expect_error("it is not in the scene tree")
	await stray.step(1.0)
	stray.free()


func test_an_agent_that_is_freed_meanwhile_fails_the_expectation():
	var brain := guard()
	brain.get_parent().queue_free()
	expect_error("It was freed")
	assert_false(await scenario.expect_state(brain, &"chase", 0.2))
