extends "res://scenes/motion/motion_case.gd"
## The movement modes, and bodies that meet the physical world.

const BOTH_PHYSICS_ENGINES := true


## A sliding and an automatic body in the same place. They must end in the same place, too.
func twins(at: Vector3) -> Array[AIBrain]:
	return [walker(at, AIBrain.MOVEMENT_SLIDE), walker(at)]


## A corridor along x, 3 m wide: on the ground, or on the upper of two floors.
func corridor(height: float) -> void:
	if height > 0:
		two_floors()
	else:
		slab()
	for side in [-1, 1]:
		wall(0, side * 1.75, 40, 0.5).position.y += height
	bake()


func test_feet_stay_on_the_ground_up_and_down_a_ramp():
	two_floors()
	bake()
	var brains := each_kind(Vector3(24, 0, 0))
	for goal in [Vector3(6, UPSTAIRS, 0), Vector3(24, 0, 1)]:
		for brain in brains:
			news[brain].clear()
			brain.move_to(goal, 4)
		await frames(3)
		var watch := func(brain):
			assert_between(over_ground(brain), -0.02, 0.06, "%s at %s" % [brain.id, where(brain)])
			assert_true(brain.is_grounded())
		await journeys(brains, 8, watch)
		for brain in brains:
			assert_arrived(brain, goal)


func test_it_walks_up_and_down_stairs():
	slab()
	for step in 8:
		box(Vector3(5 + step * 0.175, 0.1 + step * 0.2, 0), Vector3(10 - step * 0.35, 0.2, 4))
	bake()
	var brains := each_kind(Vector3(-3, 0, 0))
	var boxy := character()
	boxy.get_child(0).shape = BoxShape3D.new()
	boxy.get_child(0).shape.size = Vector3(0.6, 1.8, 0.6)
	brains.append(walker(Vector3(-3, 0, 0), AIBrain.MOVEMENT_AUTO, boxy))
	for goal in [Vector3(7, 1.6, 0), Vector3(-3, 0, 0)]:
		for brain in brains:
			news[brain].clear()
			brain.move_to(goal)
		await journeys(brains, 7, func(brain): assert_between(over_ground(brain), -0.02, 0.62, brain.id))
		for brain in brains:
			assert_arrived(brain, goal)


func test_in_the_open_an_automatic_body_glides_and_its_velocity_stays_true():
	slab()
	bake()
	var brain := walker(Vector3.ZERO)
	var body: CharacterBody3D = brain.get_parent()
	await seconds(0.5)
	brain.move_to(Vector3(10, 0, 0), 3)
	await seconds(1)
	assert_near(body.velocity, Vector3(3, 0, 0), 0.01)
	assert_near(body.get_real_velocity(), Vector3.ZERO, 0.1, "move_and_slide has not run since it stood")
	assert_near(facing(brain), Vector3.RIGHT, 0.01)
	assert_true(brain.is_grounded())
	await journeys([brain])
	await seconds(0.5)
	assert_eq(body.velocity, Vector3.ZERO)


func test_a_collider_centred_on_the_origin_and_a_scaled_body_keep_their_shape():
	two_floors()
	bake()
	var centred := character()
	centred.get_child(0).position.y = 0
	var scaled := Node3D.new()
	scaled.scale = Vector3(2, 3, 2)
	var brains := [walker(Vector3(23, 0.9, 3), AIBrain.MOVEMENT_AUTO, centred)]
	brains.append(walker(Vector3(23, 0, 3), AIBrain.MOVEMENT_AUTO, scaled))
	for brain in brains:
		brain.move_to(Vector3(8, UPSTAIRS, 0), 5)
	await journeys(brains)
	assert_near(centred.position.y, UPSTAIRS + 0.9, 0.02)
	assert_near(scaled.position.y, UPSTAIRS, 0.02)
	assert_near(scaled.scale, Vector3(2, 3, 2))


