extends "locomotion_case.gd"

const BOTH_PHYSICS_ENGINES := true


func test_rigid_bodies_walk_up_stairs_and_come_to_rest():
	slab()
	for step in 10:
		box(Vector3(3 + step * 0.3 + 3, 0.09 + step * 0.18, 0), Vector3(6, 0.18, 4))
	bake()
	var locked := rigid_capsule()
	locked.lock_rotation = true
	for body in [rigid_capsule(), cuboid(RigidBody3D.new(), Vector3(0.6, 1.8, 0.6)), locked]:
		body.mass = 70
		var brain := mover(Vector3(-6, 0, 5), {}, body)
		assert_eq(await send(brain, Vector3(9, 1.8, 0), 3, 15), "arrived")
		await seconds(1)
		assert_true(body.linear_velocity.length() < 0.1 and body.basis.y.y > 0.99 and facing(brain).x > 0.5)
		assert_near(where(brain), Vector3(9, 1.8, 0), 0.6)
		body.free()


func test_it_is_knocked_over_and_away_and_goes_on():
	slab(60, 60)
	bake()
	var body := rigid_capsule()
	var brain := mover(Vector3(-15, 0, 0), {}, body)
	brain.move_to(Vector3(15, 0, 0), 3)
	await seconds(2)
	assert_near(body.linear_velocity, Vector3(3, 0, 0), 0.25)
	body.apply_impulse(Vector3(0, 2, 7), Vector3(0, 1.6, 0))
	assert_true(await until(func(): return body.basis.y.y < 0.3, 2), "it falls over")
	assert_true(await until(func(): return where(brain).z > 2, 2), "it is thrown")
	await seconds(3)
	brain.push(Vector3(-8, 3, 0))
	assert_true(await until(func(): return body.linear_velocity.x < -3, 1))
	await journeys([brain])
	assert_arrived(brain, Vector3(15, 0, 0))
	assert_true(body.basis.y.y > 0.99)


func test_a_2d_rigid_body_walks_whatever_its_gravity():
	var body := RigidBody2D.new()
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = CircleShape2D.new()
	var brain := AIBrain.new()
	body.add_child(brain)
	add_child(body)
	brain.move_to(Vector2(200, -100), 4)
	await brain.arrived
	await seconds(1)
	assert_near(body.position, Vector2(200, -100), 20)
	assert_near(body.rotation, 0.0, 0.02)


func test_a_walker_with_no_gravity_comes_down_again():
	slab()
	bake()
	var body := rigid_capsule()
	body.gravity_scale = 0
	var brain := mover(Vector3.ZERO, {}, body)
	await frames(5)
	brain.push(Vector3.UP * 4)
	await seconds(4)
	assert_near(where(brain), Vector3.ZERO, 0.2)


func test_an_overturned_car_is_set_on_its_wheels():
	slab(80, 80)
	bake()
	var body := vehicle(1.0)
	body.rotation.z = PI
	var brain := mover(Vector3.UP, {}, body)
	brain.move_to(Vector3(0, 0, 20), 6, 2)
	await journeys([brain])
	assert_eq(news[brain], ["arrived"])
