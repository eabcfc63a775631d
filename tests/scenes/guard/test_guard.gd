extends "res://scenes/guard/yard.gd"
## The guard's scenarios. `test_guard_2d.gd` runs them in 2D, so they reach bodies only through the yard's methods.

const BOTH_PHYSICS_ENGINES := true
const SQUARE := [Vector3(0, 0, 0), Vector3(8, 0, 0), Vector3(8, 0, 8), Vector3(0, 0, 8)]


func test_the_preset_and_the_scene_raise_no_warning():
	assert_eq(load(GUARD_TREE).validate(), [])
	assert_eq(guard().get_warnings(), PackedStringArray())


func test_it_sees_15_metres_in_a_cone_of_90_degrees_and_not_through_walls():
	wall(Vector3(-3, 1.5, -6), Vector3(2, 3, 1))
	var brain := guard()
	var hidden := [Vector3(0, 0, -15.5), Vector3(0, 0, 5), Vector3(5.3, 0, -5), Vector3(-5, 0, -10)]
	for spot in hidden:
		player_at = spot
		await seconds(1.5)
	assert_eq(names(states[brain]), "patrol")
	player_at = Vector3(9.8, 0, -10.4)
	await reaches(brain, &"chase", 1.0)
	assert_eq(brain.get_target(), intruder())


func test_it_reacts_after_three_tenths_of_a_second():
	var brain := guard()
	await seconds(1.0)
	player_at = Vector3(0, 0, -10)
	var shown := now()
	await reaches(brain, &"chase")
	assert_between(states[brain][1][1] - shown, 0.299, 0.46)


func test_a_glimpse_shorter_than_its_reaction_goes_unnoticed():
	var brain := guard()
	await seconds(1.0)
	player_at = Vector3(0, 0, -10)
	await seconds(0.15)
	player_at = FAR_AWAY
	await seconds(2.0)
	assert_eq(names(states[brain]), "patrol")


func test_a_noise_within_8_metres_sends_it_to_look_around_there_for_5_seconds():
	var brain := guard()
	await seconds(0.5)
	player_at = Vector3(0, 0, 8.5)
	part(intruder(), "make_noise").make_noise()
	await seconds(1.0)
	assert_eq(brain.get_state(), &"patrol")
	player_at = Vector3(0, 0, 7.5)
	part(intruder(), "make_noise").make_noise()
	player_at = FAR_AWAY
	await brain.arrived
	var arrived := now()
	# A noise at the edge of hearing gives only a rough position.
	assert_between(gap(brain, Vector3(0, 0, 7.5)), 0.0, 1.5)
	var facings := {}
	while brain.get_state() == &"investigate":
		facings[roundi(yaw(brain) / (PI / 2))] = true
		await frames(1)
	assert_near(now() - arrived, 5.0, 0.06)
	assert_between(facings.size(), 3, 5)
	await reaches(brain, &"patrol")
	assert_eq(names(states[brain]), "patrol investigate return patrol")


func test_it_chases_round_a_low_wall_at_4_metres_a_second_and_turns_smoothly():
	wall(Vector3(0, 0.5, -6), Vector3(8, 1, 1))
	var brain := guard()
	player_at = Vector3(0, 0, -13)
	var fastest := 0.0
	var sharpest := 0.0
	var start := now()
	while brain.get_state() != &"attack" and now() - start < 10.0:
		var facing: float = yaw(brain)
		await frames(1)
		fastest = maxf(fastest, speed(brain))
		sharpest = maxf(sharpest, absf(angle_difference(facing, yaw(brain))))
	assert_eq(names(states[brain]), "patrol chase attack")
	assert_near(fastest, 4.0, 0.05)
	assert_between(rad_to_deg(sharpest), 0.5, 12.0)


func test_it_asks_for_a_path_only_when_the_target_has_moved_and_twice_a_second_at_most():
	wall(Vector3(0, 0.5, -3), Vector3(50, 1, 1))
	var brain := guard()
	brain.set_value(&"run_speed", 0.1)
	part(brain.get_parent(), "can_see").field_of_view = 360
	player_at = Vector3(0, 0, -8)
	await seconds(2.0)
	var paths = Wits.get_stats().paths
	await seconds(3.0)
	assert_eq(Wits.get_stats().paths, paths)
	for frame in 180:
		player_at.x += 0.05
		await frames(1)
	assert_between(Wits.get_stats().paths - paths, 1, 6)


func test_it_catches_a_target_that_walks_away():
	var brain := guard(Vector3(0, 0, 25))
	player_at = Vector3(0, 0, 19)
	for frame in 600:
		player_at.z -= 2.5 / 60.0
		await frames(1)
	assert_true(names(attacks[brain]).begins_with("started"), names(states[brain]))


