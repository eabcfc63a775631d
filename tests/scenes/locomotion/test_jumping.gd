extends "locomotion_case.gd"

const BOTH_PHYSICS_ENGINES := true


func test_every_body_jumps_a_gap_up_and_back_down_and_says_so():
	pillars(2.5, 1.2)
	bake()
	for body in [character(), Node3D.new(), rigid_capsule()]:
		var brain := mover(Vector3(-6, 0, 0), LEAPER, body)
		var heard := []
		brain.jumped.connect(func(from, to): heard.append([from.x < 0, to.x > 2.5, snappedf(to.y, 0.1)]))
		brain.landed.connect(func(): heard.append(brain.is_grounded()))
		assert_eq(await send(brain, Vector3(9, 1.2, 1)), "arrived", body.get_class())
		assert_eq(await send(brain, Vector3(-6, 0, 0)), "arrived", body.get_class())
		assert_eq(str(heard), str([[true, true, 1.2], true, [false, false, 0.0], true]), body.get_class())
		body.free()
	assert_eq(NavigationServer3D.map_get_links(region.get_navigation_map()), [])


func test_the_arc_follows_the_bodys_own_gravity():
	pillars(2.5, 0)
	bake()
	var moon: Area3D = cuboid(Area3D.new(), Vector3(60, 60, 60), 0)
	moon.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	moon.gravity = 3.0
	moon.collision_mask = 2
	add_child(moon)
	var brain := mover(Vector3(-6, 0, 0), LEAPER)
	var rises := []
	var watch := func(_brain):
		if where(brain).x > 0 and where(brain).x < 2.5:
			rises.append(brain.get_parent().velocity.y)
			assert_false(brain.is_grounded())
	await send(brain, Vector3(9, 0, 0), 3, 20, watch)
	assert_near((rises[-1] - rises[0]) * 60 / (rises.size() - 1), -3.0, 0.05)


func test_jumps_follow_a_new_bake_and_a_change_of_limits():
	var far: Node3D = pillars(5, 0)[1]
	bake()
	var brain := mover(Vector3(-6, 0, 0), LEAPER)
	assert_eq(await send(brain, Vector3(10, 0, 0)), "unreachable")
	far.position.x -= 2.5
	bake()
	await until(func(): return not brain.get_jumps().is_empty(), 2)
	assert_eq(await send(brain, Vector3(10, 0, 0)), "arrived")
	brain.locomotion.jump_distance = 1
	assert_eq(await send(brain, Vector3(-6, 0, 0)), "unreachable")


func test_one_that_is_knocked_out_of_its_jump_finds_another_way():
	pillars(2.5, 0)
	box(Vector3(0, -1.7, 8), Vector3(40, 1, 40))
	bake()
	var brain := mover(Vector3(-6, 0, 2), LEAPER)
	var heard := []
	brain.jumped.connect(func(_from, _to): heard.append("jumped"))
	brain.landed.connect(heard.append.bind("landed"))
	brain.move_to(Vector3(9, 0, 2), 4)
	await until(func(): return where(brain).x > 0.5, 5)
	brain.push(Vector3(-3, 1, 9))
	assert_true(await until(func(): return where(brain).y < -1.1, 3))
	await journeys([brain])
	assert_arrived(brain, Vector3(9, 0, 2))
	assert_eq(heard, ["jumped", "landed", "jumped", "landed"])


func test_a_teleport_ends_a_jump():
	pillars(2.5, 0)
	bake()
	var brain := mover(Vector3(-6, 0, 0), LEAPER)
	brain.move_to(Vector3(9, 0, 0), 4)
	await until(func(): return where(brain).x > 0.5, 5)
	brain.get_parent().position = Vector3(-10, 0, 0)
	await brain.landed
	assert_near(where(brain), Vector3(-10, 0, 0), 0.3)


func test_a_script_that_moves_the_body_is_given_the_jump():
	pillars(2.0, 1.0)
	bake()
	var brain := mover(Vector3(-6, 0, 0), LEAPER)
	var body: CharacterBody3D = brain.get_parent()
	brain.movement = AIBrain.MOVEMENT_MANUAL
	brain.jumped.connect(func(_from, _to): body.velocity.y = brain.get_desired_velocity().y)
	var move := func(_brain):
		var wanted: Vector3 = brain.get_desired_velocity()
		body.velocity = Vector3(wanted.x, body.velocity.y, wanted.z) + body.get_gravity() / 60
		body.move_and_slide()
	assert_eq(await send(brain, Vector3(9, 1, 0), 3, 20, move), "arrived")


func test_a_save_in_mid_air_lands():
	pillars(2.5, 0)
	bake()
	var brain := mover(Vector3(-6, 0, 0), LEAPER)
	brain.move_to(Vector3(9, 0, 0), 4)
	await until(func(): return where(brain).x > 1, 5)
	var saved := [Wits.save_state(), brain.get_parent().transform]
	await journeys([brain])
	news[brain].clear()
	brain.get_parent().transform = saved[1]
	Wits.load_state(saved[0])
	await brain.landed
	assert_between(where(brain).x, 2.5, 4)
	await journeys([brain])
	assert_arrived(brain, Vector3(9, 0, 0))


func test_it_takes_off_elsewhere_when_others_stand_in_its_way():
	pillars(0, 1.2)
	bake()
	var brains := range(4).map(func(i): return mover(Vector3(-1 if i else -8, 0, (i - 2) * 0.85 if i else 0.0), {}))
	for brain in brains:
		brain.get_parent().collision_mask = 3
		brain.face(Vector3(9, 0, 0))
	brains[0].locomotion = locomotion(LEAPER)
	assert_eq(await send(brains[0], Vector3(5, 1.2, 0), 4, 20), "arrived")
