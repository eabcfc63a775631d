extends "res://scenes/motion/motion_case.gd"
## Finding and following paths.


func test_an_order_in_the_first_frame_waits_for_the_map_and_goes_round_a_wall():
	slab()
	wall(0, 0, 1, 10)
	bake()
	var brains := each_kind(Vector3(-5, 0, 0))
	for brain in brains:
		brain.move_to(Vector3(5, 0, 0))
	await frames(5)
	await journeys(brains, 10, func(brain): assert_between(off_mesh(brain), 0, 0.02))
	for brain in brains:
		assert_arrived(brain, Vector3(5, 0, 0))


func test_it_waits_for_a_mesh_that_is_baked_on_a_thread():
	slab()
	region.bake_navigation_mesh(true)
	var brain := walker(Vector3.ZERO)
	brain.move_to(Vector3(3, 0, 0))
	await region.bake_finished
	await journeys([brain])
	assert_arrived(brain, Vector3(3, 0, 0))


func test_with_no_mesh_an_agent_fails_and_a_body_with_no_navigation_agent_goes_straight():
	slab()
	var guided := walker(Vector3.ZERO)
	var free := walker(Vector3.ZERO)
	free.get_node("../Agent").free()
	for brain in [guided, free]:
		brain.move_to(Vector3(4, 0, 0))
	await journeys([guided, free])
	assert_eq(news[guided], ["no_mesh"])
	assert_arrived(free, Vector3(4, 0, 0))


func test_for_a_goal_off_the_mesh_or_on_an_island_it_goes_as_near_as_it_can_and_fails():
	slab(20, 20)
	slab(6, 6, Vector3(0, 0, 16))
	bake()
	var off := walker(Vector3.ZERO)
	var island := walker(Vector3.ZERO)
	off.move_to(Vector3(15, 0, 0))
	island.move_to(Vector3(0, 0, 16))
	await journeys([off, island])
	assert_eq([news[off], news[island]], [["unreachable"], ["unreachable"]])
	assert_near(where(off), Vector3(9.4, 0, 0), 0.3)
	assert_near(where(island), Vector3(0, 0, 9.4), 0.3)


func test_a_goal_just_behind_a_wall_is_not_reached_through_it():
	slab()
	wall(0, 0, 0.2, 8)
	bake()
	var brain := walker(Vector3(-0.9, 0, 0))
	brain.move_to(Vector3(0.9, 0, 0), 4, 2)
	await journeys([brain])
	assert_eq(news[brain], ["arrived"])
	assert_true(where(brain).x > 0)


func test_it_climbs_the_ramp_to_a_goal_right_above_it():
	two_floors()
	bake()
	var brains := each_kind(Vector3(8, 0, 5))
	for brain in brains:
		brain.move_to(Vector3(8, UPSTAIRS, 5), 4)
	await journeys(brains)
	for brain in brains:
		assert_arrived(brain, Vector3(8, UPSTAIRS, 5))


func test_at_12_metres_a_second_and_30_frames_it_stops_at_the_goal_without_overshoot():
	two_floors()
	bake()
	Engine.physics_ticks_per_second = 30
	for goal in [Vector3(-10, 0, 15), Vector3(2, UPSTAIRS, 8)]:
		var brains := each_kind(Vector3(23, 0, 8))
		var nearest := {}
		for brain in brains:
			brain.move_to(goal, 12, 0.1)
			nearest[brain] = INF
		var watch := func(brain):
			var distance: float = where(brain).distance_to(goal)
			assert_true(nearest[brain] > 3 or distance <= nearest[brain] + 0.01, "%s moved away" % brain.id)
			nearest[brain] = minf(nearest[brain], distance)
		await journeys(brains, 5, watch)
		for i in 15:
			await frames(1)
			brains.map(watch)
		for brain in brains:
			assert_arrived(brain, goal, 0.11)
	Engine.physics_ticks_per_second = 60


func test_a_moving_goal_causes_no_jitter_no_step_back_and_two_paths_a_second_at_most():
	two_floors()
	wall(-6, 0, 1, 16)
	bake()
	for height in [0.0, UPSTAIRS]:
		var brain := walker(Vector3(-11, 0, -2))
		await frames(5)
		var before := paths_asked()
		var last := Vector3.ZERO
		for frame in 300:
			brain.move_to(Vector3(8 + sin(frame / 20.0), height, -10 + frame / 100.0), 3)
			await frames(1)
			var velocity: Vector3 = brain.get_parent().velocity
			if frame > 30:
				assert_between(velocity.length(), 2.0, 3.3)
				assert_between(velocity.angle_to(last), 0, 0.2)
			last = velocity
		assert_between(paths_asked() - before, 1, 11)
		brain.get_parent().free()


