extends "res://runner/case.gd"
## Each test loads its sample in every format that tests/samples/saves has.

const Sample := preload("samples/sample.gd")

const TIMEOUT_SECONDS := 600
const NEEDS_EDITOR := ["test_a_recording_shows_each_agent_with_its_states_and_tree"]


func read(title: String, folder: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(Sample.path(title, folder)))


## Loads each format's sample, compares it with what was seen at the save, and lets `go_on` play it.
func each_format(title: String, go_on: Callable) -> void:
	for note in Sample.folders():
		var sample := read(title, note)
		var scene: Sample = await Sample.build(title, get_tree().root)
		if assert_eq(scene.restore(sample), OK, note):
			assert_eq(scene.signals, [], note)
			assert_observed(scene.observe(), sample.observed, note)
			await go_on.call(scene, note)
		scene.free()
		await frames(2)


func assert_observed(seen: Dictionary, expected: Dictionary, note: String) -> void:
	for fact in expected:
		if expected[fact] is float and seen.get(fact) is float:
			assert_near(seen[fact], expected[fact], 0.01, "%s: %s" % [note, fact])
		else:
			assert_eq(seen.get(fact), expected[fact], "%s: %s" % [note, fact])


func assert_ends_its_walk(scene: Sample, id: String, goal, metre: float, note: String) -> void:
	var brain: AIBrain = scene.brains[id]
	assert_true(await until(func(): return brain.get_state() == &"done", 15.0), "%s: %s" % [note, id])
	assert_near(scene.body(id).position, goal, 0.7 * metre, note)
	assert_eq([brain.get_value(&"starts"), brain.get_value(&"ends"), scene.emitted(id, "move_failed")], [1.0, 1.0, []])


## Each leaves once it has attacked, since the others would not shoot past it.
func assert_all_attack(scene: Sample, ids: Array, note: String) -> void:
	var idle := ids.duplicate()
	var all_have_left := func():
		for id in idle.filter(func(id): return scene.emitted(id, "attacked").size() > 0):
			scene.body(id).queue_free()
			idle.erase(id)
		return idle.is_empty()
	await until(all_have_left, 40.0)
	assert_eq(idle, [], note + ": these never attacked")


func assert_changes(scene: Sample, id: String, key: String, times: Array, tolerance: float, note: String) -> void:
	var changes := scene.emitted(id, "value_changed").filter(func(entry): return entry.arguments[0] == key)
	if assert_eq(changes.size(), times.size(), "%s: changes of %s" % [note, key]):
		for index in times.size():
			assert_near(changes[index].time, times[index], tolerance, "%s: %s" % [note, key])


func test_the_format_that_this_build_writes_has_samples():
	assert_true(Sample.current_folder() in Sample.folders(), "run scenes/save/samples/write.gd")


func test_every_preset_goes_on_with_its_task():
	await each_format("presets", _presets_go_on)


func _presets_go_on(scene: Sample, note: String) -> void:
	var worker: AIBrain = scene.brains.worker
	assert_true(await until(func(): return worker.get_value(&"wood") > 0, 10.0), note)
	await assert_all_attack(scene, scene.FIGHTERS.keys(), note)
	for never in [["worker", &"fetch_axe"], ["boss", &"intro"], ["boss", &"dormant"]]:
		var states := scene.emitted(never[0], "state_changed").map(func(entry): return entry.arguments[1])
		assert_false(never[1] in states, "%s: %s again" % [note, never])
	assert_true(await until(func(): return scene.body("htn_patrol").position.distance_to(scene.ROUTE[0]) < 1.0, 20.0))
	assert_near(scene.body("villager").position, scene.get_node("workplace").position, 1.2, note)


func test_a_squad_fights_on():
	await each_format("squad", _squad_fights_on)


func _squad_fights_on(scene: Sample, note: String) -> void:
	var roles := func(): return scene.SOLDIERS.map(func(id): return scene.squad.get_role(scene.body(id)))
	var before: Array = roles.call()
	await seconds(1.0)
	assert_eq([roles.call(), scene.squad.get_tactic()], [before, &"flank"], note)
	await assert_all_attack(scene, scene.GRUNTS + scene.SOLDIERS, note)


func test_agents_on_a_link_get_across():
	await each_format("link", _link_is_crossed)


func _link_is_crossed(scene: Sample, note: String) -> void:
	await assert_ends_its_walk(scene, "crossing", scene.GOALS.crossing, 1.0, note)
	if assert_eq(scene.landings.size(), 1, note + ": the game is asked again to carry its agent"):
		assert_near(scene.landings[0], scene.link.end_position, 0.6, note)
		scene.body("carried").position = scene.landings[0]
		scene.brains.carried.finish_link()
		await assert_ends_its_walk(scene, "carried", scene.GOALS.carried, 1.0, note)


func test_a_2d_level_goes_on():
	await each_format("flat", _flat_goes_on)


func _flat_goes_on(scene: Sample, note: String) -> void:
	await assert_ends_its_walk(scene, "walker", scene.Level.pixels(scene.GOAL), scene.Level.METRE, note)
	await assert_all_attack(scene, ["chaser"], note)
	assert_eq([scene.brains.sentry.get_state(), scene.emitted("sentry", "move_failed")], [&"patrol", []], note)


func test_an_agent_on_a_grid_arrives():
	await each_format("grid", func(scene, note): await assert_ends_its_walk(scene, "walker", scene.GOAL, 1.0, note))


func test_one_brains_own_save_goes_on():
	await each_format(
		"one_brain", func(scene, note): await assert_ends_its_walk(scene, "walker", scene.GOAL, 1.0, note)
	)


func test_custom_tasks_go_on_with_their_own_data_and_are_not_entered_again():
	await each_format("custom", _digs_end)


func _digs_end(scene: Sample, note: String) -> void:
	await seconds(4.0)
	for id in scene.brains:
		assert_changes(scene, id, "shallow", [1.0], 0.35, note)
		assert_changes(scene, id, "deep", [3.0], 0.35, note)
		assert_changes(scene, id, "entries", [], 0.0, note)


func test_timers_limits_and_plans_end_when_they_should_and_nothing_runs_again():
	await each_format("timers", _timers_end)


func _timers_end(scene: Sample, note: String) -> void:
	await seconds(scene.WATCHED)
	for key in scene.CHANGES:
		assert_changes(scene, "clerk", key, scene.CHANGES[key], 0.15, note)
	assert_eq([&"sum", &"reply"].map(scene.brains.clerk.get_value), [111.0, 7.0], note)


func test_a_recording_shows_each_agent_with_its_states_and_tree():
	for format in Sample.folders():
		var sample := read("presets", format)
		var recording = load("res://addons/wits/editor/rules.gd").new_recording()
		if not assert_eq(recording.open(Sample.path("presets", format, "witsrec")), "", format):
			continue
		var end: float = recording.get_end()
		var agents: Array = recording.get_agents(end)
		assert_eq(agents.size(), sample.places.size(), format)
		for listed in agents:
			var agent: Dictionary = recording.get_agent(listed.id, end)
			var note := "%s: %s" % [format, listed.name]
			assert_eq(agent.state, sample.observed.get(listed.name + " state"), note)
			assert_eq(recording.get_states(listed.id)[-1].name, agent.state, note)
			assert_true(recording.get_tree(agent.tree).tasks.any(func(task): return task.name == agent.state), note)