func check_closing_door(height: float, frame: int, appears: bool) -> void:
	var door := box(Vector3(0, height + 1.25, 0), Vector3(0.1, 2.5, 3), self)
	door.collision_layer = 0 if appears else 1
	door.position.z = 0 if appears else 3
	var brains := twins(Vector3(-3, height, 0))
	await seconds(0.4)
	for brain in brains:
		brain.move_to(Vector3(5, height, 0), 4)
	await frames(frame)
	door.collision_layer = 1
	door.position.z = 0
	await journeys(brains, 10, func(brain): assert_true(where(brain).x < -0.05, "%s is in the door" % brain.id))
	for brain in brains:
		assert_eq(news[brain], ["stuck"])
		assert_near(where(brain).x, -0.45, 0.02)
		brain.get_parent().free()
	door.free()


func test_a_door_that_closes_at_the_last_moment_stops_a_glider_where_it_stops_a_slider():
	corridor(0)
	for frame in range(38, 44):
		await check_closing_door(0, frame, frame % 2 == 0)


func test_a_door_upstairs_stops_a_glider_too():
	corridor(UPSTAIRS)
	await check_closing_door(UPSTAIRS, 42, false)


func test_a_thrown_crate_leaves_a_glider_where_it_leaves_a_slider():
	two_floors()
	bake()
	for height in [0.0, UPSTAIRS]:
		var brains := [walker(Vector3(0, height, -4), AIBrain.MOVEMENT_SLIDE), walker(Vector3(0, height, 4))]
		await seconds(0.5)
		var crates := []
		for brain in brains:
			var crate := box(where(brain) + Vector3(-3, 1, 0), Vector3.ONE * 0.8, self, RigidBody3D.new())
			crate.collision_mask = 3
			crate.linear_velocity = Vector3(10, 1, 0)
			crates.append(crate)
		await seconds(2)
		assert_near(where(brains[1]) - Vector3(0, 0, 8), where(brains[0]), 0.2)
		assert_true(crates[1].position.x < where(brains[1]).x)


func test_a_lift_carries_it_up_and_down():
	slab(10, 10, Vector3(-6.5, 0, 0))
	bake()
	for lift in [AnimatableBody3D.new(), StaticBody3D.new()]:
		box(Vector3(0, -0.25, 0), Vector3(3, 0.5, 3), self, lift)
		var brains := twins(Vector3.ZERO)
		await seconds(1)
		for height in [3.0, -2.0]:
			var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
			await tween.tween_property(lift, "position:y", height - 0.25, 2).finished
			assert_near(where(brains[1]), where(brains[0]), 0.1)
			await seconds(0.5)
			assert_near(where(brains[1]), Vector3(0, height, 0), 0.05)
		lift.free()
		for brain in brains:
			brain.get_parent().free()


func test_it_falls_when_the_floor_goes():
	slab(40, 40, Vector3(0, -4, 0), self)
	var trapdoor := slab(10, 10)
	bake()
	var brain := walker(Vector3.ZERO)
	await seconds(1)
	trapdoor.free()
	assert_true(await until(func(): return not brain.is_grounded(), 0.4))
	assert_true(await until(brain.is_grounded, 2))
	assert_near(where(brain).y, -4.0, 0.05)


func test_a_push_knocks_it_back_and_a_wall_stops_that():
	slab()
	wall(3, 0, 1, 10)
	bake()
	var brains := each_kind(Vector3.ZERO)
	await seconds(0.5)
	for brain in brains:
		brain.push(Vector3(-5, 0, 0))
	await seconds(1)
	for brain in brains:
		assert_near(where(brain), Vector3(-1.25, 0, 0), 0.1, brain.id)
		brain.push(Vector3(20, 4, 0))
	await seconds(0.3)
	for brain in brains:
		assert_false(brain.is_grounded())
		assert_between(where(brain).y, 0.6, 0.9)
	await seconds(3)
	for brain in brains:
		assert_true(brain.is_grounded())
		assert_near(where(brain), Vector3(1.9, 0, 0), 0.3, brain.id)


