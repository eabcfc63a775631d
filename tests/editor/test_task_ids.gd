@tool
extends "file_case.gd"

const Extract := preload("res://addons/wits/editor/tree/edits/extract.gd")


func ids() -> Array:
	return screen.tabs.current.get_tasks().map(func(task): return task.task_uid)


func assert_distinct(count: int) -> void:
	var distinct := {}
	for id in ids():
		distinct[id] = true
	assert_eq([distinct.size(), distinct.has("")], [count, false], ids())


func open_with_ids() -> BehaviorTreeResource:
	var inner := {kind = "sequence", uid = "b", children = [WAIT.merged({uid = "c"})]}
	return await open_json({kind = "sequence", uid = "a", children = [inner, WAIT.merged({uid = "d"})]})


func test_opening_gives_no_ids_and_the_first_edit_gives_them_all():
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await pick("/0")
	screen.tabs.save_all()
	assert_eq([ids(), screen.tabs.current.is_unsaved], [["", ""], false])
	for value in [2.0, 3.0]:
		field("params/seconds").edited.emit(value)
	assert_distinct(2)
	var given := ids()
	history().undo()
	await settle()
	assert_eq([ids(), screen.tabs.current.is_unsaved], [["", ""], false])
	history().redo()
	await add_from_palette("check")
	assert_distinct(3)
	screen.tabs.save_all()
	assert_eq([from_disk(tree).root.task_uid, from_disk(tree).root.children[0].task_uid], given)


func test_an_edit_by_the_inspectors_own_field_gives_ids_when_it_is_saved():
	var tree := await open_json({kind = "face"})
	await set_in_inspector(tree.root, "params/keep", true)
	await click(screen.tabs.save_button)
	assert_ne(from_disk(tree).root.task_uid, "")


func test_ids_survive_moving_renaming_and_cutting():
	await open_with_ids()
	await pick("/0")
	await press(COMMAND | KEY_DOWN)
	await enter(field("name").line, "renamed")
	assert_eq(ids(), ["a", "d", "b", "c"])
	await pick("/1")
	await press(COMMAND | KEY_X)
	await pick("")
	await press(COMMAND | KEY_V)
	assert_eq(ids(), ["a", "d", "b", "c"])
	await pick("/0")
	await press(COMMAND | KEY_V)
	assert_distinct(6)
	assert_eq(ids().slice(4), ["b", "c"], "the second paste is the copy, though it comes first")


func test_copies_get_their_own_ids():
	await open_with_ids()
	await pick("/0")
	await press(COMMAND | KEY_C)
	await press(COMMAND | KEY_D)
	await pick("/2")
	await press(COMMAND | KEY_V)
	assert_distinct(8)
	assert_eq(ids().slice(0, 3), ["a", "b", "c"])


func test_an_extracted_branch_and_a_saved_copy_keep_their_ids():
	var tree := await open_with_ids()
	Extract.extract(scratch_path("inner.tres"), screen.tabs.current, [slot("/0")])
	var inner := from_disk(tree.root.children[0].params.tree)
	assert_eq([inner.root.task_uid, inner.root.children[0].task_uid], ["b", "c"])
	var before := ids()
	assert_false("b" in before)
	screen.tabs.ask_for_copy()
	await choose_file(scratch_path("copy.tres"))
	assert_ne(screen.tabs.current.tree, tree)
	assert_eq(ids(), before)


func test_a_tree_made_unique_in_the_inspector_is_edited_and_saved_apart_from_its_original():
	var tree := await open_with_ids()
	var brain := await open_scene(brain_with({behavior = tree}))
	await set_in_inspector(brain, "behavior", tree.duplicate())
	EditorInterface.edit_resource(brain.behavior)
	await settle()
	await set_seconds("/1", 8.25)
	await save_everything()
	assert_eq(ids(), ["a", "b", "c", "d"])
	assert_true("8.25" in text_of(brain.scene_file_path))
	assert_false("8.25" in tree.to_json() + text_of(tree.resource_path))
