extends "res://scenes/save/patch_case.gd"
## Which task of a patched tree takes the state of a saved one. A patch that restarts nothing gives no warning.

const DIG := {kind = "script", path = "res://scenes/save/miner.gd"}
const FISH := {kind = "script", path = "res://scenes/save/angler.gd"}


func with_uid(task: Dictionary, uid: String) -> Dictionary:
	return task.merged({uid = uid})


func cooled(key: String, duration: float, more := {}) -> Dictionary:
	return T.task("cooldown", [T.count(key)], more.merged({seconds = duration}))


func limited(key: String, times: int) -> Dictionary:
	return T.task("run_limit", [T.count(key)], {times = times})


func idle() -> Dictionary:
	return T.wait(0.1, "idle")


func test_a_task_added_in_front_of_unnamed_ones_does_not_pay_twice():
	var steps := [T.wait(1), T.count("a"), T.wait(10), END]
	var brain := patched(T.sequence(steps), T.sequence([T.wait(0.5)] + steps))
	assert_enters_after(brain, &"end", 8.0)
	assert_eq(counts(brain), [1.0, 0.0, 0.0])


func test_a_task_removed_in_front_of_unnamed_ones_skips_no_payment():
	var steps := [T.wait(10), T.count("a"), T.wait(2), END]
	var brain := patched(T.sequence([T.wait(0.5)] + steps), T.sequence(steps))
	assert_counts_after(brain, &"a", 7.5)
	assert_enters_after(brain, &"end", 2.0)


func test_twins_are_told_apart_by_their_neighbours():
	var steps := [T.wait(2), T.count("a"), T.wait(2), T.count("b"), END]
	var brain := patched(T.sequence(steps), T.sequence([T.count("c")] + steps))
	assert_enters_after(brain, &"end", 1.0)
	assert_eq(counts(brain), [1.0, 1.0, 0.0])


func test_unnamed_branches_are_told_apart_by_their_children():
	var first := T.sequence([T.wait(5), T.count("a"), T.FOREVER])
	var second := T.sequence([T.wait(1), T.count("b"), T.wait(6), T.count("b"), T.FOREVER])
	var brain := patched(T.task("parallel", [first, second]), T.task("parallel", [second, first]))
	assert_counts_after(brain, &"a", 2.0)
	assert_counts_after(brain, &"b", 2.0)
	assert_eq(counts(brain), [1.0, 2.0, 0.0])


func test_a_tree_from_json_that_gains_a_branch_is_the_same_tree():
	var work := T.sequence([T.count("a"), T.wait(1, "walk"), T.wait(60, "work"), END])
	var flee := T.sequence([{kind = "check", condition = "a < 0"}, T.wait(1, "flee")])
	var brain := patched(T.selector([work]), T.selector([flee, work]))
	assert_eq(brain.get_state(), &"work")
	assert_enters_after(brain, &"end", 58.0)
	assert_eq(counts(brain), [1.0, 0.0, 0.0])


func test_a_cooldown_stays_with_its_task_when_another_is_added_in_front():
	var brain := patched(T.selector([cooled("a", 600), idle()]), T.selector([cooled("b", 4), cooled("a", 600), idle()]))
	think(brain, 6.0)
	assert_eq(counts(brain), [1.0, 2.0, 0.0])


func test_cooldowns_that_swap_places_keep_their_own_deadlines():
	var brain := patched(
		T.selector([cooled("a", 5), cooled("b", 9), idle()]), T.selector([cooled("b", 9), cooled("a", 5), idle()])
	)
	assert_counts_after(brain, &"a", 2.0)
	assert_counts_after(brain, &"b", 4.1)


func test_the_cooldown_of_a_removed_task_goes_to_no_other():
	var gift := cooled("a", 600, {name = "gift"})
	var brain := patched(T.selector([gift, idle()]), T.selector([cooled("b", 5, {name = "wave"}), idle()]))
	think(brain, 1.0)
	assert_eq(counts(brain), [1.0, 1.0, 0.0])


func test_run_limits_keep_their_own_counts_when_they_move():
	var never := limited("c", 2).merged({condition = "b > 1"})
	var before := T.selector([limited("a", 1), never, idle()])
	var brain := patched(before, T.selector([limited("b", 3), never, limited("a", 1), idle()]))
	think(brain, 3.0)
	assert_eq(counts(brain), [1.0, 3.0, 2.0])


func test_a_run_limit_that_is_raised_allows_only_the_difference():
	var brain := patched(T.selector([limited("a", 2), idle()]), T.selector([limited("a", 3), idle()]))
	think(brain, 3.0)
	assert_eq(counts(brain), [3.0, 0.0, 0.0])


func test_a_loop_keeps_its_count_when_its_body_gains_a_step():
	var steps := [T.wait(2), T.count("a")]
	var loop := func(body): return T.sequence([T.task("repeat", [T.sequence(body)], {times = 3}), END])
	var brain := patched(loop.call(steps), loop.call([T.count("b")] + steps))
	think(brain, 20.0)
	assert_eq(counts(brain), [3.0, 1.0, 0.0])


func test_two_scripts_that_swap_places_each_get_their_own_data():
	var brain := patched(T.task("parallel", [DIG, FISH]), T.task("parallel", [FISH, DIG]))
	brain.think(STEP)
	assert_eq([brain.get_meta(&"miner", null), brain.get_meta(&"angler", null)], ["ore", "trout"])
	assert_eq(counts(brain), [1.0, 1.0, 0.0], "neither is entered again")