func test_within_2_metres_it_faces_the_target_through_a_windup_then_strikes_and_recovers():
	var brain := guard()
	player_at = Vector3(0, 0, -8)
	var started = await brain.attack_started
	assert_eq([started[0], started[2], names(states[brain])], [intruder(), 0.6, "patrol chase attack"])
	assert_between(gap(brain, player_at), 0.8, 2.0)
	for frame in 30:
		player_at.x += 0.03
		await frames(1)
	var blow = await brain.attacked
	var ahead: Vector3 = Vector3.FORWARD.rotated(Vector3.UP, yaw(brain))
	assert_between(rad_to_deg(ahead.angle_to(player_at - place_of(brain.get_parent()))), 0.0, 10.0)
	assert_near(blow[2], native(player_at + Vector3.UP * 1.3), native(Vector3.RIGHT * 0.3).x)
	await brain.attack_started
	await frames(1)
	assert_eq(names(attacks[brain]), "started blow started")
	assert_near(attacks[brain][1][1] - attacks[brain][0][1], 0.6, 0.001)
	assert_between(attacks[brain][2][1] - attacks[brain][1][1], 0.6, 0.75)


func test_at_most_two_attack_at_once_while_the_others_wait_nearby_for_their_turn():
	var brains := range(5).map(func(index): return guard(Vector3(index * 2 - 4, 0, 0)))
	player_at = Vector3(0, 0, -9)
	var most := 0
	for frame in 1500:
		await frames(1)
		most = maxi(most, brains.filter(func(brain): return brain.get_state() == &"attack").size())
	assert_eq(most, 2)
	for brain in brains:
		assert_between(gap(brain, player_at), 0.7, 4.6)
		assert_true(names(attacks[brain]).contains("blow"), names(states[brain]))


func test_it_runs_to_the_last_known_position_then_investigates_returns_and_patrols():
	var brain := guard()
	var last_seen := Vector3(3, 0, -12)
	player_at = last_seen
	await reaches(brain, &"chase")
	player_at = FAR_AWAY
	var vanished := now()
	await reaches(brain, &"investigate")
	assert_near(now() - vanished, 4.0, 0.2)
	assert_between(gap(brain, last_seen), 0.0, 0.6)
	await reaches(brain, &"patrol", 20.0)
	await seconds(2.0)
	assert_eq(names(states[brain]), "patrol chase investigate return patrol")
	assert_between(gap(brain, Vector3.ZERO), 0.0, 0.6)
	assert_near(yaw(brain), 0.0, 0.06)


func test_it_walks_its_route_at_2_metres_a_second_without_stopping():
	var brain := guard(Vector3.ZERO, SQUARE)
	await seconds(1.5)
	var speeds := []
	var nearest := [INF, INF, INF, INF]
	for frame in 1080:
		await frames(1)
		speeds.append(speed(brain))
		for corner in 4:
			nearest[corner] = minf(nearest[corner], gap(brain, SQUARE[corner]))
	assert_between(speeds.min(), 1.0, 2.0)
	assert_near(speeds.max(), 2.0, 0.02)
	assert_between(nearest.max(), 0.0, 0.6)


func test_it_slows_to_arrive():
	var brain := guard()
	await seconds(0.5)
	Wits.make_noise(native(Vector3(0, 0, -7)), 8.0)
	var speeds := []
	brain.arrived.connect(func(): speeds.append(-1.0))
	while -1.0 not in speeds:
		speeds.append(speed(brain))
		await frames(1)
	assert_near(speeds.max(), 2.0, 0.02)
	assert_between(speeds[speeds.find(-1.0) - 2], 0.0, 1.2)


func test_it_does_not_flicker_at_the_edge_of_its_attack_or_of_its_sight():
	for edge in [2.0, 15.0]:
		var brain := guard()
		brain.set_value(&"run_speed", 0.0)
		for frame in 900:
			player_at = Vector3(0, 0, -edge + 0.25 * sin(frame / 12.0))
			await frames(1)
		assert_eq(names(states[brain]), "patrol chase attack" if edge == 2.0 else "patrol chase")
		brain.get_parent().free()


func test_it_stands_down_when_its_target_is_freed():
	var brain := guard()
	player_at = Vector3(0, 0, -5)
	await brain.attack_started
	await frames(5)
	intruder().free()
	await reaches(brain, &"patrol")
	assert_eq(names(attacks[brain]), "started cancelled")
	assert_eq(brain.get_target(), null)
