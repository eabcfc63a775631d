extends "res://scenes/save/save_case.gd"

const COUNTER := {kind = "script", name = "count", path = "res://scenes/save/counter.gd"}
const WAIT := {kind = "wait", name = "waiting", seconds = 4}
const AFTER := {kind = "wait", name = "after", seconds = 100}
const NEEDS_EDITOR := ["test_a_wait_saved_after_1_5_of_its_4_seconds_ends_2_5_seconds_later_in_a_new_process"]


func sequence(children: Array, blackboard := {}) -> BehaviorTreeResource:
	return tree_of({kind = "sequence", children = children}, blackboard)


func test_a_wait_saved_after_1_5_of_its_4_seconds_ends_2_5_seconds_later_in_a_new_process():
	var brain := spawn(sequence([WAIT, AFTER]))
	await frames(1 + 90)
	var job := {tree = brain.behavior.to_json(), state = brain.save_state()}
	assert_near(elsewhere("finish_waiting", job), 2.5)


func test_loading_enters_no_task_and_emits_no_signal():
	var tree := sequence([{kind = "set", key = "count", value = 2}, COUNTER], {count = 0, counted = 0})
	var first := spawn(tree, false)
	assert_eq(step(first), "+count")
	var second := spawn(tree, false)
	second.state_changed.connect(func(_from, to): diary.append(to))
	second.value_changed.connect(func(key, _value): diary.append(key))
	assert_eq(second.load_state(through_json(first.save_state())), OK)
	assert_eq([second.get_state(), second.get_value(&"count"), news()], [&"count", 2.0, ""])
	assert_eq(second.random_float(), first.random_float())
	second.restart()
	assert_eq(news(), "!count")


func test_values_come_back_exactly():
	var values := {
		number = 0.1 + 0.2,
		endless = -INF,
		text = '#1 "é" \v\u0001\n\\',
		vector = Vector3(1.0 / 3.0, 1e-30, 7.038531e-26),
		list = [9007199254740993, 1.0, Color.AQUA, {b = Vector2(1, 2), a = null}, {1: 2}, load(PROBE)],
		node = self,
	}
	var tree := tree_of(WAIT)
	tree.blackboard = {number = 0, endless = 0, text = "", vector = Vector3.ZERO, list = [], node = null}
	var brains := [spawn(tree), spawn(tree)]
	for key in values:
		brains[0].set_value(key, values[key])
	name = "Case"
	assert_eq(brains[1].load_state(through_json(brains[0].save_state())), OK)
	for key in values:
		assert_eq(brains[1].get_value(key), values[key], key)


func test_a_value_that_cannot_be_saved_is_named():
	var brain := spawn(tree_of(WAIT, {list = []}))
	brain.set_value(&"list", [RefCounted.new(), 3])
	expect_warning("saved as null: RefCounted")
	assert_eq(brain.load_state(brain.save_state()), OK)
	assert_eq(brain.get_value(&"list"), [null, 3])


func test_a_custom_task_keeps_its_variables_through_its_hooks():
	var tree := tree_of(COUNTER, {counted = 0})
	var brains := [spawn(tree, false), spawn(tree, false)]
	brains[0].get_parent().set_meta(&"keep", brains[0].get_parent())
	for think in 3:
		brains[0].think(0.1)
	var state = through_json(brains[0].save_state())
	for brain in brains:
		brains[0].think(0.1)
		assert_eq(brain.load_state(state), OK)
		brain.think(0.1)
		assert_eq([brain.get_value(&"counted"), brain.get_parent().get_meta(&"loaded")], [4.0, brain.get_parent()])


func test_a_task_that_had_not_run_at_the_save_starts_afresh():
	var brain := spawn(tree_of(COUNTER, {counted = 0}), false)
	var state := brain.save_state()
	brain.think(0.1)
	brain.think(0.1)
	brain.load_state(state)
	brain.think(0.1)
	assert_eq(brain.get_value(&"counted"), 1.0)


