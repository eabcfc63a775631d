@tool
extends "file_case.gd"
## Files that change on disk while they are open.

const TIMEOUT_SECONDS := 300
const CONFLICT := '<<<<<<< HEAD\nresource_name = "ours"\n=======\nresource_name = "theirs"\n>>>>>>> other\n'


func open_two_waits() -> BehaviorTreeResource:
	return await open_json({kind = "sequence", children = [WAIT, {kind = "wait", seconds = 8.5}]})


func waits(tree: BehaviorTreeResource) -> Array:
	return ([] + tree.root.children).map(func(task): return float(task.params.seconds))


## A profile, a query and a grid, each with a property to edit.
func others() -> Dictionary:
	return {
		stored(WitsProfile.new(), "profile.tres"): "accuracy",
		stored(WitsQuery.new(), "query.tres"): "radius",
		stored(WitsGrid.new(), "grid.tres"): "elevation",
	}


func test_a_tree_with_no_edits_follows_its_file_without_a_question():
	var tree := await open_two_waits()
	await seconds(1.1)
	write(tree.resource_path, text_of(tree.resource_path).replace("8.5", "9.5"))
	EditorInterface.get_resource_filesystem().scan_sources()
	await until(func(): return waits(tree)[1] == 9.5, 30.0)
	await seconds(0.3)
	assert_eq([waits(tree), screen.tabs.current.is_unsaved, question()], [[1.0, 9.5], false, ""])


func test_other_resources_are_still_reloaded_by_the_editor():
	var curve := Curve.new()
	curve.bake_resolution = 77
	stored(curve, "curve.tres")
	await change_on_disk(curve.resource_path, "77", "78")
	assert_eq(curve.bake_resolution, 78)


func test_reloading_over_edits_is_asked_and_can_be_undone():
	var tree := await open_two_waits()
	await set_seconds("/0", 2.5)
	await change_on_disk(tree.resource_path, "8.5", "9.5")
	assert_eq(waits(tree), [2.5, 8.5])
	await screenshot("changed_on_disk")
	await answer("Reload")
	assert_eq([waits(tree), screen.tabs.current.is_unsaved], [[1.0, 9.5], false])
	history().undo()
	await settle()
	assert_eq([waits(tree), screen.tabs.current.is_unsaved], [[2.5, 8.5], true])


func test_kept_edits_stay_unsaved_until_the_next_save():
	var tree := await open_two_waits()
	await set_seconds("/0", 2.5)
	await change_on_disk(tree.resource_path, "8.5", "9.5")
	await answer("Keep Mine")
	assert_eq([waits(from_disk(tree)), screen.tabs.current.is_unsaved], [[1.0, 9.5], true])
	await click(screen.tabs.save_button)
	assert_eq(waits(from_disk(tree)), [2.5, 8.5])


func test_a_save_notices_a_change_that_no_scan_has_seen():
	await open_scene(Node.new())
	var tree := await open_two_waits()
	await set_seconds("/0", 2.5)
	write(tree.resource_path, text_of(tree.resource_path).replace("8.5", "9.5"))
	await save_everything()
	await answer("Cancel")
	assert_eq([waits(from_disk(tree)), waits(tree)], [[1.0, 9.5], [2.5, 8.5]])
	assert_true(tree.resource_path in screen.tabs.describe_unsaved())
	await answer("Reload", screen.banner)
	assert_eq(waits(tree), [1.0, 9.5])


func test_conflict_markers_bring_a_banner_and_a_question_before_any_save():
	await open_scene(Node.new())
	var tree := await open_two_waits()
	await change_on_disk(tree.resource_path, "[resource]\n", "[resource]\n" + CONFLICT)
	assert_true("conflict" in banner_text())
	await save_everything()
	assert_eq(question(), "", "nothing was edited")
	await set_seconds("/0", 2.5)
	for save in [save_everything, click.bind(screen.tabs.save_button), ResourceSaver.save.bind(tree)]:
		await save.call()
		await settle()
		assert_true("conflict" in question() and CONFLICT in text_of(tree.resource_path))
		await answer("Cancel")
	await save_everything()
	await screenshot("conflict")
	await answer("Overwrite")
	assert_eq([waits(from_disk(tree)), screen.banner.visible], [[2.5, 8.5], false])


