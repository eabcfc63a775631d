extends "res://scenes/motion/motion_case.gd"
## The NavigationAgent3D beside a brain.


func before_each():
	super()
	slab()
	wall(0, 4, 1, 6)
	bake()


func test_setting_its_target_is_a_journey_and_it_emits_its_signals():
	var brain := walker(Vector3(-4, 0, 4))
	var agent: NavigationAgent3D = brain.get_node("../Agent")
	var heard := []
	for title in ["path_changed", "target_reached", "navigation_finished"]:
		agent.connect(title, heard.append.bind(title))
	agent.waypoint_reached.connect(func(details): heard.append(details.position.z > 6 or details.position.z < 2))
	agent.target_position = Vector3(4, 0, 4)
	await journeys([brain])
	assert_arrived(brain, Vector3(4, 0, 4), agent.target_desired_distance + 0.01)
	assert_eq([heard[0], heard[1], heard.slice(-2)], ["path_changed", true, ["target_reached", "navigation_finished"]])


func test_the_origin_and_the_same_target_again_count_but_a_change_of_layers_does_not():
	var brain := walker(Vector3(-4, 0, -4))
	var agent: NavigationAgent3D = brain.get_node("../Agent")
	agent.max_speed = 6
	await seconds(0.3)
	agent.navigation_layers = 3
	await seconds(1)
	assert_eq(where(brain), Vector3(-4, 0, -4))
	for round in 2:
		news[brain].clear()
		brain.get_parent().position = Vector3(-6, 0, -4)
		agent.target_position = Vector3.ZERO
		await journeys([brain], 2)
		assert_arrived(brain, Vector3.ZERO, 1.01)


func test_a_manual_brain_with_no_journey_leaves_the_agent_to_the_game():
	var brain := walker(Vector3(-8, 0, -4), AIBrain.MOVEMENT_MANUAL, null, true)
	var agent: NavigationAgent3D = brain.get_node("../Agent")
	agent.velocity_computed.connect(func(safe): brain.get_parent().position += flat(safe) / 60)
	agent.target_position = Vector3(8, 0, -4)
	for frame in 120:
		agent.velocity = flat(agent.get_next_path_position() - where(brain)).normalized() * 3
		await frames(1)
	assert_between(where(brain).x, -3.5, -1.9)
	assert_false(brain.is_travelling())


func test_a_property_that_has_no_effect_and_another_up_direction_are_named():
	var brain := walker(Vector3.ZERO)
	run_task(brain, {kind = "patrol"})
	assert_eq(brain.get_warnings(), PackedStringArray())
	brain.get_node("../Agent").use_3d_avoidance = true
	brain.get_parent().up_direction = Vector3.RIGHT
	var warnings := "".join(brain.get_warnings())
	assert_true("`use_3d_avoidance` has no effect" in warnings and "Up Direction" in warnings, warnings)


func test_a_script_that_also_moves_the_body_is_warned_of_once():
	var brain := walker(Vector3(-15, 0, -4))
	brain.move_to(Vector3(15, 0, -4))
	expect_warning("and so does its brain")
	for frame in 150:
		await frames(1)
		brain.get_parent().move_and_slide()
	assert_true("and so does its brain" in "".join(brain.get_warnings()))
