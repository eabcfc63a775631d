extends "res://scenes/planners/planners_case.gd"

const TIMEOUT_SECONDS := 400
const PLACES := {
	table = Vector3(6, 0, 0), bed = Vector3(-6, 0, 0), meeting_place = Vector3(0, 0, 6), workplace = Vector3(0, 0, -6)
}


func test_it_works_and_meets_each_need_at_its_place_as_the_day_goes_by():
	spawn("villager", PLACES)
	var places := {working = "workplace", eating = "table", chatting = "meeting_place", sleeping = "bed"}
	var check_place := func(_from, state):
		if state in places:
			assert_at(PLACES[places[state]])
	brain.state_changed.connect(check_place)
	await reaches(&"sleeping", 260)
	assert_eq(states.slice(0, 2), ["work", "working"])
	assert_true(states.has("eating") and states.has("chatting"), str(states))
	for need in [["eat", "eating"], ["chat", "chatting"]]:
		assert_between(states.count(need[0]) - states.count(need[1]), 0, 1, "it seldom turns back: %s" % [states])


func test_hunger_interrupts_work_and_the_scores_say_why():
	spawn("villager", PLACES)
	await reaches(&"working")
	brain.set_value(&"ate_at", -100.0)
	await reaches(&"eat", 0.2)
	var reason: Dictionary = brain.get_reasons().back()
	assert_eq(reason.text, "chose eat")
	assert_eq([reason.scores.eat, reason.scores.work], [1.0, 0.5])
	await reaches(&"eating")
	await reaches(&"work")


func test_with_no_places_it_strolls():
	spawn("villager", {ate_at = -1000.0})
	assert_true(await until(func(): return body.position.length() > 2.0, 30))
	assert_eq(states, ["stroll"])


func test_it_goes_back_to_work_when_the_table_is_freed_under_it():
	spawn("villager", PLACES.merged({ate_at = -100.0}))
	await reaches(&"eating")
	brain.get_value(&"table").free()
	await reaches(&"work", 0.2)
