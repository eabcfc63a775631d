extends "locomotion_case.gd"

const BOTH_PHYSICS_ENGINES := true


func before_each():
	super()
	slab(90, 90)
	for side in [-1, 1]:
		wall(side * 24.0, -10, 42, 1)
	bake()


func test_a_car_goes_through_a_gate_without_sliding_or_turning_too_tightly():
	for body in [cuboid(CharacterBody3D.new(), Vector3(1.6, 1, 3.6)), Node3D.new()]:
		var brain := mover(Vector3(15, 0, 0), CAR, body)
		var last := [body.transform]
		var watch := func(_brain):
			var step: Vector3 = last[0].affine_inverse() * body.position
			var turn: float = last[0].basis.z.cross(body.basis.z).length()
			if absf(step.x) > 0.01 or turn > absf(step.z) / 3.6 + 0.002:
				fail("%s at %s: stepped %s, turned %f" % [body.get_class(), body.position, step, turn])
			last[0] = body.transform
		assert_eq(await send(brain, Vector3(20, 0, -16), 9, 40, watch), "arrived")
		body.free()


func test_a_vehicle_body_is_driven_by_its_wheels_whichever_way_it_is_built():
	for front in [1.0, -1.0]:
		var body := vehicle(front)
		var brain := mover(Vector3(15, 0.8, 10), {}, body)
		var used := {}
		var watch := func(_brain):
			for control in ["engine_force", "steering", "brake"]:
				if absf(body.get(control)) > 0.1:
					used[control] = true
		for goal in [Vector3(20, 0, -25), Vector3(-20, 0, 20), Vector3(-22, 0, 24)]:
			news[brain].clear()
			brain.move_to(goal, 8, 2)
			await journeys([brain], 50, watch)
			assert_eq(news[brain], ["arrived"], "for %s, at %s" % [goal, where(brain)])
		await seconds(2)
		assert_true(
			used.size() == 3 and body.linear_velocity.length() < 0.1 and body.basis.y.y > 0.99,
			str(used, body.linear_velocity, body.basis.y)
		)
		assert_near(brain.get_facing(), body.basis.z * front, 0.05)
		body.free()


func test_it_backs_away_from_a_crate_and_goes_round():
	box(Vector3(0, 0.5, 10), Vector3(2, 1, 2), self)
	var brain := mover(Vector3(0, 0, 25), CAR, cuboid(CharacterBody3D.new(), Vector3(1.6, 1, 3.6)))
	assert_eq(await send(brain, Vector3.ZERO, 6, 60), "arrived")


func test_a_script_that_steers_by_the_wanted_velocity_gets_through_the_gate():
	var body := Node3D.new()
	var brain := mover(Vector3(15, 0, 5), CAR.merged({reverse_speed = 0.0}), body)
	brain.movement = AIBrain.MOVEMENT_MANUAL
	var move := func(_brain):
		var wanted: Vector3 = brain.get_desired_velocity()
		var most := wanted.length() / 4.0 / 60
		body.rotate_y(clampf((-body.basis.z).signed_angle_to(wanted, Vector3.UP), -most, most))
		body.position -= body.basis.z * wanted.length() / 60
		if absf(body.position.z + 10) < 0.5 and absf(body.position.x) > 3:
			fail("in the wall at %s" % body.position)
	assert_eq(await send(brain, Vector3(20, 0, -25), 6, 40, move), "arrived")


func test_a_mounted_guard_patrols_and_attacks():
	var route := Node3D.new()
	for point in [Vector3(-15, 0, 5), Vector3(15, 0, 5), Vector3(0, 0, 25)]:
		route.add_child(Marker3D.new())
		route.get_child(-1).position = point
	add_child(route)
	var brain := mover(Vector3(0, 0, 10), CAR.merged({turn_radius = 2.5}, true))
	give_eyes(brain)
	brain.patrol_route = route
	brain.behavior = load("res://addons/wits/presets/guard.tres")
	assert_true(await until(func(): return news[brain].size() >= 3, 70))
	assert_eq(news[brain], ["arrived", "arrived", "arrived"])
	var blows := []
	brain.attacked.connect(blows.append.unbind(2))
	player(where(brain) + facing(brain) * 6)
	assert_true(await until(func(): return blows.size() > 1, 20))
