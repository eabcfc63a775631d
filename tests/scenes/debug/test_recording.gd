extends "res://runner/case.gd"

const Rules := preload("res://addons/wits/editor/rules.gd")
const Village := preload("village.gd")
const FILE := "user://test_recording.witsrec"
const SAMPLE := "res://samples/recording_1.witsrec"
const DETERMINISTIC := ["test_recording_changes_nothing_that_agents_do"]


func after_each():
	Wits.stop_recording()
	DirAccess.remove_absolute(FILE)


func village() -> Village:
	var made := Village.new()
	add_child(made)
	return made


func reopened() -> RefCounted:
	var recording := Rules.new_recording()
	assert_eq(Wits.save_recording(FILE), OK)
	assert_eq(recording.open(FILE), "")
	return recording


func agent(recording: RefCounted, title: String, time: float) -> Dictionary:
	var found = recording.get_agents(time).filter(func(it): return it.name == title)
	return recording.get_agent(found[0].id, time) if found else {}


func assert_tells_of_the_village(recording: RefCounted) -> void:
	var id: int = agent(recording, "Guard", recording.get_end()).id
	var chase: Dictionary = recording.get_states(id).filter(func(it): return it.name == "chase")[0]
	assert_true("→ chase: target.visible" in chase.why, chase.why)
	assert_ne(recording.get_agent(id, chase.time - 0.01).state, "chase")
	var guard = recording.get_agent(id, chase.time + 0.3)
	assert_eq([guard.state, guard.target, guard.sees_target], ["chase", "Player", true])
	assert_near(guard.memory[0].position.distance_to(Vector2(9, -12)), 0.0, 0.01)
	assert_near(guard.cones[2], -PI / 2, 0.1)
	assert_eq(guard.cones[3], 15.0)
	assert_true(guard.route.size() > 0)
	var tasks: Array = recording.get_tree(guard.tree).tasks
	assert_eq(guard.statuses[tasks.find_custom(func(it): return it.name == "chase")], WitsTask.RUNNING)

	var scenery = recording.get_scenery(guard.space, recording.get_end())
	assert_true(scenery.outline.size() >= 16, str(scenery.outline))
	assert_eq(scenery.figures, [{name = "Player", position = Vector2(9, -12)}])
	assert_eq(
		agent(recording, "Worker", recording.get_start() + 1.0).plan,
		PackedStringArray(["fetch_axe", "chop", "deliver"])
	)
	assert_eq(agent(recording, "Villager", chase.time).choices[0].text, "chose work")
	var query: Dictionary = agent(recording, Village.ODD_NAME, recording.get_end()).query
	assert_between(query.points[query.best].position.distance_to(Vector2(8, -8)), 12.9, 14.0)
	assert_true(query.points.any(func(it): return it.dropped_by == "distance"))


func test_a_headless_run_saves_what_each_agent_did_and_why():
	Wits.start_recording()
	village()
	await seconds(4)
	assert_tells_of_the_village(reopened())
	if OS.has_environment("WITS_SAMPLE"):
		Wits.save_recording(OS.get_environment("WITS_SAMPLE"))


func test_the_sample_of_format_1_still_opens():
	var recording := Rules.new_recording()
	assert_eq(recording.open(SAMPLE), "")
	assert_tells_of_the_village(recording)


func test_the_sample_of_format_2_opens():
	var recording := Rules.new_recording()
	assert_eq(recording.open("res://samples/recording_2.witsrec"), "")
	assert_tells_of_the_village(recording)


func test_the_sample_of_format_3_has_values_and_facts():
	var recording := Rules.new_recording()
	assert_eq(recording.open("res://samples/recording_3.witsrec"), "")
	assert_tells_of_the_village(recording)
	var guard := agent(recording, "Guard", recording.get_end())
	assert_true(recording.get_states(guard.id).any(func(it): return "target.visible (true)" in it.why))
	assert_true(guard.facts.any(func(it): return it.key == "target.visible" and it.value))


