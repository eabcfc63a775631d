extends "res://scenes/save/patch_case.gd"
## Saves of a machine that is two seconds into its state `quest`, after an `intro` that counts in `a`.

const WON := {to = "won", event = "won"}
const LATE := {to = "late", after = 10}
const NEVER := {to = "won", after = 600}


func intro() -> Dictionary:
	return T.state("intro", [{to = "quest", after = 1}], {on_enter = [T.count("a")]})


func quest(ways_out: Array, more := {}) -> Dictionary:
	return T.state("quest", ways_out, more.merged({on_enter = [T.count("b")], children = [T.wait("INF", "waiting")]}))


func machine(ways_out: Array, more := {}) -> Dictionary:
	return T.task("machine", [intro(), quest(ways_out), T.state("won"), T.state("late")], more)


func assert_nothing_ran_again(brain: AIBrain) -> void:
	assert_eq(counts(brain), [1.0, 1.0, 0.0])


func test_a_timeout_that_is_added_restarts_nothing_and_counts_from_the_start_of_the_state():
	var brain := patched(machine([WON]), machine([WON, LATE]))
	assert_eq(brain.get_state(), &"waiting")
	assert_enters_after(brain, &"late", 8.0)
	assert_nothing_ran_again(brain)


func test_a_timer_stays_with_its_transition_when_others_are_added_removed_or_moved():
	var lists := [[LATE], [NEVER, LATE], [LATE, NEVER], [WON, NEVER, LATE]]
	for before in lists:
		for after in lists:
			var brain := patched(machine(before), machine(after))
			assert_enters_after(brain, &"late", 8.0, [before, after])
			assert_nothing_ran_again(brain)


func test_a_timer_that_was_rolled_stays_with_its_transition():
	var rolled := {to = "late", after = "10 if c == 0 else 100"}
	var brain := patched(machine([rolled, NEVER]), machine([NEVER, WON, rolled]))
	brain.set_value(&"c", 1)
	assert_enters_after(brain, &"late", 8.0)


func test_the_timer_of_a_removed_transition_fires_no_other():
	var brain := patched(machine([LATE]), machine([NEVER]))
	think(brain, 20.0)
	assert_eq(brain.get_state(), &"waiting")
	assert_nothing_ran_again(brain)


func test_the_machines_own_transitions_may_change_too():
	var brain := patched(machine([], {transitions = [LATE]}), machine([], {transitions = [NEVER, WON, LATE]}))
	assert_enters_after(brain, &"late", 8.0)
	assert_nothing_ran_again(brain)


func test_a_timeout_may_become_an_expression():
	var brain := patched(machine([LATE]), machine([{to = "late", after = "b * 10"}]))
	assert_enters_after(brain, &"late", 8.0)
	assert_nothing_ran_again(brain)


func test_states_may_be_added_and_moved_and_gain_actions():
	var more := {on_enter = [T.count("c"), T.count("b")], on_exit = [T.count("c")]}
	var states := [intro(), T.state("late"), T.state("new"), T.state("won"), quest([LATE], more)]
	var brain := patched(machine([LATE]), T.task("machine", states))
	assert_enters_after(brain, &"late", 8.0)
	assert_eq(counts(brain), [1.0, 1.0, 1.0])


func test_a_state_with_a_uid_goes_on_under_a_new_name():
	var before := T.task("machine", [intro(), quest([LATE], {uid = "main"}), T.state("late")])
	var start := intro().merged({transitions = [{to = "errand", after = 1}]}, true)
	var renamed := quest([LATE], {uid = "main"}).merged({name = "errand"}, true)
	var brain := patched(before, T.task("machine", [start, T.state("late"), renamed]))
	assert_true(brain.is_in_state(&"errand"))
	assert_enters_after(brain, &"late", 8.0)
	assert_nothing_ran_again(brain)


func test_a_state_whose_child_is_gone_stays_and_keeps_its_timer():
	expect_warning("npc", "waiting")
	var changed := quest([LATE], {children = [{kind = "wait_event", name = "listening", event = "news"}]})
	var brain := patched(machine([LATE]), T.task("machine", [intro(), changed, T.state("won"), T.state("late")]))
	think(brain, 1.0)
	assert_eq(brain.get_state(), &"listening")
	assert_enters_after(brain, &"late", 7.0)
	assert_nothing_ran_again(brain)


func test_a_state_that_is_gone_restarts_only_its_own_machine():
	expect_warning("npc", "quest")
	var after := T.task("machine", [T.state("won"), T.state("late")])
	var brain := patched(T.sequence([T.count("c"), machine([])]), T.sequence([T.count("c"), after]))
	think(brain, 0.2)
	assert_eq([brain.get_state(), counts(brain)], [&"won", [1.0, 1.0, 1.0]])


func test_history_follows_its_state_when_states_move():
	var paused := func(inner): return T.selector([inner.merged({condition = "c == 0"}), T.wait(0.1, "away")])
	var old := thinker(T.tree(paused.call(machine([], {history = true})), COUNTS))
	think(old, 3.0)
	old.set_value(&"c", 1)
	think(old, 1.0)
	var save := save_and_quit([old])
	var moved := T.task("machine", [intro(), T.state("late"), T.state("won"), quest([])], {history = true})
	var brain := thinker(T.tree(paused.call(moved), COUNTS))
	assert_eq(Wits.load_state(save), OK)
	brain.set_value(&"c", 0)
	think(brain, 0.5)
	assert_eq([brain.get_state(), brain.get_value(&"a")], [&"waiting", 1.0])
