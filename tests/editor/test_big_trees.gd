@tool
extends "file_case.gd"
## Searching, selecting and arranging many tasks, with the keyboard and the mouse.

const TIMEOUT_SECONDS := 300
const Parts := preload("res://addons/wits/editor/parts.gd")
const TEMPLATE := "res://addons/wits/editor/templates/WitsTask/custom_task.gd"
const SHIFT := KEY_MASK_SHIFT


func named(title: String, more := {}) -> Dictionary:
	return WAIT.merged({name = title}).merged(more, true)


func open_abcd(kind := "sequence", more := {}, blackboard := {}) -> BehaviorTreeResource:
	return await open_json({kind = kind, children = ["a", "b", "c", "d"].map(named)}.merged(more, true), blackboard)


func select_rows(addresses: Array) -> void:
	for address in addresses:
		await click_row(screen.tasks, screen.tasks.get_row(address), 0 if address == addresses[0] else COMMAND)


func use_menu(address: String, titles: Array) -> void:
	await click_row(screen.tasks, screen.tasks.get_row(address), 0, MOUSE_BUTTON_RIGHT)
	await choose(screen.menu, titles)


func shown() -> Array:
	var places: Array = screen.tabs.current.slots.map(func(place): return place.address)
	return places.filter(func(address): return screen.tasks.get_row(address).is_visible_in_tree())


## The rows' shape, to compare with `outline`.
func outline_rows(row: TreeItem) -> String:
	var inner := ", ".join(row.get_children().map(outline_rows))
	return "%s(%s)" % [row.get_text(0), inner] if inner else row.get_text(0)


func test_a_search_filters_steps_through_its_matches_and_gives_the_folds_back():
	var deep := {kind = "sequence", children = [named("x"), named("y", {comment = "When Hungry"})]}
	var children := [named("eat", {condition = "hunger > 1"}), deep, named("z")]
	await open_json({kind = "sequence", children = children}, {hunger = 0})
	screen.tasks.get_row("/1").collapsed = true
	await pick("/2")
	await press(COMMAND | KEY_F)
	await type("hung")
	assert_eq([shown(), screen.search.count.text], [["", "/0", "/1", "/1/1"], "2 matches"])
	assert_false(screen.tasks.get_row("/1").collapsed)
	await press(KEY_ENTER)
	await press(KEY_ENTER)
	assert_eq([picked(), screen.search.count.text], [["/1/1"], "2 of 2"])
	await press(KEY_F3)
	assert_eq(picked(), ["/0"])
	await click(screen.search.filter_button)
	assert_eq(shown().size(), 6)
	assert_ne(screen.tasks.get_row("/0").get_custom_bg_color(0), screen.tasks.get_row("/2").get_custom_bg_color(0))
	await click(screen.search.filter_button)
	await press(COMMAND | KEY_F)
	await type("kind:wait when")
	assert_eq(shown(), ["", "/1", "/1/1"])
	await press(KEY_ESCAPE)
	assert_eq([shown().size(), screen.search.visible, screen.tasks.has_focus()], [6, false, true])
	assert_true(screen.tasks.get_row("/1").collapsed)


func test_a_search_leads_into_a_subtree():
	var inner := stored(tree_of({kind = "sequence", children = [named("a"), named("needle")]}), "inner.tres")
	await open_json({kind = "sequence", children = [WAIT, {kind = "subtree", tree = inner.resource_path}]})
	await pick("")
	await press(COMMAND | KEY_F)
	await type("needle")
	await press(KEY_ENTER)
	assert_eq([picked(), shown()], [["/1"], ["", "/1"]])
	await press(KEY_TAB)
	await press(KEY_ENTER)
	assert_eq([screen.tabs.current.tree, shown()], [inner, ["", "/1"]])
	screen.search.close()


func test_select_all_in_a_search_takes_only_the_matches_and_no_dialog_opens():
	await open_scene(Node.new())
	var tree := await open_json({kind = "sequence", children = [named("old_a"), named("b"), named("old_c")]})
	await pick("/1")
	await press(COMMAND | KEY_A)
	assert_eq([picked(), dialog()], [["/0", "/1", "/2"], null])
	await press(COMMAND | KEY_F)
	await type("old")
	await press(KEY_TAB)
	await press(COMMAND | KEY_A)
	await press(KEY_DELETE)
	assert_eq([outline(tree.root), screen.search.count.text], ["sequence(b)", "0 matches"])
	await press(KEY_ESCAPE)