func test_a_save_hook_may_free_its_own_agent():
	var brain := spawn(tree_of(COUNTER, {counted = 0}), false)
	brain.id = &"doomed"
	brain.think(0.1)
	var body := brain.get_parent()
	body.set_meta(&"on_save", func(): body.remove_child(brain))
	var state := Wits.save_state()
	brain.free()
	assert_eq([news(), state.wits_save], ["+count !count", 2])


func test_a_signal_that_was_awaited_is_still_awaited():
	var tree := sequence([{"kind": "wait_signal", "signal": "renamed"}, AFTER])
	var brains := [spawn(tree, false), spawn(tree, false)]
	brains[0].think(0.1)
	brains[1].load_state(brains[0].save_state())
	brains[1].get_parent().name = "Other"
	brains[0].load_state(brains[1].save_state())
	brains[0].think(0.1)
	assert_eq(brains[0].get_state(), &"after")


func test_a_task_cannot_save_or_load_but_a_signal_can():
	var brain := spawn(sequence([probe("runs")]), false)
	var results := []
	brain.state_changed.connect(func(_from, _to): results.append(brain.load_state(brain.save_state())))
	var state := brain.save_state()
	brain.get_parent().on_tick.runs = func(_task): results.append_array([brain.save_state(), Wits.load_state(state)])
	expect_error("from inside a task")
	expect_error("from inside a task")
	brain.think(0.1)
	assert_eq(results, [{}, ERR_BUSY, OK])


func test_after_an_edit_a_running_task_that_still_fits_goes_on():
	var old := spawn(sequence([WAIT, AFTER], {gone = 0, kept = 0, tuned = 1}), false)
	old.set_value(&"gone", 1)
	old.set_value(&"kept", 2)
	old.think(0.0)
	old.think(3.0)
	var brain := spawn(sequence([probe("new"), WAIT, AFTER], {added = 5, kept = 0, tuned = 7}), false)
	assert_eq(brain.load_state(old.save_state()), OK)
	assert_eq([&"added", &"kept", &"tuned"].map(brain.get_value), [5.0, 2.0, 7.0])
	assert_eq([step(brain, 0.9), brain.get_state()], ["", &"waiting"])
	assert_eq([step(brain, 0.1), brain.get_state()], ["", &"after"])


func test_after_an_edit_what_no_longer_fits_restarts_and_gives_up_its_orders():
	var walk := {kind = "move_to", name = "walk", to = "goal"}
	var old := spawn(sequence([walk, AFTER], {goal = {vector = [50, 0, 0]}}))
	await frames(20)
	assert_true(old.is_travelling())
	var brain := spawn(sequence([probe("new"), AFTER]), false)
	expect_warning("`sequence/walk` was running")
	assert_eq(brain.load_state(old.save_state()), OK)
	assert_eq([step(brain), brain.is_travelling()], ["+new", false])


func test_state_that_is_damaged_or_foreign_is_refused_and_changes_nothing():
	var brain := spawn(sequence([WAIT], {count = 0}), false)
	brain.id = &"one"
	var good := brain.save_state()
	brain.set_value(&"count", 1)
	brain.think(0.5)
	var before := brain.save_state()
	var tampered := good.duplicate(true)
	tampered.state = good.state.replace("waiting", "waitinG")
	var endless := good.duplicate()
	endless.state = endless
	var stranger := spawn(tree_of(probe("other")), false)
	stranger.id = &"two"
	var cases := [
		[{}, "no state that Wits saved"],
		[endless, "no state that Wits saved"],
		[endless.merged({wits_save = 1}, true), "no state that Wits saved"],
		[tampered, "checksum"],
		[good.merged({wits_save = 3}, true), "Update the addon"],
		[Wits.save_state(), "Give it to Wits"],
		[stranger.save_state(), "of another tree"],
	]
	for case in cases:
		expect_error(case[1])
		assert_ne(brain.load_state(case[0]), OK, case[1])
		assert_eq(brain.save_state(), before, case[1])
	endless.clear()
	expect_error("Give it to that AIBrain")
	assert_eq(Wits.load_state(good), ERR_INVALID_DATA)
