extends "res://scenes/brain/brain_case.gd"


func test_agents_that_share_a_tree_each_have_their_own_deep_copy():
	var tree := BehaviorTreeResource.new()
	tree.root = load(PROBE).new()
	tree.root.name = "a"
	tree.root.notes.append(0)
	var brains := [spawn(tree, false), spawn(tree, false)]
	for brain in [brains[0], brains[0], brains[1]]:
		brain.think(0.25)
	var copies := brains.map(func(brain): return brain.get_parent().get_meta("a"))
	assert_eq([copies[0].notes, copies[1].notes, tree.root.notes], [[0, 1, 2], [0, 1], [0]])
	assert_eq(copies[0].deltas, [0.0, 0.25])
	assert_eq([copies[1].brain, copies[1].body, tree.root.brain], [brains[1], brains[1].get_parent(), null])


func test_a_copy_lasts_until_the_brain_restarts():
	var brain := spawn(tree_of(probe("a", {"exports": {"ticks": 0, "notes": [7]}})), false)
	assert_eq([step(brain), step(brain)], ["+a -a", "+a -a"])
	assert_eq(brain.get_parent().get_meta("a").notes, [7, 1, 2])
	brain.restart()
	brain.think(0.1)
	assert_eq(brain.get_parent().get_meta("a").notes, [7, 1])


func test_a_check_alone_is_a_condition_that_interrupts():
	var tree := tree_of(
		{"kind": "selector", "reactive": true, "children": [{"kind": "sequence", "children": [probe("a")]}, probe("b")]}
	)
	tree.root.children[0].children.push_front(scripted("func _check() -> bool:\n\treturn body.hit_points < 50").root)
	var brain := spawn(tree, false)
	assert_eq([step(brain), step(brain)], ["+b", ""])
	brain.get_parent().hit_points = 10
	assert_eq(step(brain), "!b +a")


func test_a_tick_that_returns_no_status_fails_and_is_reported_once():
	var tree := tree_of({"kind": "selector", "children": [probe("b", {"exports": {"ticks": 0}})]})
	tree.root.children.push_front(scripted("func _tick(_delta):\n\tpass").root)
	expect_error("returned <null>, so the task fails. Return SUCCESS, FAILURE or RUNNING")
	for brain in [spawn(tree, false), spawn(tree, false)]:
		assert_eq([step(brain), step(brain)], ["+b -b", "+b -b"])


func test_a_custom_task_in_a_subtree_uses_that_trees_keys():
	var inner := scripted(
		"func _enter():\n\tbrain.set_value('health', brain.get_value('health') + brain.get_value('dose'))"
	)
	inner.blackboard = {"health": 1}
	var uses := [
		{"kind": "subtree", "map": {"health": "hp"}, "tree": {"wits": 1}}, {"kind": "subtree", "tree": {"wits": 1}}
	]
	expect_error("the tree has no root")
	var tree := tree_of({"kind": "sequence", "children": uses}, {"hp": 10, "health": 50, "dose": 5})
	for use in tree.root.children:
		use.params.tree = inner
	var brain := spawn(tree, false)
	brain.think(0.1)
	assert_eq([brain.get_value(&"hp"), brain.get_value(&"health")], [15.0, 50.0])


func test_a_tick_with_no_underscore_raises_a_warning():
	assert_eq(scripted("func _enter():\n\tpass\nfunc tick(_delta):\n\tpass").validate()[0].code, "no_override")


func test_a_tick_may_be_typed():
	var brain := spawn(scripted("func _tick(_delta: float) -> int:\n\treturn RUNNING"), false)
	brain.think(0.1)
	assert_eq(brain.get_state(), &"custom")


func test_global_randomness_and_the_wall_clock_raise_warnings_that_can_be_silenced():
	var tree := scripted("func _enter():\n\tprint(randf(), Time.get_ticks_msec())")
	assert_eq(tree.validate().map(func(finding): return finding.code), ["global_random", "wall_clock"])
	tree.root.params = {"ignore_warnings": ["wall_clock"]}
	assert_eq(tree.validate().size(), 1)
	assert_eq(scripted("func _enter():\n\tprint(brain.random_float()) # not randf()").validate(), [])


func test_a_wrong_script_or_export_is_an_error_of_the_tree():
	var cases := {
		"there is no file res://nowhere.gd": {"kind": "script", "path": "res://nowhere.gd"},
		"is no custom task": {"kind": "script", "path": "res://runner/case.gd"},
		"exports no `tiks`. Did you mean `ticks`?": probe("a", {"exports": {"tiks": 1}}),
		"the export `ticks` cannot hold a string": probe("a", {"exports": {"ticks": "many"}}),
	}
	for message in cases:
		expect_error(message)
		assert_eq(step(spawn(tree_of(cases[message]), false)), "")
