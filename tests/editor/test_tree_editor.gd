@tool
extends "tree_case.gd"

const TIMEOUT_SECONDS := 300
const Extract := preload("res://addons/wits/editor/tree/edits/extract.gd")
const CustomTasks := preload("res://addons/wits/editor/tree/custom_tasks.gd")
const TaskView := preload("res://addons/wits/editor/tree/task_view.gd")
const States := preload("res://addons/wits/editor/tree/edits/states.gd")
const Fields := preload("res://addons/wits/editor/inspector/fields.gd")
const Keys := preload("res://addons/wits/editor/tree/edits/keys.gd")

const WAIT := {kind = "wait", seconds = 1}


func test_a_tree_is_built_from_nothing_undone_redone_saved_and_reopened():
	screen.tabs.create(scratch_path("built.tres"))
	await settle()
	assert_true(screen.is_visible_in_tree())
	var tree: BehaviorTreeResource = screen.tabs.current.tree
	var empty := tree.to_json()
	screen.blackboard.add_button.get_popup().index_pressed.emit(1)
	await settle()
	await type("patience")
	await press(KEY_ENTER)
	screen.blackboard.set_default("patience", "2.5")
	for kind in ["machine", "state", "wait"]:
		await add_from_palette(kind)
	await click(field("params/seconds").switch)
	await type("pati")
	assert_eq(field("params/seconds").expression.suggestions.list.get_item_text(0), "patience")
	await press(KEY_TAB)
	await press(KEY_ENTER)
	await add_from_palette("state")
	await enter(field("name").line, "rest")
	var states := tree.root.children
	await drag(
		screen.diagrams.graph.global_position + screen.diagrams.graph.to_pixels(states[0]),
		screen.diagrams.graph.global_position + screen.diagrams.graph.to_pixels(states[1])
	)
	field("params/transitions").items[0].fields.done.edited.emit("any")
	await pick("")
	await click(field("params/transitions").add_button)
	field("params/transitions").items[0].fields.to.edited.emit("state")
	await enter(field("params/transitions").items[0].fields.event.line, "wake")

	assert_eq(outline(tree.root), "machine(state(wait), rest)")
	assert_eq(tree.blackboard, {"patience": 2.5})
	assert_eq(states[0].children[0].params, {"seconds": "patience"})
	assert_eq(states[0].params, {"transitions": [{"to": "rest", "done": "any"}]})
	assert_eq(tree.root.params, {"transitions": [{"to": "state", "event": "wake"}]})
	assert_eq(tree.validate(), [])
	var built := tree.to_json()
	var steps := history().get_history_count()
	for step in steps:
		await press(COMMAND | KEY_Z)
	assert_eq(tree.to_json(), empty)
	assert_false(screen.tabs.current.is_unsaved)
	for step in steps:
		await press(COMMAND | KEY_MASK_SHIFT | KEY_Z)
	assert_eq(tree.to_json(), built)
	assert_true(screen.tabs.bar.get_tab_title(0).ends_with("(*)"))

	await click(screen.tabs.save_button)
	assert_false(screen.tabs.current.is_unsaved)
	screen.tabs.ask_to_close(screen.tabs.current)
	EditorInterface.edit_resource(from_disk(tree))
	await settle()
	assert_ne(screen.tabs.current.tree, tree)
	assert_eq(JSON.parse_string(screen.tabs.current.tree.to_json()), JSON.parse_string(built))


func test_tasks_are_dragged_from_the_palette_and_within_the_tree():
	var tree := await open_json({kind = "parallel", children = [{kind = "sequence", children = [WAIT]}, WAIT]})
	var tasks: Tree = screen.tasks
	await drag(middle_of(tasks, screen.tasks.get_row("/1")), middle_of(tasks, screen.tasks.get_row("/0")))
	assert_eq(outline(tree.root), "parallel(sequence(wait, wait))")
	screen.palette.search.text = "invert"
	screen.palette.search.text_changed.emit("invert")
	await settle()
	var list: Tree = screen.palette.list
	await drag(middle_of(list, list.get_selected()), middle_of(tasks, screen.tasks.get_row("/0/1")))
	assert_eq(outline(tree.root), "parallel(sequence(wait, invert(wait)))")
	assert_false(
		screen.tasks.can_drop({type = "wits_tasks", slots = [slot("/0")] as Array[TaskView._Slot]}, slot("/0/1"), -1)
	)
	assert_false(screen.tasks.can_drop({type = "wits_kind", source = "state"}, slot("/0"), 0))


