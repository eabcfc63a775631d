extends "cast_case.gd"

const SIT := {kind = "use_place", place = "seat", children = [{kind = "wait", name = "sit", seconds = 1}]}


func after_each():
	Wits.hour = -1


func place(kind: StringName, at: Vector3, properties := {}) -> WitsPlace:
	return add(WitsPlace, self, properties.merged({kind = kind, position = at}))


func test_it_is_on_the_spot_and_turned_before_its_child_starts_and_steps_off_again():
	wall(Vector3(0, 0.4, -6), Vector3(0.8, 0.8, 0.8))
	var seat := place(&"seat", Vector3(0, 0, -5.8), {rotation = Vector3(0, PI, 0)})
	var away := {kind = "move_to", name = "leave", to = "Vector3(0, 0, -12)"}
	var brain := scenario.add_agent(tree_of({kind = "sequence", children = [SIT, away]}))
	await reaches(brain, &"sit")
	assert_near(body_of(brain).position, seat.position, 0.02)
	assert_near(brain.get_facing(), Vector3.BACK, 0.05)
	assert_true(await until(func(): return body_of(brain).position.z < -11, 8.0))


func test_a_place_on_a_wall_does_not_put_the_body_into_it():
	wall(Vector3(0, 1.5, -6), Vector3(6, 3, 1))
	place(&"seat", Vector3(0, 1.2, -5.5))
	var brain := scenario.add_agent(tree_of(SIT))
	await reaches(brain, &"sit")
	assert_near(body_of(brain).position, Vector3(0, 0, -5.1), 0.06)


func test_a_place_that_belongs_to_one_is_left_to_it_and_is_the_one_that_it_uses():
	var pair := [scenario.add_agent(tree_of(SIT)), scenario.add_agent(tree_of(SIT), Vector3(10, 0, 0))]
	var seats := [
		place(&"seat", Vector3(0, 0, -2), {belongs_to = body_of(pair[1])}), place(&"seat", Vector3(10, 0, -4))
	]
	await seconds(0.5)
	assert_eq(seats.map(func(seat): return seat.get_user()), [body_of(pair[1]), body_of(pair[0])])


func test_villagers_sleep_by_the_clock_and_keep_their_beds_through_a_save():
	var beds := [place(&"bed", Vector3(-6, 0, -6)), place(&"bed", Vector3(6, 0, -6))]
	var pair := [
		scenario.add_agent(preset("villager"), Vector3(-6, 0, 0)),
		scenario.add_agent(preset("villager"), Vector3(6, 0, 0))
	]
	pair[0].set_value(&"workplace", place(&"forge", Vector3(0, 0, 5)))
	var are_asleep := func(): return pair.all(func(brain): return brain.get_state() == &"sleeping")
	Wits.hour = 47.5
	assert_true(await until(are_asleep, 15.0))
	Wits.hour = 7
	await seconds(1.0)
	assert_eq(pair[0].get_state(), &"stroll")
	var saved := Wits.save_state()
	Wits.hour = 12
	await reaches(pair[0], &"working", 30.0)
	for index in 2:
		body_of(pair[index]).free()
		pair[index] = scenario.add_agent(preset("villager"), beds[1 - index].position)
		pair[index].id = "agent%d" % index
	Wits.load_state(saved)
	assert_eq([Wits.hour] + beds.map(func(bed): return bed.get_keeper()), [7.0] + pair.map(body_of))
	Wits.hour = 2
	assert_true(await until(are_asleep, 30.0))
	assert_near(body_of(pair[0]).position, beds[0].position, 0.05)


func test_a_senseless_hour_is_one_error():
	expect_error("hour cannot be")
	Wits.hour = NAN
	assert_eq(Wits.hour, -1.0)