func test_a_straight_way_costs_no_search_and_a_bent_one_costs_one():
	slab()
	wall(0, 0, 1, 10)
	bake()
	var before := paths_asked()
	var alone := walker(Vector3(-5, 0, 10))
	alone.move_to(Vector3(5, 0, 12), 6)
	await journeys([alone])
	assert_eq(paths_asked() - before, 0)
	news[alone].clear()
	alone.move_to(Vector3(-5, 0, -3), 6)
	await journeys([alone])
	assert_eq(paths_asked() - before, 1)


func test_a_limit_on_the_engines_paths_does_not_end_a_journey():
	slab(60, 12)
	for x in range(-20, 21, 5):
		wall(x, 0, 1, 3)
	bake()
	var brain := walker(Vector3(-26, 0, 0))
	brain.get_node("../Agent").path_return_max_length = 12
	brain.move_to(Vector3(26, 0, 0), 8)
	await journeys([brain])
	assert_arrived(brain, Vector3(26, 0, 0))


func test_on_a_large_map_an_agent_may_be_freed_while_it_waits_for_its_path():
	slab(130, 130)
	for x in range(-60, 61, 6):
		for z in range(-60, 61, 6):
			wall(x, z, 1.5, 1.5)
	bake()
	var brains := range(8).map(func(i): return walker(Vector3(-3, 0, i * 6), AIBrain.MOVEMENT_AUTO, Node3D.new()))
	await frames(3)
	for brain in brains:
		brain.move_to(where(brain) + Vector3(12, 0, 0), 6)
	brains.pop_back().get_parent().queue_free()
	await journeys(brains, 60, func(_brain): OS.delay_usec(100))
	assert_true(region.navigation_mesh.get_polygon_count() > 1000)
	for i in brains.size():
		assert_arrived(brains[i], Vector3(9, 0, i * 6))


func test_the_trajectory_predicts_the_next_second_round_a_corner():
	slab()
	wall(0, 0, 1, 6)
	bake()
	var brain := walker(Vector3(-3, 0, 1))
	brain.move_to(Vector3(3, 0, 1), 4)
	await seconds(0.6)
	var trajectory: PackedVector3Array = brain.get_trajectory()
	assert_near(brain.get_path_points()[-1], Vector3(3, 0, 1), 0.6)
	assert_eq(trajectory.size(), 10)
	for point in trajectory:
		await frames(6)
		assert_near(where(brain), point, 0.4)


func test_senseless_orders_are_reported_and_change_nothing():
	slab()
	bake()
	var brain := walker(Vector3.ZERO)
	brain.move_to(Vector3(3, 0, 0))
	for text in ["move_to cannot take (nan", "move_to cannot take here", "speed", "face cannot", "push cannot"]:
		expect_error(text)
	brain.move_to(Vector3(NAN, 0, 0))
	brain.move_to("here")
	brain.move_to(Vector3.ZERO, -1)
	brain.face(Vector3.INF)
	brain.push(Vector3.INF)
	await journeys([brain])
	assert_arrived(brain, Vector3(3, 0, 0))


func test_a_body_may_be_freed_from_its_own_arrival():
	slab()
	bake()
	var brains := each_kind(Vector3.ZERO)
	var last := walker(Vector3.ZERO)
	for brain in brains:
		brain.arrived.connect(brain.get_parent().queue_free)
		brain.move_to(Vector3(2, 0, 0))
	last.move_to(Vector3(5, 0, 0))
	await journeys([last])
	assert_arrived(last, Vector3(5, 0, 0))
	assert_false(is_instance_valid(brains[0]))


func test_it_waits_for_a_map_that_is_built_on_a_thread():
	slab()
	wall(0, 0, 1, 6)
	bake()
	var brain := walker(Vector3(-3, 0, 0))
	brain.move_to(Vector3(3, 0, 0), 5)
	await journeys([brain], 20)
	assert_arrived(brain, Vector3(3, 0, 0))


func test_a_bodys_script_may_call_its_brain_while_it_is_being_moved():
	slab()
	bake()
	var script := GDScript.new()
	script.source_code = """extends CharacterBody3D
func _notification(what):
	if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and position.x > 1:
		get_child(-1).stop()
"""
	script.reload()
	var brains := [walker(Vector3.ZERO), walker(Vector3.ZERO, AIBrain.MOVEMENT_SLIDE)]
	for brain in brains:
		brain.get_parent().set_script(script)
		brain.get_parent().set_notify_local_transform(true)
		brain.move_to(Vector3(9, 0, 0))
	await seconds(2)
	for brain in brains:
		assert_between(where(brain).x, 1, 1.4)
