@tool
extends "file_case.gd"
## Custom tasks in the tree editor, and the Scene dock's warnings.

const TIMEOUT_SECONDS := 300
const TICK := "func _tick(_d):\n\treturn 1\n"


func script_task(source: String) -> WitsTask:
	var path := scratch_path("task.gd")
	write(path, source)
	var task := WitsTask.new()
	task.set_script(load(path))
	return task


func open_with(task: WitsTask) -> BehaviorTreeResource:
	var tree := tree_of({kind = "sequence", children = [WAIT]})
	tree.root.children += [task] as Array[WitsTask]
	return await open_copy(tree)


func test_a_tool_task_describes_itself_and_its_doc_comments_are_its_help():
	var source := "@tool\nextends WitsTask\n## Mends [b]wounds.\n\n## Health to add.\n@export var amount := 1\n"
	await open_with(script_task(source + TICK + 'func _describe_task():\n\treturn "Heal by %d" % amount\n'))
	assert_eq(screen.tasks.get_row("/1").get_text(1), "Heal by 1")
	await click_row(screen.tasks, screen.tasks.get_row("/1"))
	inspector_row("amount").emit_changed(&"amount", 4)
	await settle()
	assert_eq(screen.tasks.get_row("/1").get_text(1), "Heal by 4")
	await press(KEY_F1)
	for words in ["Mends [b]wounds.", "amount", "Health to add."]:
		assert_true(words in dialog().page.get_parsed_text(), words)
	await press(KEY_ESCAPE)


func test_only_a_task_that_ticks_children_takes_them():
	var tree := await open_with(script_task("extends WitsTask\n" + TICK))
	await pick("/1")
	await add_from_palette("check")
	assert_eq([tree.root.children.size(), tree.root.children[1].children.size()], [3, 0])
	tree = await open_with(script_task("extends WitsTask\nfunc _tick(_d):\n\treturn tick_child(0)\n"))
	await pick("/1")
	await add_from_palette("wait")
	await add_from_palette("wait")
	assert_eq([tree.root.children.size(), tree.root.children[1].children.size(), tree.validate()], [2, 2, []])


func test_a_node_path_is_picked_from_the_body():
	var source := 'extends WitsTask\n@export_node_path("Marker3D") var spot: NodePath\n' + TICK
	var tree := await open_with(script_task(source))
	var level := Node3D.new()
	for title in ["Guard", "Guard/Hand", "Guard/Hand/Muzzle", "Well"]:
		var node := Marker3D.new() if title in ["Guard/Hand/Muzzle", "Well"] else Node3D.new()
		node.name = title.get_file()
		(level.get_node(title.get_base_dir()) if "/" in title else level).add_child(node)
	level.get_node("Guard").add_child(brain_with({behavior = tree}))
	await open_scene(level)
	EditorInterface.edit_resource(tree)
	await pick("/1")
	await click(field("spot").pick_button)
	var groups: Array = dialog().list.get_root().get_children()
	assert_eq(
		groups.map(func(group): return group.get_children().map(func(row): return row.get_text(0))),
		[["Hand/Muzzle"], ["../Well"]]
	)
	await screenshot("node_picker")
	await press(KEY_ENTER)
	assert_eq(tree.root.children[1].spot, ^"Hand/Muzzle")
	await press(COMMAND | KEY_Z)
	assert_eq([tree.root.children[1].spot, field("spot").line.text], [^"", ""])
	await click(field("spot").pick_button)
	await type("well")
	await press(KEY_ENTER)
	assert_eq([tree.root.children[1].spot, field("spot").line.text], [^"../Well", "../Well"])


func test_a_syntax_error_is_called_that_until_it_is_mended():
	var good := "extends WitsTask\n@export var amount := 1\n" + TICK
	var task := script_task(good)
	task.amount = 5
	var tree := await open_with(task)
	var script: Script = task.get_script()
	for source in [good + "\tif (\n", good]:
		if source != good:
			expect_error("Parse Error")
		EditorInterface.set_main_screen_editor("Script")
		write(script.resource_path, source)
		script.source_code = source
		script.reload(true)
		EditorInterface.set_main_screen_editor("Wits")
		await settle()
		var messages := tree.validate().map(func(finding): return "syntax error" in finding.message)
		assert_eq(messages, [] if source == good else [true])
		assert_eq("syntax error" in screen.tasks.get_row("/1").get_text(1), source != good)
	assert_eq(tree.root.children[1].amount, 5)


func test_a_brains_warnings_clear_after_a_bake_and_after_an_edit_of_its_tree():
	var tree := await open_json({kind = "move_to", to = "Vector3(1, 0, 1)"})
	var level := NavigationRegion3D.new()
	level.navigation_mesh = NavigationMesh.new()
	level.add_child(CSGBox3D.new(), true)
	level.get_child(0).size = Vector3(12, 1, 12)
	level.add_child(Node3D.new(), true)
	level.get_child(1).add_child(NavigationAgent3D.new(), true)
	level.get_child(1).add_child(brain_with({"behavior": tree, "blackboard/speed": 2.0}))
	level = await open_scene(level)
	assert_true(await until(dock_warns.bind("no baked navigation mesh")))
	await seconds(1.0)
	level.bake_navigation_mesh(true)
	assert_true(await until(func(): return not dock_warns("no baked navigation mesh")))

	assert_true(dock_warns("speed"))
	EditorInterface.edit_resource(tree)
	await click(screen.blackboard.add_button)
	await choose(screen.blackboard.add_button.get_popup(), ["Number"])
	await settle()
	await type("speed")
	await press(KEY_ENTER)
	assert_true(await until(func(): return not dock_warns("speed")))
