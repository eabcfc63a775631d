extends "cast_case.gd"

const BOTH_PHYSICS_ENGINES := true


func test_eyes_in_a_wall_or_through_it_see_nothing_and_eyes_round_a_corner_do():
	wall(Vector3(0, 1.5, -0.7), Vector3(2, 3, 0.4))
	player.position = Vector3(0.8, 0, -6)
	var eyes := eyes_of(scenario.add_agent(null))
	for case in [[Vector3(0, 1.6, -0.7), false], [Vector3(0, 1.6, -1.2), false], [Vector3(1.4, 1.6, 0), true]]:
		eyes.position = case[0]
		await seconds(1.0)
		assert_eq(eyes.can_see(player), case[1], str(case))


func test_a_sensor_on_a_bone_looks_as_the_character_does_unless_it_was_aimed():
	player.position = Vector3(0, 0, -6)
	var backwards := Basis(Vector3.UP, PI)
	for case in [
		[Basis(), Basis(), true],
		[Basis(Vector3.RIGHT, PI / 2), Basis(), true],
		[Basis(), backwards, true],
		[backwards, backwards, false]
	]:
		var brain := scenario.add_agent(null)
		eyes_of(brain).free()
		var skeleton: Skeleton3D = add(Skeleton3D, body_of(brain), {basis = backwards.scaled(Vector3.ONE * 0.01)})
		skeleton.set_bone_rest(skeleton.add_bone("head"), Transform3D(case[0], Vector3.UP * 160))
		skeleton.reset_bone_poses()
		var eyes: PerceptionSensor = add(
			PerceptionSensor, add(BoneAttachment3D, skeleton, {bone_name = "head"}), {basis = case[1]}
		)
		await seconds(1.0)
		assert_eq(eyes.can_see(player), case[2], str(case))
		body_of(brain).free()


func test_the_look_point_is_ahead_then_a_corner_a_noise_and_the_target():
	wall(Vector3(-3, 1.5, -3), Vector3(8, 3, 1))
	var brain := scenario.add_agent(null)
	await frames(5)
	assert_near(brain.get_look_point(), Vector3(0, 1.7, -5), 0.15)
	brain.move_to(Vector3(-5, 0, -6))
	var lead := [0.0]
	var is_leading := func():
		var look: Vector3 = (brain.get_look_point() - body_of(brain).position) * Vector3(1, 0, 1)
		lead[0] = maxf(lead[0], brain.get_facing().signed_angle_to(look, Vector3.UP))
		return lead[0] > 0.5
	assert_true(await until(is_leading, 4.0), str(lead))
	await brain.arrived
	Wits.make_noise(Vector3(-5, 0, -12), 20.0)
	await seconds(0.3)
	assert_near(brain.get_look_point(), Vector3(-5, 1, -12), 1.0)
	player.position = body_of(brain).position + brain.get_facing() * 4
	await seconds(1.0)
	assert_near(brain.get_look_point(), player.get_node("WitsTarget").global_position, 0.01)


func test_a_soldier_drops_behind_a_crest_and_peeks_over_it():
	var ridge := ConvexPolygonShape3D.new()
	ridge.points = [-30, 30].reduce(
		func(all, x): return all + [Vector3(x, 0, -5), Vector3(x, 2, 0), Vector3(x, 0, 5)], []
	)
	scenario.add_wall(Vector3.ZERO, Vector3.ONE).get_child(0).shape = ridge
	wall(Vector3(28, 0, 28), Vector3.ONE)
	player.position = Vector3(0, 0, -14)
	var brain := scenario.add_agent(preset("soldier"), Vector3(0, 2, 0))
	eyes_of(brain).sight_range = 30
	brain.set_value(&"grenades", 0)
	var blows := blows_of(brain)
	assert_true(await until(func(): return brain.get_cover_stance() == &"low", 10.0))
	var ray := PhysicsRayQueryParameters3D.create(
		player.position + Vector3.UP * 1.6, body_of(brain).position + Vector3.UP * 0.8
	)
	ray.exclude = [player, body_of(brain)].map(func(body): return body.get_rid())
	assert_false(player.get_world_3d().direct_space_state.intersect_ray(ray).is_empty())
	assert_true(await until(func(): return blows.size() > 6 and brain.get_cover_stance() == &"low", 20.0))
