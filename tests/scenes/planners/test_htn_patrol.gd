extends "res://scenes/planners/planners_case.gd"

const CORNERS := [Vector3(0, 0, -4), Vector3(4, 0, -4), Vector3(4, 0, 0)]
const ALARM := Vector3(-6, 0, 0)


func start(values := {}) -> void:
	spawn("htn_patrol", values)
	brain.patrol_route = marker(Vector3.ZERO)
	for corner in CORNERS:
		marker(corner, brain.patrol_route)
	await seconds(0.5)


func show_intruder() -> Node3D:
	var intruder := marker(body.position - body.basis.z * 8)
	var target := WitsTarget.new()
	target.position.y = 1.2
	intruder.add_child(target)
	return intruder


func test_it_walks_its_route_and_rests_once_for_each_round():
	await start({round_seconds = 6})
	for corner in CORNERS:
		assert_true(await until(func(): return body.position.distance_to(corner) < 1.0), str(corner))
	await reaches(&"rest")
	assert_eq(reasons().back(), "take_a_break, rest_more, rest_more, rested: rest → rest")
	await reaches(&"patrol")
	assert_eq(brain.get_value(&"fatigue"), 0.0)


func test_it_looks_into_a_noise_and_goes_back_to_its_round():
	await start()
	Wits.make_noise(Vector3(-5, 0, 3), 20)
	await reaches(&"investigate", 0.5)
	await reaches(&"patrol")
	assert_at(Vector3(-5, 0, 3), 3.0)


func test_it_raises_the_alarm_then_chases_searches_and_gives_up():
	await start({alarm = ALARM})
	var intruder := show_intruder()
	await reaches(&"raise_alarm", 1.0)
	intruder.position = Vector3(100, 0, 100)
	await reaches(&"chase")
	assert_at(ALARM, 1.6)
	assert_true(brain.get_value(&"alarm_raised"))
	await reaches(&"patrol")
	assert_eq(states, ["patrol", "raise_alarm", "chase", "search", "patrol"])


func test_with_no_alarm_it_chases_at_once_and_stays_with_the_intruder():
	await start()
	var intruder := show_intruder()
	await seconds(6)
	assert_eq(states, ["patrol", "chase"])
	assert_true(reasons().has("respond, no_warning: chase → search"))
	assert_at(intruder.position * Vector3(1, 0, 1), 1.6)