func test_a_paste_into_another_tab_brings_the_keys_and_shortcuts_arrange_it():
	await open_json({kind = "wait", name = "nap", seconds = "rest"}, {rest = 3, other = 1})
	await pick("")
	await press(COMMAND | KEY_C)
	var tree := await open_json({kind = "random_sequence", weights = [5], children = [WAIT]})
	assert_eq(screen.tabs.bar.tab_count, 2)
	await pick("/0")
	await press(COMMAND | KEY_V)
	await press(COMMAND | KEY_UP)
	await press(COMMAND | KEY_D)
	assert_eq(outline(tree.root), "random_sequence(nap, nap, wait)")
	assert_eq(tree.root.params.weights, [1.0, 1.0, 5])
	assert_eq(tree.blackboard.keys(), ["rest"])
	assert_ne(tree.root.children[0], tree.root.children[1])
	await press(KEY_DELETE)
	assert_eq(outline(tree.root), "random_sequence(nap, wait)")


func test_shortcuts_act_on_tasks_and_keys_wherever_the_screen_was_clicked():
	var scene := Node.new()
	scene.add_child(Node.new(), true)
	scene = await open_scene(scene)
	EditorInterface.get_selection().add_node(scene.get_child(0))
	var lone := {kind = "state", ignore_warnings = ["no_way_out", "unreachable"]}
	var states := ["a", "b", "c"].map(func(title): return lone.merged({name = title}))
	var tree := await open_json({kind = "machine", children = states}, {spare = 1})
	EditorInterface.get_file_system_dock().find_children("*", "Tree", true, false)[0].grab_focus()
	var state: Vector2 = screen.diagrams.graph.global_position + screen.diagrams.graph.to_pixels(tree.root.children[1])
	await drag(state, state)
	await press(COMMAND | KEY_X)
	assert_eq(outline(tree.root), "machine(a, c)")

	await pick("/1")
	screen.tasks.release_focus()
	await press(KEY_DELETE)
	assert_eq(outline(tree.root), "machine(a)")

	await pick("/0")
	var key := middle_of(screen.blackboard.list, screen.blackboard.list.get_root().get_child(0))
	await drag(key, key)
	await press(COMMAND | KEY_D)
	await press(KEY_DELETE)
	assert_eq([outline(tree.root), tree.blackboard, scene.get_child_count()], ["machine(a)", {}, 1])


func test_completion_offers_the_words_of_the_language():
	await open_json({kind = "check"})
	await pick("")
	await click(field("condition").code)
	await type("no")
	var suggestions: ItemList = field("condition").suggestions.list
	assert_true("not" in range(suggestions.item_count).map(suggestions.get_item_text))


func test_saving_the_scene_saves_the_trees():
	await open_scene(Node.new())
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await add_from_palette("check")
	await click(field("condition").code)
	await type("1 > 2")
	await press(COMMAND | KEY_S)
	assert_true(await until(func(): return not screen.tabs.current.is_unsaved))
	assert_eq(outline(from_disk(tree).root), "sequence(wait, check)")
	assert_eq(from_disk(tree).root.children[1].condition, "1 > 2", "even a line that was still being typed")


func test_a_closed_tab_asks_and_discarding_restores_the_saved_tree():
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await add_from_palette("check")
	assert_true(tree.resource_path in screen.tabs.describe_unsaved())
	screen.tabs.ask_to_close(screen.tabs.current)
	var buttons := controls("Button", EditorInterface.get_base_control().get_child(-1))
	buttons.filter(func(button): return button.text == "Discard")[0].pressed.emit()
	assert_eq([outline(tree.root), screen.tabs.current], ["sequence(wait)", null])


