extends "res://scenes/brain/brain_case.gd"
## A custom task's `_run`, and `call` with `wait`.

const EXIT := "\nfunc _exit(aborted): body.diary.append('!' if aborted else '-')\n"
## Each holds an object in a local variable, which leaks unless the function is ended properly.
const AWAITED := [
	"await brain.sleep(0.3)",
	"await body.hit",
	"await body.get_tree().create_timer(0.3).timeout",
	"await body.create_tween().tween_interval(0.3).finished",
	"await _helper()",
	"await (func(): await body.hit; body.diary.append('lambda')).call()",
	"var again := func(): return brain\n\tawait body.hit",
	"await body.get_tree().physics_frame\n\tawait body.hit",
]
const HELPER := "\nfunc _helper():\n\tvar held := RefCounted.new()\n\tawait body.hit\n\tbody.diary.append('helper')"


## The task runs once while the key `go` is true, and the state then says how it ended.
func once(source: String) -> BehaviorTreeResource:
	var ending := func(name): return {"kind": "wait", "name": name, "seconds": "INF"}
	var tree := tree_of(
		{"kind": "selector", "children": [{"kind": "sequence", "children": [ending.call("won")]}, ending.call("lost")]},
		{"go": true}
	)
	tree.root.children[0].children.push_front(scripted(source + EXIT).root)
	tree.root.children[0].children[0].condition = "go"
	return tree


func holding(awaited: String) -> String:
	return (
		"func _run():\n\tvar held := RefCounted.new()\n\tbody.set_meta('held', weakref(held))\n\t%s\n" % awaited
		+ "\tbody.diary.append('resumed')"
		+ HELPER
	)


func interrupt(brain: AIBrain) -> void:
	brain.set_value(&"go", false)
	brain.think(0.0)


func test_what_run_returns_is_the_result():
	var results := {"": "won", "true": "won", "0": "won", "SUCCESS": "won", "false": "lost", "FAILURE": "lost"}
	for result in results:
		for before in ["pass", "await brain.sleep(1.0)"]:
			var brain := spawn(once("func _run():\n\t%s\n\treturn %s" % [before, result]), false)
			brain.think(0.0)
			brain.think(1.0)
			assert_eq([str(brain.get_state()), news()], [results[result], "-"], "%s, %s" % [before, result])


func test_sleep_goes_by_the_brains_clock_and_wakes_it_on_time():
	var brain := spawn(once("func _run() -> void:\n\tawait brain.sleep(0.25)\n\tawait brain.sleep(0.25)"))
	brain.think_rate = 0.5
	await seconds(0.2)
	brain.active = false
	await seconds(1.0)
	brain.active = true
	await seconds(0.25)
	assert_eq(brain.get_state(), &"custom")
	await seconds(0.1)
	assert_eq(brain.get_state(), &"won")


func test_a_signal_resumes_it_at_once_with_its_arguments():
	var brain := spawn(once("func _run():\n\tfor i in 2:\n\t\tbody.diary.append(str(await body.rung))"))
	await frames(3)
	brain.get_parent().rung.emit(1, 2)
	brain.get_parent().rung.emit(3, 4)
	assert_eq(news(), "[1, 2] [3, 4]")
	await frames(2)
	assert_eq(brain.get_state(), &"won")


func test_a_brain_that_is_switched_off_resumes_only_when_it_thinks_again():
	var brain := spawn(once(holding("await body.hit")))
	await frames(3)
	brain.active = false
	brain.get_parent().hit.emit()
	await frames(3)
	assert_eq(news(), "")
	brain.active = true
	await frames(3)
	assert_eq(news(), "resumed -")


func test_it_gets_to_its_end_whatever_it_awaits():
	for awaited in AWAITED:
		var brain := spawn(once(holding(awaited)))
		await frames(4)
		brain.get_parent().hit.emit()
		assert_true(await until(func(): return brain.get_state() == &"won", 1.0), awaited)
		assert_true(news().ends_with("resumed -"), awaited)


func test_once_it_is_stopped_it_never_resumes_and_holds_nothing():
	var stops := [
		interrupt,
		func(brain): brain.behavior = null,
		func(brain): brain.free(),
	]
	for awaited in AWAITED:
		for stop in stops:
			var brain := spawn(once(holding(awaited)))
			var body := brain.get_parent()
			await frames(4)
			stop.call(brain)
			body.hit.emit()
			await seconds(0.4)
			body.hit.emit()
			assert_eq(news(), "!", awaited)
			assert_eq([body.get_meta("held").get_ref(), body.hit.get_connections()], [null, []], awaited)


