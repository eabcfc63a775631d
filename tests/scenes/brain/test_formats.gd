extends "res://scenes/brain/brain_case.gd"

const SAVED := "user://formats.tres"


func through_a_file(tree):
	assert_eq(ResourceSaver.save(tree, SAVED), OK)
	return load(SAVED)


func task(kind, params := {}, children: Array[WitsTask] = []) -> WitsTask:
	var made := WitsTask.new()
	made.kind = kind
	made.params = params
	made.children = children
	return made


func tree_with(root: WitsTask) -> BehaviorTreeResource:
	var tree := BehaviorTreeResource.new()
	tree.root = root
	return tree


func test_the_samples_of_version_1_load_alike_and_run():
	var text := FileAccess.get_file_as_string("res://samples/tree_1.json")
	for tree in [BehaviorTreeResource.from_json(text), load("res://samples/tree_1.tres")]:
		assert_eq(JSON.parse_string(tree.to_json()), JSON.parse_string(text))
		var brain := spawn(tree, false)
		brain.think(0.1)
		assert_eq(brain.get_state(), &"idle")
		brain.set_value(&"health", 10)
		assert_eq(step(brain), "+flee")


func test_a_file_carries_its_version_and_a_newer_one_is_refused_but_kept():
	through_a_file(tree_with(task("wait")))
	var text := FileAccess.get_file_as_string(SAVED)
	assert_true(text.contains("_format_version = 1"))
	FileAccess.open(SAVED, FileAccess.WRITE).store_string(text.replace("_format_version = 1", "_format_version = 2"))
	expect_error("it has format version 2")
	var newer = load(SAVED)
	await frames(2)
	assert_eq([newer.root.kind, newer._format_version], ["wait", 2])


func test_what_is_unknown_is_an_error_and_survives_both_formats():
	expect_error("there is no task kind `dance`")
	var root := {"kind": "dance", "steps": [1, 2.5, {"vector": [1, 2, 3]}], "children": [{"kind": "wait", "secs": 3}]}
	var tree := tree_of(root, {"far": {"number": "inf"}}, {"author": "é"})
	expect_error("formats.tres: this tree will not run")
	var again = through_a_file(tree)
	assert_eq(JSON.parse_string(again.to_json()), JSON.parse_string(tree.to_json()))
	assert_eq(again.root.params.steps, [1, 2.5, Vector3(1, 2, 3)])
	assert_eq([again.blackboard.far, JSON.parse_string(again.to_json()).author], [INF, "é"])
	spawn(again, false).think(0.1)
	assert_eq(again.validate().size(), 3)


func test_engine_values_and_resources_with_no_file_survive_json():
	var curve := Curve.new()
	curve.add_point(Vector2(0.5, 0.25))
	var list := [Color.RED, Vector2i(1, 2), ^"a/b", curve, load(PROBE), {1: 2}]
	var tree := tree_with(task("subtree", {"tree": tree_with(task("set", {"key": "list", "value": list}))}))
	tree.root.params.tree.blackboard = {"list": []}
	var again: Array = BehaviorTreeResource.from_json(tree.to_json()).root.params.tree.root.params.value
	assert_eq(again[3].get_point_position(0), Vector2(0.5, 0.25))
	again[3] = curve
	assert_eq(again, list)


func test_a_custom_task_is_written_as_its_script_and_exports():
	var tree := tree_with(load(PROBE).new())
	tree.root.ticks = 4
	assert_eq(
		JSON.parse_string(tree.to_json()).root,
		{"kind": "script", "path": PROBE, "exports": {"ticks": 4.0, "notes": []}}
	)
	assert_eq(through_a_file(tree).root.ticks, 4)


func test_text_that_is_no_tree_gives_null_and_one_error():
	var cases := {'{\n  "wits": 1,,\n}': "line 2 column 13", "[]": "this is an array", "": "line 1 column 1"}
	for text in cases:
		expect_error(cases[text])
		assert_eq(BehaviorTreeResource.from_json(text), null)


func test_an_untrusted_tree_cannot_reach_code_or_files():
	var hidden := {"kind": "subtree", "tree": {"wits": 1, "root": probe("a")}}
	var smuggled := {"kind": "set", "key": "k", "value": [{"resource": {"class": "GDScript", "properties": {}}}]}
	for root in [probe("a"), hidden, smuggled, {"kind": "subtree", "tree": "res://samples/tree_1.tres"}]:
		expect_error("which an untrusted tree may not")
		assert_eq(BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "root": root}), false), null)
	assert_ne(BehaviorTreeResource.from_json('{"wits": 1, "root": {"kind": "wait"}}', false), null)


func test_a_task_that_contains_itself_is_one_error_that_names_the_cycle():
	var tree := tree_with(task("sequence", {}, [task("selector")]))
	tree.root.children[0].children.append(tree.root)
	assert_eq(tree.validate().size(), 1)
	expect_error("sequence contains selector contains sequence")
	spawn(tree, false).think(0.1)
	spawn(tree, false).think(0.1)
	tree.root.children.clear()


func test_a_tree_that_contains_itself_is_one_error_and_cannot_be_written():
	var tree := tree_with(task("subtree"))
	tree.resource_name = "loop"
	tree.root.params.tree = tree
	assert_eq(tree.validate().map(func(finding): return finding.message.contains("loop contains loop")), [true])
	expect_error("this is a cycle")
	assert_eq(tree.to_json(), "")
	tree.root.params.clear()


func test_a_task_that_is_shared_into_a_huge_tree_is_refused_quickly():
	var root := task("wait")
	for level in 60:
		root = task("sequence", {}, [root, root])
	assert_true(tree_with(root).validate()[0].message.contains("more than 10000 tasks"))


func test_an_edit_reaches_new_and_restarted_brains_only():
	var tree := tree_of({"kind": "set", "key": "n", "value": 1}, {"n": 0})
	var brains := [spawn(tree, false), spawn(tree, false)]
	tree.root.params.value = 2
	brains[1].restart()
	brains.append(spawn(tree, false))
	for brain in brains:
		brain.think(0.1)
	assert_eq(brains.map(func(brain): return brain.get_value(&"n")), [1.0, 2.0, 2.0])


func test_the_inspector_has_a_typed_field_for_each_parameter():
	var wait := task("wait")
	var field = wait.get_property_list().filter(func(it): return it.name == "params/seconds")[0]
	assert_eq([field.type, wait.get("params/seconds")], [TYPE_FLOAT, 1.0])
	wait.set("params/seconds", 2.0)
	assert_eq(wait.params, {"seconds": 2.0})
	wait.set("params/seconds", wait.property_get_revert("params/seconds"))
	assert_eq(wait.params, {})


func test_properties_take_untyped_arrays_and_typed_dictionaries_as_the_engines_own_do():
	var numbers: Dictionary[String, float] = {"seconds": 2.0}
	var names: Dictionary[String, String] = {"seconds": "hit_points"}
	var tree = tree_with(task("sequence"))
	tree.root.children = [task("wait")]
	tree.root.children[0].params = numbers
	tree.blackboard = numbers
	var brain := spawn(tree, false)
	brain.bindings = names
	assert_eq([tree.validate(), tree.root.children[0].params.seconds, brain.get_value(&"seconds")], [[], 2.0, 100.0])
	var query = WitsQuery.new()
	query.tests = [WitsQueryTest.new()]
	var layer := WitsInfluenceLayer.new()
	layer.sum = numbers
	assert_eq([query.tests.size(), layer.sum.size()], [1, 1])
	layer.free()
	expect_error("this is no state that Wits saved")
	assert_ne(brain.load_state(numbers), OK)