func test_a_disabled_branch_is_dimmed_raises_nothing_and_comes_back():
	var broken := {kind = "sequence", children = [named("b")]}
	var tree := await open_json({kind = "sequence", children = [named("a"), broken]})
	tree.root.children[1].children[0].condition = "nothing"
	await select_rows(["/1"])
	assert_true(screen.findings.visible)
	await press(COMMAND | KEY_K)
	assert_false(tree.root.children[1].task_enabled)
	assert_false(screen.findings.visible)
	assert_true("disabled" in screen.tasks.get_row("/1").get_text(1))
	assert_true(screen.tasks.get_row("/1/0").get_icon_modulate(0).a < 1.0)
	assert_eq(screen.tasks.get_row("/0").get_icon_modulate(0).a, 1.0)
	await press(COMMAND | KEY_Z)
	assert_eq([tree.root.children[1].task_enabled, screen.tasks.get_row("/1/0").get_icon_modulate(0).a], [true, 1.0])
	await use_menu("/1", ["Disable"])
	await use_menu("/1", ["Enable"])
	assert_true(tree.root.children[1].task_enabled)


func test_several_tasks_are_wrapped_together_or_each_by_itself():
	var tree := await open_abcd("random_selector", {weights = [1, 2, 3, 4]})
	await select_rows(["/1", "/3"])
	await use_menu("/1", ["Wrap In", "Composites", "sequence"])
	assert_eq([outline(tree.root), tree.root.params.weights], ["random_selector(a, sequence(b, d), c)", [1, 2, 3]])
	await select_rows(["/1/0", "/1/1", "/2"])
	await use_menu("/2", ["Wrap In", "Decorators", "invert"])
	assert_eq(outline(tree.root), "random_selector(a, sequence(invert(b), invert(d)), invert(c))")
	assert_eq(outline_rows(screen.tasks.get_root()), outline(tree.root))
	await press(COMMAND | KEY_Z)
	await press(COMMAND | KEY_Z)
	assert_eq([outline(tree.root), tree.root.params.weights], ["random_selector(a, b, c, d)", [1, 2, 3, 4]])


func test_several_tasks_move_up_down_in_and_out():
	var tree := await open_json(
		{kind = "sequence", children = [{kind = "selector", children = [WAIT]}] + ["a", "b", "c"].map(named)}
	)
	await select_rows(["/1", "/3"])
	var steps := {
		KEY_DOWN: "sequence(selector(wait), b, a, c)",
		KEY_UP: "sequence(selector(wait), a, c, b)",
		KEY_RIGHT: "sequence(selector(wait, a, c), b)",
		KEY_LEFT: "sequence(selector(wait), a, c, b)",
	}
	for key in steps:
		await press(COMMAND | key)
		assert_eq([outline(tree.root), outline_rows(screen.tasks.get_root())], [steps[key], steps[key]])
	var tasks: Tree = screen.tasks
	await drag(middle_of(tasks, screen.tasks.get_row("/1")), middle_of(tasks, screen.tasks.get_row("/0")))
	assert_eq(outline(tree.root), steps[KEY_RIGHT])


func test_neighbours_are_extracted_under_a_composite_like_their_own():
	var children := ["a", "b", "c", "d"].map(named.bind({condition = "rest > self.time"}))
	var tree := await open_json({kind = "selector", reactive = true, children = children}, {rest = 2, other = 1})
	tree.key_details = {"rest": {"type": "int", "description": "How long."}}
	await select_rows(["/1", "/3"])
	await click_row(screen.tasks, screen.tasks.get_row("/1"), 0, MOUSE_BUTTON_RIGHT)
	var titles := range(screen.menu.item_count).map(screen.menu.get_item_text)
	assert_true(screen.menu.is_item_disabled(titles.find("Extract to Subtree...")), "that would change their order")
	await press(KEY_ESCAPE)
	await select_rows(["/2", "/1"])
	await use_menu("/1", ["Extract to Subtree..."])
	await choose_file(scratch_path("pair.tres"))
	var inner := from_disk(tree.root.children[1].params.tree)
	assert_eq([outline(tree.root), outline(inner.root)], ["selector(a, subtree, d)", "selector(b, c)"])
	assert_eq([inner.root.params, inner.key_details], [{"reactive": true}, tree.key_details])
	assert_eq(
		[tree.root.children[1].params.map, tree.validate().filter(func(it): return it.severity == "error")],
		[{"rest": "rest"}, []]
	)


func test_tasks_are_typed_one_after_another():
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await select_rows([""])
	for kind in ["selector", "check", "log"]:
		await type(kind)
		await press(KEY_ENTER)
	assert_eq(outline(tree.root), "sequence(wait, selector(check, log))")
	await type("random_se")
	await press(KEY_DOWN)
	await press(KEY_ENTER)
	assert_eq(outline(tree.root), "sequence(wait, selector(check, log, random_selector))")
	await press(COMMAND | KEY_Z)
	assert_eq([outline(tree.root), screen.tasks.has_focus()], ["sequence(wait, selector(check, log))", true])


