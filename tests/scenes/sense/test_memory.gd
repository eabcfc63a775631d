extends "res://scenes/sense/sense_case.gd"


func after_each():
	Wits.set_relation(&"enemy", &"player", Wits.RELATION_HOSTILE)


func test_the_meter_climbs_through_the_levels_and_falls_back_later():
	var sensor := add_sensor({sight_range = 1000})
	var target := add_target(ahead(2))
	var changes := []
	sensor.level_changed.connect(func(_target, level): changes.append([level, sensor.get_awareness(target)]))
	await seconds(2)
	assert_near(sensor.get_awareness(target), 58, 2.5)
	await seconds(2)
	target.position = ahead(-2)
	await seconds(4)
	assert_near(sensor.get_awareness(null), 80, 1)
	await seconds(1.5)
	assert_eq(sensor.get_level(target), PerceptionSensor.LEVEL_HOSTILE)
	await seconds(15)
	assert_eq(changes.map(func(change): return change[0]), [1, 2, 3, 2, 1, 0])
	for i in 6:
		assert_near(changes[i][1], [22, 52, 82, 69, 39, 9][i], 2)


func test_a_record_fades_and_is_forgotten():
	var sensor := add_sensor({memory_time = 4})
	var forgot := log_of(sensor.forgot)
	var target := add_target(ahead(5))
	for frame in 60:
		await frames(1)
		target.position.x += 2.0 / 60
	target.position = ahead(-5)
	await seconds(2)
	var record := sensor.get_record(target)
	assert_near(record.position, Vector3(1.9, 1, -5), 0.2)
	assert_near(record.velocity, Vector3(2, 0, 0), 0.01)
	assert_near(record.confidence, 0.5, 0.04)
	assert_near(record.age, 2.07, 0.08)
	assert_eq([record.sense, target_of(sensor), forgot], [&"sight", target, []])
	await seconds(2.2)
	assert_eq([sensor.get_record(target), target_of(sensor), forgot], [{}, null, [[target]]])


func test_reveal_tells_where_a_target_is_but_not_where_it_goes():
	var sensor := add_sensor()
	var target := add_target(ahead(-30))
	sensor.reveal(target)
	target.position = ahead(-40)
	await seconds(1)
	assert_eq(sensor.get_known_targets(), [target])
	assert_eq(target_of(sensor), target)
	assert_eq(sensor.get_last_known_position(target), ahead(-30) + HEIGHT)
	assert_false(sensor.can_see(target))
	sensor.forget(target)
	assert_eq(sensor.get_known_targets(), [])
	assert_eq(sensor.get_awareness(target), 0.0)


func test_a_game_adds_a_sense_of_its_own():
	var sensor := add_sensor()
	var target := add_target(ahead(-30))
	sensor.perceive(target, ahead(-25), &"smell", 45)
	assert_eq(sensor.get_record(target).sense, &"smell")
	assert_eq(sensor.get_last_known_position(target), ahead(-25))
	assert_eq([sensor.get_level(target), target_of(sensor)], [PerceptionSensor.LEVEL_SUSPICIOUS, null])
	sensor.perceive(target, ahead(-26), &"smell", 45)
	assert_eq(target_of(sensor), target)


func test_neutrals_are_seen_but_not_chosen_and_friends_are_not_watched():
	var sensor := add_sensor()
	var target := add_target(ahead(5))
	var expected := {
		Wits.RELATION_HOSTILE: [true, target],
		Wits.RELATION_NEUTRAL: [true, null],
		Wits.RELATION_FRIENDLY: [false, null],
	}
	for relation in expected:
		Wits.set_relation(&"player", &"enemy", relation)
		assert_eq(Wits.get_relation(&"enemy", &"player"), relation)
		await seconds(NOTICE)
		assert_eq([sensor.can_see(target), target_of(sensor)], expected[relation])


func test_agents_are_targets_for_each_other_and_not_for_themselves():
	var red := add_target(Vector3.ZERO, {faction = &"red"})
	var blue := add_target(ahead(5), {faction = &"blue"})
	var sensors := [red, blue].map(func(body): return add_part(body, PerceptionSensor.new(), {field_of_view = 360}))
	await seconds(NOTICE)
	assert_eq(sensors.map(func(sensor): return sensor.get_known_targets()), [[blue], [red]])


func test_the_greatest_threat_is_chosen_and_a_near_tie_changes_nothing():
	var sensor := add_sensor()
	var left := add_target(ahead(7, 30))
	var right := add_target(ahead(8, -30))
	await seconds(NOTICE)
	for swap in 6:
		right.position = ahead(6 if swap % 2 else 8, -30)
		await seconds(1)
		assert_eq(target_of(sensor), left)
	right.get_node("Target").threat = 2
	await seconds(TURN)
	assert_eq(target_of(sensor), right)


func test_a_body_is_noticed_once_by_each_guard():
	var sensor := add_sensor()
	var noticed := log_of(sensor.noticed)
	var friend := add_target(ahead(5), {faction = &"enemy"})
	await seconds(1)
	assert_eq(noticed, [])
	friend.get_node("Target").interest = &"body"
	await seconds(1)
	var rays: int = Wits.get_stats().rays
	await seconds(3)
	assert_eq(Wits.get_stats().rays, rays)
	assert_eq([noticed, sensor.get_known_targets()], [[[friend, &"body"]], []])
	var other := log_of(add_sensor({}, Vector3.RIGHT * 2).noticed)
	await seconds(NOTICE)
	assert_eq(other.size(), 1)


func test_a_camera_s_report_arrives_late_and_goes_only_so_far_and_only_to_friends():
	var camera := add_sensor({report_range = 20})
	var near := add_sensor({report_range = 20, hearing = 0}, Vector3.BACK * 19)
	var far := add_sensor({}, Vector3.BACK * 21)
	var stranger := add_sensor({faction = &"wolves"}, Vector3.BACK * 17)
	var target := add_target(ahead(5))
	await camera.seen
	target.position = ahead(50)
	await seconds(0.95)
	assert_eq(target_of(near), null)
	await seconds(0.25)
	assert_eq(target_of(near), target)
	assert_eq(near.get_last_known_position(target), ahead(5) + HEIGHT)
	assert_near(near.get_record(target).age, 1.2, 0.05)
	await seconds(3)
	assert_eq([near.get_record(target).sense, camera.get_record(target).sense], [&"report", &"sight"])
	assert_eq([target_of(far), target_of(stranger)], [null, null])


func test_a_witness_that_is_taken_out_in_time_reports_nothing():
	var witness := add_sensor({report_range = 30})
	var friend := add_sensor({}, Vector3.BACK * 19)
	add_target(ahead(5))
	await witness.seen
	await seconds(0.5)
	witness.enabled = false
	await seconds(2)
	assert_eq(target_of(friend), null)
