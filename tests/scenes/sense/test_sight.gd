extends "res://scenes/sense/sense_case.gd"


func test_it_sees_15_metres():
	assert_true(await sees(ahead(14.9)))
	assert_false(await sees(ahead(15.1)))


func test_the_edge_of_the_cone_is_exact_to_half_a_degree():
	for side in [-1, 1]:
		assert_true(await sees(ahead(10, 44.5 * side)))
		assert_false(await sees(ahead(10, 45.5 * side)))
	assert_false(await sees(ahead(1.1, 180)))
	assert_true(await sees(ahead(10, 180), {field_of_view = 360}))


func test_a_target_is_seen_after_exactly_the_reaction_time():
	var sensor := add_sensor()
	var target := add_target(ahead(5))
	var seen := log_of(sensor.seen)
	await until(func(): return sensor.get_awareness(target) > 0)
	assert_eq(sensor.get_known_targets(), [])
	assert_eq(sensor.get_last_known_position(target), Vector3.INF)
	await seconds(1)
	assert_eq(seen, [[target]])
	sensor.forget(target)
	var rays: int = Wits.get_stats().rays
	await until(func(): return Wits.get_stats().rays > rays)
	await frames(17)
	assert_false(sensor.can_see(target))
	await frames(1)
	assert_true(sensor.can_see(target))
	assert_near(sensor.get_last_known_position(target), ahead(5) + HEIGHT)


func test_a_glimpse_shorter_than_the_reaction_time_is_not_seen():
	var seen := log_of(add_sensor().seen)
	var target := add_target(ahead(5))
	for glimpse in 5:
		target.position = ahead(5)
		await seconds(0.25)
		target.position = ahead(-5)
		await seconds(0.25)
	assert_eq(seen, [])


func test_a_target_is_lost_farther_away_than_it_is_found():
	var sensor := add_sensor({sight_margin = 3})
	var target := add_target(ahead(14))
	var lost := log_of(sensor.lost)
	await seconds(NOTICE)
	target.position = ahead(17.9)
	await seconds(NOTICE)
	assert_eq(lost, [])
	target.position = ahead(18.1)
	await seconds(TURN)
	assert_eq(lost, [[target]])
	target.position = ahead(16)
	await seconds(NOTICE)
	assert_false(sensor.can_see(target))
	assert_near(sensor.get_last_known_position(target), ahead(17.9) + HEIGHT)


func test_the_corner_of_the_eye_is_shorter_and_slower():
	var wide := {peripheral_field_of_view = 180}
	assert_false(await sees(ahead(5, 80), wide))
	assert_true(await sees(ahead(5, 80), wide, {}, 0.8))
	assert_false(await sees(ahead(7, 80), wide, {}, 0.8))
	assert_false(await sees(ahead(5, 95), wide, {}, 0.8))


func test_the_vertical_limit_hides_a_target_on_a_roof():
	var roof := ahead(8) + Vector3.UP * 5
	assert_true(await sees(roof))
	assert_false(await sees(roof, {vertical_field_of_view = 60}))
	assert_true(await sees(ahead(8, 40), {vertical_field_of_view = 60}))


func test_a_seen_target_is_not_lost_under_the_nose():
	var sensor := add_sensor({position = Vector3(0, 1.9, 0)})
	var target := add_target(ahead(3))
	await seconds(NOTICE)
	target.position = ahead(0.7)
	await seconds(NOTICE)
	assert_true(sensor.can_see(target))


func test_visibility_scales_the_range():
	assert_true(await sees(ahead(7.4), {}, {visibility = 0.5}))
	assert_false(await sees(ahead(7.6), {}, {visibility = 0.5}))
	assert_false(await sees(ahead(1.1), {}, {visibility = 0}))


func test_25_metres_by_day_are_14_at_night():
	var far := {sight_range = 25}
	assert_true(await sees(ahead(24.9), far))
	Wits.light = 0
	assert_true(await sees(ahead(13.9), far))
	assert_false(await sees(ahead(14.1), far))
	assert_true(await sees(ahead(24.9), {sight_range = 25, night_vision = 1}))


func test_the_smallest_zone_around_a_target_lights_it():
	add_part(self, WitsSightZone.new(), {position = ahead(12), size = Vector3(20, 6, 6)})
	assert_false(await sees(ahead(12)))
	assert_true(await sees(ahead(14) + Vector3.UP * 4))
	var lamp := add_part(self, WitsSightZone.new(), {position = ahead(12), light = 1})
	assert_true(await sees(ahead(12)))
	lamp.enabled = false
	assert_false(await sees(ahead(12)))


func test_smoke_blocks_sight_until_it_drifts_off():
	var sensor := add_sensor()
	var target := add_target(ahead(10))
	await seconds(NOTICE)
	var cloud := {position = ahead(5), shape = WitsSightZone.SHAPE_ROUND, smoke = true}
	var smoke := add_part(self, WitsSightZone.new(), cloud)
	await seconds(TURN)
	assert_false(sensor.can_see(target))
	smoke.position.x = 1.9
	await seconds(NOTICE)
	assert_true(sensor.can_see(target))
	smoke.scale = Vector3.ONE * 2
	await seconds(TURN)
	assert_false(sensor.can_see(target))


func test_a_crowd_is_watched_nearest_first():
	var sensor := add_sensor({max_targets = 2, occlusion_mask = 2})
	var crowd := [9, 3, 12, 6].map(func(distance): return add_target(ahead(distance)))
	await seconds(NOTICE)
	assert_eq(crowd.map(sensor.can_see), [false, true, false, true])


func test_eyes_on_a_bone_turn_with_it():
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Head")
	add_body(Vector3.ZERO).add_child(skeleton)
	var head := BoneAttachment3D.new()
	skeleton.add_child(head)
	head.bone_name = "Head"
	var sensor := add_part(head, PerceptionSensor.new())
	var target := add_target(ahead(5, 90))
	await seconds(NOTICE)
	assert_false(sensor.can_see(target))
	skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, PI / 2))
	await seconds(NOTICE)
	assert_true(sensor.can_see(target))


func test_500_sensors_stay_within_the_budget_and_all_get_their_turn():
	Wits.deterministic = true
	Wits.budget_usec = 100
	var target := add_target(Vector3.ZERO)
	var sensors := []
	for i in 500:
		var post := Node3D.new()
		post.position = ahead(10, i)
		add_child(post)
		sensors.append(add_part(post, PerceptionSensor.new(), {field_of_view = 360}))
	var most := 0
	for frame in 90:
		var rays: int = Wits.get_stats().rays
		await frames(1)
		most = maxi(most, Wits.get_stats().rays - rays)
	assert_between(most, 1, 20, "a ray counts as 2 µs, and the senses get 40%")
	assert_true(sensors.all(func(sensor): return sensor.can_see(target)))