func test_quitting_before_the_answer_saves_the_edits_beside_the_file():
	var tree := await open_two_waits()
	await change_on_disk(tree.resource_path, "[resource]\n", "[resource]\n" + CONFLICT)
	await set_seconds("/0", 2.5)
	await click(screen.tabs.save_button)
	questions.save_unanswered()
	await answer("Cancel")
	assert_eq(waits(load(tree.resource_path.replace(".tres", "_unsaved.tres"))), [2.5, 8.5])
	assert_true(CONFLICT in text_of(tree.resource_path))


func test_a_conflict_that_is_resolved_is_loaded():
	var tree := await open_two_waits()
	await change_on_disk(tree.resource_path, "[resource]\n", "[resource]\n" + CONFLICT)
	await change_on_disk(tree.resource_path, CONFLICT, 'resource_name = "theirs"\n')
	assert_eq([tree.resource_name, screen.banner.visible], ["theirs", false])


func test_an_edit_in_a_built_in_query_counts_as_an_edit_of_the_tree():
	var made := tree_of(WAIT)
	made.root.kind = "take_cover"
	made.root.params = {"query": WitsQuery.new()}
	made.root.params.query.generator = "cover"
	var tree := await open_copy(made)
	await set_in_inspector(tree.root.params.query, "radius", 3.5)
	await change_on_disk(tree.resource_path, "[resource]\n", '[resource]\nresource_name = "theirs"\n')
	await answer("Keep Mine")
	await click(screen.tabs.save_button)
	assert_eq(from_disk(tree).root.params.query.radius, 3.5)


func test_profiles_queries_and_grids_ask_before_a_reload():
	var edited := others()
	for resource in edited:
		EditorInterface.edit_resource(resource)
		await set_in_inspector(resource, edited[resource], 0.25)
		await change_on_disk(resource.resource_path, "[resource]\n", '[resource]\nresource_name = "theirs"\n')
		assert_eq([resource.get(edited[resource]), resource.resource_name], [0.25, ""])
		await answer("Reload")
		assert_eq(resource.resource_name, "theirs")
		assert_ne(resource.get(edited[resource]), 0.25)


func test_profiles_queries_and_grids_ask_before_saving_over_a_conflict():
	await open_scene(Node.new())
	var edited := others()
	for resource in edited:
		EditorInterface.edit_resource(resource)
		await change_on_disk(resource.resource_path, "[resource]\n", "[resource]\n" + CONFLICT)
		assert_true("conflict" in banner_text(EditorInterface.get_inspector()))
		await set_in_inspector(resource, edited[resource], 0.25)
		await save_everything()
		assert_true(CONFLICT in text_of(resource.resource_path))
		await screenshot("conflict_in_inspector")
		await answer("Overwrite")
		assert_true("0.25" in text_of(resource.resource_path))


func test_a_copy_saved_over_a_subtree_leaves_its_callers_linked():
	var inner := stored(tree_of(WAIT), "inner.tres")
	var outer := await open_json({kind = "subtree", tree = inner.resource_path})
	await open_two_waits()
	screen.tabs.ask_for_copy()
	await choose_file(inner.resource_path)
	assert_eq([outer.root.params.tree, waits(inner), waits(from_disk(inner))], [inner, [1.0, 8.5], [1.0, 8.5]])
	assert_eq(screen.tabs.describe_unsaved(), "")


func test_every_stored_property_of_a_task_is_compared():
	var properties := WitsTask.new().get_property_list().filter(func(it): return it.usage & PROPERTY_USAGE_STORAGE)
	var state: Dictionary = guard._Parts.state_of(WitsTask.new())
	assert_eq(properties.filter(func(it): return it.name not in state), [])