func test_undo_shows_the_tab_and_the_task_that_it_changes():
	var first := await open_abcd()
	await select_rows(["/2"])
	await press(KEY_DELETE)
	await open_abcd()
	await select_rows(["/0"])
	await press(COMMAND | KEY_Z)
	assert_eq([screen.tabs.current.tree, picked(), outline(first.root)], [first, ["/2"], "sequence(a, b, c, d)"])
	screen.tabs.close(screen.tabs.current)
	EditorInterface.set_main_screen_editor("2D")
	await press(COMMAND | SHIFT | KEY_Z)
	assert_eq(
		[screen.tabs.current.tree, screen.is_visible_in_tree(), outline(first.root)], [first, true, "sequence(a, b, d)"]
	)


func test_the_open_dialog_offers_the_presets():
	EditorInterface.set_main_screen_editor("Wits")
	await settle()
	await click(screen.tabs.open_button)
	await type("sniper")
	# Past the sample of that name.
	await press(KEY_DOWN)
	assert_eq(dialog().list.get_selected().get_parent().get_text(0), "Presets")
	await press(KEY_ENTER)
	assert_eq(screen.tabs.get_files(), ["res://addons/wits/presets/sniper.tres"])


func test_f1_opens_the_help_of_a_task_and_of_a_palette_entry():
	await open_json({kind = "wait", seconds = 2})
	await select_rows([""])
	await press(KEY_F1)
	for words in ["wait", "Succeeds after", "seconds", "number (s)", "default 1"]:
		assert_true(words in dialog().page.get_parsed_text(), words)
	await press(KEY_ESCAPE)
	await type("machine")
	await press(KEY_F1)
	assert_true("transitions" in dialog().page.get_parsed_text())
	await press(KEY_ESCAPE)
	screen.palette.search.clear()


func test_the_rows_follow_any_rearrangement():
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var tree := await open_abcd()
	var document = screen.tabs.current
	for step in 150:
		var tasks: Array = document.get_tasks()
		for task: WitsTask in tasks:
			task.children = []
		var placed := []
		for count in random.randi_range(1, 12):
			var task: WitsTask = (
				tasks.pop_at(random.randi() % tasks.size() if placed or step % 9 == 0 else 0)
				if tasks and random.randf() < 0.85
				else WitsTask.new()
			)
			task.name = "t%d" % task.get_instance_id()
			if placed:
				placed[random.randi() % placed.size()].children += [task] as Array[WitsTask]
			placed.append(task)
		tree.root = placed[0]
		document.refresh()
		if not assert_eq(outline_rows(screen.tasks.get_root()), outline(tree.root)):
			break


func test_an_edit_of_a_large_tree_keeps_the_other_rows():
	var branch := func(index):
		return {kind = "sequence", name = "branch_%d" % index, children = range(19).map(func(_i): return WAIT)}
	var tree := await open_json({kind = "sequence", ignore_warnings = ["too_large"], children = range(100).map(branch)})
	var last: TreeItem = screen.tasks.get_row("/99/18")
	await select_rows(["/0"])
	await press(KEY_DELETE)
	assert_eq(screen.tasks.get_row("/98/18"), last)
	await press(COMMAND | KEY_F)
	await type("branch_77")
	await press(KEY_ENTER)
	assert_eq([picked(), shown().size()], [["/76"], 2])
	await press(KEY_ESCAPE)
	await press(COMMAND | KEY_Z)
	assert_eq([tree.root.children.size(), picked()], [100, ["/0"]])


func test_a_large_tree_can_be_changed_edited_and_undone_in_the_frame_that_opens_it():
	var branch := func(_index): return {kind = "sequence", children = range(19).map(func(_i): return WAIT)}
	var tree: BehaviorTreeResource = stored(
		tree_of({kind = "sequence", ignore_warnings = ["too_large"], children = range(40).map(branch)}), "large.tres"
	)
	EditorInterface.edit_resource(tree)
	var document = screen.tabs.current
	assert_false(document.is_unsaved)
	assert_eq(inspector_row("root"), null, "the engine's field for it is slow")
	tree.root.children[0].children = []
	var before := tree.to_json()
	document.edit("Rename", tree.root.children[1].set.bind("name", "second"))
	var after := tree.to_json()
	await settle()
	assert_eq([screen.tasks.get_root().get_child_count(), document.is_unsaved], [40, true])
	assert_eq([screen.tasks.get_row("/0").get_child_count(), screen.tasks.get_row("/1").get_text(0)], [0, "second"])
	history().undo()
	assert_eq(tree.to_json(), before)
	history().redo()
	assert_eq(tree.to_json(), after)


func test_a_change_to_anything_that_a_task_stores_is_noticed():
	var task := WitsTask.new()
	var values := {
		TYPE_STRING: "other", TYPE_ARRAY: [WitsTask.new()], TYPE_DICTIONARY: {"a": 1}, TYPE_OBJECT: load(TEMPLATE)
	}
	for property in task.get_property_list().filter(func(it): return it.usage & PROPERTY_USAGE_STORAGE):
		task = WitsTask.new()
		var before := Parts.contents_of(task)
		task.set(property.name, not task.get(property.name) if property.type == TYPE_BOOL else values[property.type])
		assert_ne(Parts.contents_of(task), before, property.name)