func test_the_menu_wraps_changes_and_unwraps_a_task():
	var tree := await open_json({kind = "wait", seconds = 2})
	await pick("")
	for step in [["Wrap In", "Decorators", "timeout"], ["Change Kind", "Composites", "sequence"], ["Unwrap"]]:
		screen.menu.open(Vector2.ZERO)
		var menu: PopupMenu = screen.menu
		for title in step:
			var index: int = range(menu.item_count).map(menu.get_item_text).find(title)
			if title == step[-1]:
				menu.index_pressed.emit(index)
			else:
				menu = menu.get_item_submenu_node(index)
		screen.menu.hide()
		await settle()
		assert_eq(outline(tree.root), "wait" if step.size() == 1 else step[-1] + "(wait)")


func test_a_double_click_on_a_file_opens_its_tree():
	var tree := await open_json(WAIT)
	screen.tabs.close(screen.tabs.current)
	EditorInterface.set_main_screen_editor("Script")
	EditorInterface.get_resource_filesystem().scan()
	await seconds(1.0)
	var dock := EditorInterface.get_file_system_dock()
	dock.navigate_to_path(tree.resource_path)
	await settle()
	controls("Tree", dock)[0].item_activated.emit()
	assert_true(await until(screen.is_visible_in_tree))
	assert_eq(screen.tabs.current.tree, tree)


func test_every_key_and_state_of_every_preset_can_be_renamed():
	for file in DirAccess.get_files_at("res://addons/wits/presets"):
		var tree := load("res://addons/wits/presets/" + file).duplicate(true) as BehaviorTreeResource
		if not tree:
			continue
		var document = screen._Document.new(tree)
		var before := tree.to_json()
		var change := func():
			for key in tree.blackboard.keys():
				for task in document.get_tasks():
					Rules.rename_key(task, tree.blackboard, key, key + "_x")
				tree.blackboard[key + "_x"] = tree.blackboard[key]
				tree.blackboard.erase(key)
				tree.key_details[key + "_x"] = tree.key_details[key]
				tree.key_details.erase(key)
			tree.shared_keys = Array(tree.shared_keys).map(func(key): return key + "_x")
		document.edit("Rename All", change)
		for place in document.slots.filter(func(it): return it.task.kind in ["state", "action"]):
			States.rename(document, place, place.task.name + "_x")
		assert_eq(tree.validate(), [], file)
		assert_ne(tree.to_json(), before)


func test_a_key_keeps_its_type_and_takes_only_a_free_and_readable_name():
	var tree := await open_json({kind = "wait", seconds = "a + b"}, {a = 1.5, b = 2.5})
	for refused in ["b", "target", "two words"]:
		screen.blackboard.rename_key("a", refused)
	screen.blackboard.set_default("a", "soon")
	assert_false(screen.tabs.current.is_unsaved)
	Keys.set_shared(screen.tabs.current, "a", true)
	screen.blackboard.rename_key("a", "c")
	assert_eq([tree.root.params.seconds, tree.blackboard], ["c + b", {"b": 2.5, "c": 1.5}])
	assert_eq(tree.shared_keys, PackedStringArray(["c"]))


func test_a_deleted_state_takes_its_transitions_and_findings_mark_their_tasks():
	var tree := await open_preset("guard")
	await pick("/1")
	await press(KEY_DELETE)
	assert_false('"to": "investigate"' in tree.to_json())
	history().undo()
	Keys.remove(screen.tabs.current, "walk_speed")
	assert_true("walk_speed" in screen.tasks.get_row("/0/0").get_button_tooltip_text(0, 0))
	screen.findings.get_root().get_first_child().select(0)
	await settle()
	assert_eq(EditorInterface.get_inspector().get_edited_object(), tree.root.children[0].children[0])