func test_its_variables_outlast_an_abort_and_the_next_run_is_whole():
	var tree := scripted(
		"var runs := 0\nfunc _run():\n\truns += 1\n\tawait _helper()\n\tbody.diary.append(runs)" + HELPER
	)
	tree.blackboard = {"go": true}
	tree.root.condition = "go"
	var brain := spawn(tree, false)
	for go in [true, false, true]:
		brain.set_value(&"go", go)
		brain.think(0.1)
	brain.get_parent().hit.emit()
	assert_eq(step(brain), "helper 2")


func test_a_method_of_the_body_that_it_awaited_goes_on_after_an_abort():
	var brain := spawn(once(holding("await body.swing()")))
	await frames(3)
	brain.get_parent().hit.emit()
	brain.set_value(&"go", false)
	await seconds(0.3)
	brain.get_parent().hit.emit()
	assert_eq(news(), "wind up strike ! recover")


func test_it_may_stop_itself_from_its_run_or_from_a_handler():
	for stop in ["brain.restart()", "brain.behavior = null", "body.queue_free()"]:
		var handler := "var n := 0\nfunc _on_rung(_a, _b):\n\t%s\n\tn += 1\n" % stop
		for awaited in [
			"await body.rung\n\t%s\n\tawait body.hit" % stop, "body.rung.connect(_on_rung)\n\tawait body.hit"
		]:
			var brain := spawn(once(handler + holding(awaited)))
			await frames(3)
			brain.get_parent().rung.emit(0, 0)
			await frames(3)
			assert_eq(news(), "!", awaited)


func test_it_fails_when_what_it_awaits_is_gone():
	var sources := {
		"var node := Node.new()\n\tbody.add_child(node)\n\tawait node.renamed": func(body): body.get_child(1).free(),
		"var tween := body.create_tween()\n\ttween.tween_interval(9)\n\tawait tween.finished":
		func(_body): get_tree().get_processed_tweens()[0].kill(),
	}
	for awaited in sources:
		var brain := spawn(once(holding(awaited)))
		await frames(3)
		sources[awaited].call(brain.get_parent())
		assert_true(await until(func(): return brain.get_state() == &"lost", 1.0), awaited)


func test_a_loaded_task_starts_its_run_again_unless_that_had_returned():
	var brain := spawn(once("func _run():\n\tbody.diary.append('start')\n\tawait body.hit\n\tbody.diary.append('end')"))
	await frames(3)
	var waiting := brain.save_state()
	assert_eq(brain.load_state(waiting), OK)
	await seconds(0.2)
	brain.get_parent().hit.emit()
	var ended := brain.save_state()
	assert_eq([brain.load_state(ended), news()], [OK, "start start end"])
	await seconds(0.2)
	assert_eq([news(), brain.get_state()], ["-", &"won"])


func test_run_counts_only_with_no_tick_and_no_arguments():
	assert_eq(step(spawn(once("func _tick(_d): return SUCCESS\nfunc _run(): body.diary.append('run')"), false)), "-")
	assert_eq(step(spawn(once("func _enter(): _run(2)\nfunc _run(speed): body.diary.append(speed)"), false)), "2 -")


func test_a_run_that_cannot_work_names_the_cure():
	var cures := {
		"func _run(_delta): pass": "Write `_run()`",
		"func run(): pass": "has no `_run`",
		"func _run(): pass\nfunc _tick(_d): return SUCCESS": "has both `_tick` and `_run`",
	}
	for source in cures:
		assert_true(cures[source] in scripted(source).validate()[0].message, source)
	expect_warning("`_run` returned RUNNING, which ends the task")
	spawn(scripted("func _run(): return RUNNING"), false).think(0.1)


func test_any_script_can_sleep_on_a_brain():
	var brain := spawn(tree_of(probe("a")))
	var start := Engine.get_physics_frames()
	assert_true(await brain.sleep(0.5))
	assert_between(Engine.get_physics_frames() - start, 29, 32)


func test_call_waits_for_a_method_only_when_it_is_told_to():
	for wait in [false, true]:
		var call := {"kind": "call", "method": "swing", "args": [7], "wait": wait}.merged(
			{"store": "n"} if wait else {}
		)
		var brain := spawn(tree_of({"kind": "sequence", "children": [call, probe("next")]}, {"n": 0}), false)
		assert_eq(step(brain), "wind up" if wait else "wind up +next")
		for i in 2:
			brain.get_parent().hit.emit()
		assert_eq(step(brain), "strike recover +next" if wait else "strike recover")
		assert_eq(brain.get_value(&"n"), 7.0 if wait else 0.0)