func test_a_reason_has_the_values_of_properties_and_an_event_but_the_brains_own_text_has_none():
	Wits.start_recording()
	var condition := "body.process_priority > count and event.data.amount == 3"
	var first := {kind = "state", name = "a", transitions = [{to = "b", event = "hit", condition = condition}]}
	var root := {kind = "machine", children = [first, {kind = "state", name = "b"}]}
	var tree := {wits = 1, blackboard = {count = 2}, key_details = {count = {type = "int"}}, root = root}
	var brain := village().add_agent(BehaviorTreeResource.from_json(JSON.stringify(tree)), Vector3.ZERO)
	brain.get_parent().name = "Subject"
	brain.get_parent().process_priority = 7
	await seconds(0.3)
	brain.send_event(&"hit", {amount = 3})
	await seconds(0.5)
	var recording := reopened()
	var subject := agent(recording, "Subject", recording.get_end())
	assert_eq(subject.why, "a → b: event hit, body.process_priority (7) > count (2) and event.data.amount (3) == 3")
	assert_eq([subject.facts[-1].key, subject.facts[-1].value], ["body.process_priority", 7.0])
	assert_eq(subject.values, [{key = "count", value = 2.0, is_editable = true}])
	assert_eq(brain.get_reasons().back().text, "a → b: event hit, " + condition)


func test_recording_changes_nothing_that_agents_do():
	var outcomes := []
	for records in [false, true]:
		if records:
			Wits.start_recording()
		var made := village()
		await seconds(5)
		outcomes.append(made.brains.values().map(func(it): return [it.get_state(), it.get_parent().position]))
		made.free()
		await frames(5)
	assert_eq(outcomes[0], outcomes[1])


func test_noises_and_signals_are_recorded_and_a_freed_agent_stays_in_the_past():
	Wits.start_recording()
	var made := village()
	await seconds(1)
	Wits.make_noise(Vector3(1, 0, 2), 5.0)
	made.brains.Guard.bark(&"[b]halt")
	await seconds(0.3)
	made.brains.Guard.get_parent().free()
	await seconds(0.2)
	var recording := reopened()
	var guard = agent(recording, "Guard", recording.get_end() - 0.3)
	assert_true(recording.get_notes(guard.id).any(func(it): return it.text == "barked([b]halt)"))
	assert_eq(recording.get_scenery(guard.space, recording.get_end()).sounds[0].position, Vector2(1, 2))
	assert_eq(agent(recording, "Guard", recording.get_end()), {})


func test_only_the_last_seconds_are_kept_and_a_pause_takes_none_of_them():
	Wits.start_recording(2.0)
	village()
	await seconds(5)
	var end = reopened().get_end()
	get_tree().paused = true
	await seconds(3)
	assert_near(reopened().get_end(), end, 0.05)
	assert_between(end - reopened().get_start(), 2.0, 3.0)


func test_once_it_stops_no_reasons_are_worded_but_for_brains_that_ask():
	Wits.start_recording()
	var made := village()
	made.brains.Worker.record_reasons = true
	await seconds(1)
	Wits.stop_recording()
	await seconds(1)
	assert_eq(made.brains.Villager.get_reasons(), [])
	assert_ne(made.brains.Worker.get_reasons(), [])
	assert_near(reopened().get_end(), 1.0, 0.05)


func test_a_minute_of_a_thousand_agents_is_kept():
	var tree := (
		BehaviorTreeResource
		. from_json(
			"""{"wits": 1, "root": {"kind": "sequence", "children": [
		{"kind": "wait", "name": "one", "seconds": "random(1, 3)"}, {"kind": "wait", "name": "two"}]}}"""
		)
	)
	for index in 1000:
		var body := Node3D.new()
		var brain := AIBrain.new()
		brain.behavior = tree
		brain.think_rate = 1
		brain.movement = AIBrain.MOVEMENT_MANUAL
		body.add_child(brain)
		add_child(body)
	Engine.time_scale = 30
	Wits.budget_usec = 0
	Wits.start_recording()
	await frames(125)
	var recording := reopened()
	assert_true(recording.get_end() - recording.get_start() > 60.0)
	var agents = recording.get_agents(30.0)
	assert_eq(agents.size(), 1000)
	assert_true(agents.all(func(it): return recording.get_states(it.id).size() > 20))


func test_bad_input_gets_one_error():
	expect_error("seconds cannot be NaN")
	Wits.start_recording(NAN)
	Wits.start_recording()
	expect_error("user://no/such/folder.witsrec: the recording cannot be written")
	assert_ne(Wits.save_recording("user://no/such/folder.witsrec"), OK)
	assert_true("no such file" in Rules.new_recording().open("user://missing.witsrec"))
	assert_true("it is no recording" in Rules.new_recording().open("res://samples/tree_1.json"))