func test_pushed_off_the_upper_floor_it_lands_and_finds_its_way_back():
	two_floors()
	bake()
	var brains := twins(Vector3(10, UPSTAIRS, 11))
	for brain in brains:
		brain.move_to(Vector3(0, UPSTAIRS, 11), 5)
	await seconds(0.3)
	for brain in brains:
		brain.push(Vector3(0, 2, 6))
	await seconds(1.3)
	for brain in brains:
		assert_near(where(brain).y, 0.0, 0.05)
	await journeys(brains)
	for brain in brains:
		assert_arrived(brain, Vector3(0, UPSTAIRS, 11))


func test_it_finds_a_way_round_a_crate_that_the_mesh_does_not_know():
	two_floors()
	bake()
	for height in [0.0, UPSTAIRS]:
		for width in [1.0, 4.0]:
			var crate := box(Vector3(0, height + 0.5, 0), Vector3(1.5, 1, width), self)
			var brains := twins(Vector3(-4, height, 0))
			for brain in brains:
				brain.move_to(Vector3(5, height, 0), 3)
			await journeys(brains, 10)
			for brain in brains:
				assert_arrived(brain, Vector3(5, height, 0))
			crate.free()


func test_setting_the_transform_is_a_teleport():
	two_floors()
	bake()
	var brains := each_kind(Vector3(-8, 0, 0))
	for brain in brains:
		brain.move_to(Vector3(0, 0, 0), 6)
	await seconds(0.5)
	for brain in brains:
		brain.get_parent().position = Vector3(8, UPSTAIRS, 0)
	await frames(2)
	for brain in brains:
		assert_near(where(brain), Vector3(8, UPSTAIRS, 0), 0.2)
	await journeys(brains)
	for brain in brains:
		assert_arrived(brain, Vector3.ZERO)


func test_in_manual_mode_the_game_moves_and_turns_the_body():
	slab()
	wall(0, 0, 1, 6)
	bake()
	var brain := walker(Vector3(-4, 0, 0), AIBrain.MOVEMENT_MANUAL)
	var body: CharacterBody3D = brain.get_parent()
	brain.move_to(Vector3(4, 0, 0), 3)
	await seconds(0.4)
	assert_eq(body.transform, Transform3D(Basis(), Vector3(-4, 0, 0)))
	assert_near(brain.get_desired_velocity().length(), 3.0, 0.01)
	assert_near(brain.get_desired_facing(), brain.get_desired_velocity().normalized(), 0.01)
	var drive := func(_brain):
		body.velocity = brain.get_desired_velocity()
		body.move_and_slide()
	await journeys([brain], 6, drive)
	assert_arrived(brain, Vector3(4, 0, 0))


func test_an_inactive_brain_stands_still_and_then_goes_on():
	slab()
	bake()
	var brain := walker(Vector3.ZERO)
	brain.move_to(Vector3(5, 0, 0))
	await seconds(1)
	brain.active = false
	var at := where(brain)
	await seconds(5)
	assert_eq([where(brain), brain.get_parent().velocity], [at, Vector3.ZERO])
	brain.active = true
	await journeys([brain])
	assert_arrived(brain, Vector3(5, 0, 0))


func test_a_corpse_whose_collider_is_switched_off_stays_on_the_ground():
	slab()
	wall(0.95, 0, 1, 20)
	bake()
	var brains := twins(Vector3(0, 0.9, 0)) + twins(Vector3(0, 0.9, 4))
	for brain in brains:
		brain.get_parent().get_child(0).position.y = 0
	await seconds(0.6)
	for i in 2:
		brains[i].get_parent().get_child(0).disabled = true
		brains[i + 2].get_parent().collision_mask = 0
	for frame in 90:
		await frames(1)
		for brain in brains:
			assert_near(where(brain).y, 0.9, 0.01, brain.id)
			if frame == 45:
				brain.push(Vector3(-3, 0, 0))
	assert_true(brains.all(func(brain): return where(brain).x < -0.3))


func test_a_character_that_falls_through_a_level_with_no_colliders_is_warned_of_and_does_not_arrive():
	var ground := slab()
	bake()
	ground.free()
	var brain := walker(Vector3.ZERO)
	brain.move_to(Vector3(5, 0, 0))
	expect_warning("fell through the level")
	await journeys([brain])
	assert_ne(news[brain], ["arrived"])
