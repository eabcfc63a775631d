extends "res://scenes/brain/brain_case.gd"
## Custom tasks with children, and those that tick on every frame.

const BACKWARDS := """
var at := 0
func _enter(): at = children.size() - 1
func _tick(_delta):
	while at >= 0:
		var status := tick_child(at)
		if status != SUCCESS: return status
		at -= 1
	return SUCCESS
"""


func parent(source: String, children: Array, blackboard := {}) -> BehaviorTreeResource:
	var tree := scripted(source)
	tree.blackboard = blackboard
	tree.root.children = tree_of({"kind": "sequence", "children": children}, blackboard).root.children
	return tree


func brief(label, ticks := 0):
	return probe(label, {"exports": {"ticks": ticks}})


func test_a_script_runs_its_enabled_children_as_it_likes():
	var tree := parent(BACKWARDS, [brief("a"), probe("off", {"enabled": false}), brief("b", 1), brief("c")])
	for form in [tree, BehaviorTreeResource.from_json(tree.to_json())]:
		var brain := spawn(form, false)
		assert_eq([step(brain), brain.get_state(), step(brain)], ["+c -c +b", &"b", "-b +a -a"])


func test_scripts_nest_and_a_childs_timer_wakes_the_brain():
	var tree := parent(BACKWARDS, [brief("a")])
	tree.root.children.append(parent(BACKWARDS, [brief("b"), {"kind": "wait", "seconds": 0.2}]).root)
	spawn(tree).think_rate = 0.1
	await seconds(0.3)
	assert_eq(news(), "+b -b +a -a")


func test_each_child_that_was_entered_exits_once_and_before_its_parent():
	var exit := "\nfunc _exit(_aborted):\n\tabort_child(0)\n\tbody.diary.append('parent')"
	var both := "func _tick(_d):\n\ttick_child(0)\n\ttick_child(1)\n\t%s\n\treturn %s"
	assert_eq(
		step(spawn(parent(both % ["pass", "SUCCESS"] + exit, [probe("a"), probe("b")]), false)), "+a +b !a !b parent"
	)
	var brain := spawn(parent(both % ["abort_child(1)", "RUNNING"] + exit, [probe("a"), probe("b")]), false)
	assert_eq([step(brain), step(brain)], ["+a +b !b", "+b !b"])
	brain.restart()
	assert_eq(news(), "!a parent")


func test_a_child_may_restart_the_brain_under_its_scripted_parent():
	var brain := spawn(
		parent("func _tick(_d):\n\ttick_child(0)\n\treturn tick_child(1)", [probe("a"), probe("b")]), false
	)
	brain.get_parent().on_tick["a"] = func(_task): brain.restart()
	assert_eq(step(brain), "+a !a")


func test_run_can_tick_a_child_between_awaits():
	var source := "func _run():\n\tawait body.hit\n\twhile tick_child(0) == RUNNING:\n\t\tawait brain.sleep(0.0)"
	var brain := spawn(parent(source, [brief("a", 2)]))
	await frames(3)
	brain.get_parent().hit.emit()
	await frames(5)
	assert_eq(news(), "+a -a")


func test_a_script_with_only_a_check_guards_its_child():
	var brain := spawn(parent("func _check(): return body.hit_points < 50", [probe("a")]), false)
	assert_eq(step(brain), "")
	brain.get_parent().hit_points = 1
	assert_eq(step(brain), "+a")


func test_a_wrong_tick_child_fails_with_one_error():
	expect_error("tick_child(1) names no child: the task has 1")
	var brain := spawn(parent("func _tick(_d): return tick_child(1)", [probe("a")]), false)
	assert_eq([step(brain), step(brain)], ["", ""])
	expect_error("tick_child(0) works only while the task is ticked")
	assert_eq(step(spawn(parent("func _check(): return tick_child(0) == SUCCESS", [probe("a")]), false)), "")


func test_a_task_can_ask_for_every_frame():
	for every_frame in [false, true]:
		var source := "func _ticks_every_frame(): return %s\nfunc _tick(_d):\n\tbody.hit_points += 1\n\treturn RUNNING"
		var body := spawn(scripted(source % every_frame)).get_parent()
		await frames(61)
		assert_near(body.hit_points - 100, 60 if every_frame else 9, 1.5)


func test_a_condition_in_tick_is_reported_where_it_can_never_interrupt():
	var test := "func _tick(_d): return SUCCESS if body.hit_points < 9 else FAILURE"
	var action := "func _tick(_d): return RUNNING if body.hit_points < 9 else FAILURE"
	for row in [
		[test, "selector", true, "", true],
		[test, "selector", false, "", false],
		[test, "sequence", true, "", true],
		[action, "selector", true, "", true],
		[action, "selector", true, "self.time > 1", false],
		[test + "\nfunc _check(): return true", "selector", true, "", false],
	]:
		var tree := tree_of({"kind": row[1], "reactive": row[2], "children": [{"kind": "wait"}]})
		tree.root.children.push_front(scripted(row[0]).root)
		tree.root.children[0].condition = row[3]
		assert_eq(tree.validate().any(func(it): return it.get("code") == "test_in_tick"), row[4], row)


func test_a_node_path_that_leads_nowhere_from_the_body_is_a_warning():
	var tree := scripted("@export var muzzle: NodePath\nfunc _enter(): pass")
	tree.root.muzzle = ^"Muzzle"
	var brain := spawn(tree, false)
	assert_true("`muzzle` is Muzzle" in "".join(brain.get_warnings()))
	var muzzle := Node.new()
	muzzle.name = "Muzzle"
	brain.add_sibling(muzzle)
	assert_eq(brain.get_warnings(), PackedStringArray())