func test_a_branch_is_extracted_with_the_keys_that_it_uses():
	var tree := await open_preset("guard")
	var branch := outline(slot("/1/0").task)
	Extract.extract(scratch_path("look.tres"), screen.tabs.current, [slot("/1/0")])
	var caller: WitsTask = slot("/1/0").task
	assert_eq(outline(from_disk(caller.params.tree).root), branch)
	assert_eq(caller.params.map, {"spot": "spot", "walk_speed": "walk_speed", "look_seconds": "look_seconds"})
	assert_eq(tree.validate(), [])

	var view := TaskView.new()
	add_child(view)
	view.show_tree(tree)
	view.show_statuses({"/1/0/0": WitsTask.RUNNING})
	assert_eq(view.get_row("/1/0/0").get_text(0), "sequence")
	assert_ne(view.get_row("/1/0/0").get_icon(1), null)
	view.show_statuses({})
	assert_eq(view.get_row("/1/0/0").get_icon(1), null)


func test_a_task_from_the_template_joins_the_palette_and_keeps_its_exports():
	var path := scratch_path("sulk.gd")
	CustomTasks.create(path)
	EditorInterface.get_resource_filesystem().scan()
	assert_true(await until(func(): return load(path) in CustomTasks.find(), 30.0))
	# The scan's progress dialog runs frames of its own, and no file may be saved from within them.
	await seconds(1.0)
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await add_from_palette("sulk")
	var task := tree.root.children[1]
	assert_eq(task.get_script(), load(path))
	screen.tabs.current.save()
	var rows := controls("EditorProperty", EditorInterface.get_inspector())
	rows.filter(func(row): return row.get_edited_property() == &"seconds")[0].emit_changed(&"seconds", 4.0)
	await settle()
	assert_true(screen.tabs.current.is_unsaved)
	await pick("/1")
	await press(COMMAND | KEY_D)
	screen.tabs.current.save()
	assert_eq(from_disk(tree).root.children[2].seconds, 4.0)
	assert_eq(tree.validate(), [])


func test_a_tree_with_a_cycle_a_gap_and_nonsense_opens_and_is_mended():
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	var odd := WitsTask.new()
	odd.kind = "machine"
	odd.params = {"transitions": [3, {"to": 7, "after": []}], "history": "x"}
	tree.root.children += [null, tree.root, odd] as Array[WitsTask]
	await pick("/3")
	assert_true("cycle" in screen.findings.get_root().get_first_child().get_text(0))
	screen.tasks.pick(["/1", "/2", "/3"])
	await press(KEY_DELETE)
	assert_eq(outline(tree.root), "sequence(wait)")


func test_every_kind_has_its_fields():
	await open_json(WAIT)
	var context = Fields._Context.new(screen.tabs.current, screen.tabs.current.tree.root)
	for kind in Rules.get_kinds():
		for param in kind.params:
			var editor: Control = Fields.make(param, context)
			add_child(editor)
			editor.edited.connect(func(_value): fail("showing %s edited it" % param.name))
			for value in [param.default, [{}], {"a": 1}, "text", 2, null]:
				editor.show_value(value)
			assert_ne(editor.get_child_count(), 0)
			editor.free()


func test_a_renamed_key_is_followed_by_the_maps_on_both_sides_in_one_step():
	var outer := await open_json({kind = "wait", seconds = "a"}, {a = 1.5})
	var path := scratch_path("inner.tres")
	Extract.extract(path, screen.tabs.current, [slot("")])
	screen.blackboard.rename_key("a", "outside")
	assert_eq(outer.root.params.map, {"a": "outside"})
	screen.tabs.save_all()
	screen.tabs.close(screen.tabs.current)
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	assert_true(await until(func(): return not files.is_scanning() and files.get_file_type(outer.resource_path), 30.0))
	screen.tabs.open(load(path))
	screen.blackboard.rename_key("a", "inside")
	await settle()
	assert_eq([outer.root.params.map, outer.validate()], [{"inside": "outside"}, []])
	assert_true(screen.tabs.document_of(outer).is_unsaved)
	history().undo()
	assert_eq([outer.root.params.map, outer.validate()], [{"a": "outside"}, []])