func test_a_script_that_takes_anothers_place_gets_none_of_its_data():
	expect_warning("npc", "job")
	var around := func(script): return T.sequence([T.count("c"), script.merged({name = "job"})])
	var brain := patched(around.call(DIG), around.call(FISH))
	brain.think(STEP)
	assert_eq([brain.get_meta_list(), counts(brain)], [[], [1.0, 1.0, 1.0]])


func test_a_task_with_a_uid_goes_on_when_it_is_renamed_and_changed():
	var job := func(label, duration): return with_uid(T.wait(duration, label), "job")
	var before := T.sequence([T.count("a"), job.call("work", 10), END])
	var brain := patched(before, T.sequence([T.count("a"), T.wait(10, "work"), job.call("toil", 20), END]))
	assert_eq(brain.get_state(), &"toil")
	assert_enters_after(brain, &"end", 7.0)
	assert_eq(counts(brain), [1.0, 0.0, 0.0])


func test_a_running_task_with_a_uid_goes_on_under_a_new_parent():
	var job := with_uid(T.wait(10, "work"), "job")
	var wrapped := T.task("always_succeed", [T.sequence([job.merged({name = "toil"}, true), T.count("b")])])
	var brain := patched(T.sequence([T.count("a"), job, END]), T.sequence([T.count("a"), wrapped, END]))
	assert_enters_after(brain, &"end", 7.0)
	assert_eq(counts(brain), [1.0, 1.0, 0.0])


func test_a_cooldown_with_a_uid_holds_in_another_branch():
	var before := T.selector([cooled("a", 8, {uid = "gift", name = "gift"}), idle()])
	var moved := T.sequence([cooled("b", 8, {uid = "gift", name = "present"})])
	assert_counts_after(patched(before, T.selector([moved, idle()])), &"b", 5.0)


func test_twins_with_uids_follow_them_when_they_swap_places():
	var twins := [with_uid(T.wait(2), "first"), with_uid(T.wait(2), "second")]
	var brain := patched(T.sequence(twins + [END]), T.sequence([twins[1], twins[0], T.count("a"), END]), 1.0)
	assert_enters_after(brain, &"end", 1.0)


func test_tasks_that_gain_uids_go_on():
	var steps := [T.count("a"), T.wait(10), END]
	var marked := range(3).map(func(index): return with_uid(steps[index], "task%d" % index))
	var brain := patched(T.sequence(steps), T.sequence(marked, {uid = "root"}))
	assert_enters_after(brain, &"end", 7.0)
	assert_eq(counts(brain), [1.0, 0.0, 0.0])


func test_a_parameter_may_change_between_a_number_a_key_and_an_expression():
	var errand := func(duration): return T.sequence([T.count("a"), T.wait(duration), END])
	for before in [10, "a * 10", "random(10, 10)"]:
		for after in [10, "b", "b + 20"]:
			var brain := patched(errand.call(before), errand.call(after))
			assert_enters_after(brain, &"end", 7.0, [before, after])
			assert_eq(counts(brain), [1.0, 0.0, 0.0], [before, after])


func test_a_walk_goes_on_when_its_speed_changes_between_a_number_and_a_key():
	for speeds in [[2, "pace"], ["pace", 2], [2, "pace * 1"]]:
		var trees: Array = speeds.map(
			func(speed): return T.once({kind = "move_to", to = "Vector3(6, 0, 0)", speed = speed}, {pace = 2})
		)
		var brain := thinker(trees[0], "npc", {active = true})
		await seconds(1.0)
		var place: Vector3 = brain.get_parent().position
		var save := save_and_quit([brain])
		brain = thinker(trees[1], "npc", {active = true})
		brain.get_parent().position = place
		assert_eq(Wits.load_state(save), OK)
		assert_true(await until(func(): return brain.get_state() == &"done", 3.0), speeds)
		assert_eq([brain.get_value(&"starts"), brain.get_value(&"ends")], [1.0, 1.0], speeds)
		brain.get_parent().free()


func test_a_running_task_that_is_gone_is_named_and_the_steps_before_it_stay_done():
	expect_warning("npc", "haggle")
	var before := T.sequence([T.count("a"), T.wait(10, "haggle"), T.count("b"), END])
	var brain := patched(before, T.sequence([T.count("a"), T.count("b"), END]))
	think(brain, 0.2)
	assert_eq([brain.get_state(), counts(brain)], [&"end", [1.0, 1.0, 0.0]])


func test_a_running_task_that_is_gone_restarts_nothing_beside_or_above_it():
	expect_warning("npc", "haggle")
	var beside := T.sequence([T.count("b"), T.wait(8), T.count("c"), T.FOREVER])
	var around := func(task): return T.sequence([T.count("a"), T.task("parallel", [T.sequence([task, END]), beside])])
	var brain := patched(around.call(T.wait(10, "haggle")), around.call({kind = "wait_event", event = "deal"}))
	assert_counts_after(brain, &"c", 5.0)
	assert_eq(counts(brain), [1.0, 1.0, 1.0])


func test_a_plan_goes_on_when_its_planner_gains_an_action():
	var action := func(label, key): return T.task("action", [T.wait(2)], {name = label, effects = {key: key + " + 1"}})
	var actions := [action.call("pack", "a"), action.call("ride", "b")]
	var methods := {methods = [{task = "travel", steps = ["pack", "ride"]}]}
	var more := {methods = methods.methods + [{task = "travel", steps = ["walk"]}]}
	var after := T.task("htn", [action.call("walk", "c")] + actions, more)
	var brain := patched(T.sequence([T.task("htn", actions, methods), END]), T.sequence([after, END]))
	assert_enters_after(brain, &"end", 1.0)
	assert_eq(counts(brain), [1.0, 1.0, 0.0])
