@tool
extends "file_case.gd"

const TIMEOUT_SECONDS := 300
const PRESETS := "res://addons/wits/presets/"

## The presets' bytes, which are put back if a test fails to leave them alone.
var originals := {}


func after_each():
	for path in originals:
		if not assert_eq(FileAccess.get_file_as_bytes(path), originals[path], path):
			FileAccess.open(path, FileAccess.WRITE).store_buffer(originals[path])
	await super()


func preset(file: String) -> Resource:
	originals[PRESETS + file] = FileAccess.get_file_as_bytes(PRESETS + file)
	return load(PRESETS + file)


func test_a_copy_takes_the_edits_of_a_preset_and_the_brain_that_opened_it():
	var tree := preset("sniper.tres")
	var before: String = tree.to_json()
	var scene := Node.new()
	for title in ["Opener", "Other"]:
		scene.add_child(brain_with({behavior = tree}, title))
	scene = await open_scene(scene)
	EditorInterface.edit_node(scene.get_node("Opener"))
	await settle()
	await answer("Edit Tree", EditorInterface.get_inspector())
	await set_seconds("/0", 6.5)
	await save_everything()
	await screenshot("preset")
	await answer("Save a Copy...")
	var path := scratch_path("mine.tres")
	await choose_file(path)
	await save_everything()
	assert_eq([scene.get_node("Opener").behavior, scene.get_node("Other").behavior], [load(path), tree])
	assert_eq([tree.to_json(), from_disk(load(path)).root.children[0].params.seconds], [before, 6.5])
	assert_eq(screen.tabs.get_files(), [path])
	assert_true(path in text_of(scene.scene_file_path))


func test_a_brain_in_a_scene_at_the_back_moves_to_the_copy_of_a_profile():
	var profile := preset("profiles/easy.tres")
	var brain := await open_scene(brain_with({profile = profile}))
	EditorInterface.edit_node(brain)
	await set_in_inspector(profile, "aim_time", 9.5)
	await open_scene(Node.new())
	await save_everything()
	await answer("Save a Copy...")
	var path := scratch_path("mine.tres")
	await choose_file(path)
	assert_eq([brain.profile.resource_path, brain.profile.aim_time, profile.aim_time], [path, 9.5, 3.5])
	EditorInterface.save_all_scenes()
	assert_true(path in text_of(brain.scene_file_path))


func test_a_task_moves_to_the_copy_of_a_query():
	var query := preset("cover_search.tres")
	var tree := await open_json({kind = "take_cover", query = query.resource_path})
	await pick("")
	await set_in_inspector(query.tests[0], "weight", 9.5)
	ResourceSaver.save(query)
	await settle()
	await answer("Save a Copy...")
	await choose_file(scratch_path("mine.tres"))
	assert_eq([tree.root.params.query.tests[0].weight, screen.tabs.current.is_unsaved], [9.5, true])
	assert_ne(query.tests[0].weight, 9.5)


func test_a_copied_preset_moves_to_the_copy_of_a_shared_subtree():
	var shared := preset("subtrees/reload.tres")
	var tree := await open_json({kind = "subtree", tree = shared.resource_path})
	await pick("")
	EditorInterface.edit_resource(shared)
	await settle()
	await set_seconds("/0", 6.5)
	await click(screen.tabs.save_button)
	await answer("Save a Copy...")
	await choose_file(scratch_path("my_reload.tres"))
	var seconds_of := func(it): return it.root.children[0].params.seconds
	assert_eq([tree.root.params.tree, shared].map(seconds_of), [6.5, "reload_seconds"])


func test_a_preset_that_was_only_opened_asks_nothing_and_edits_can_be_discarded():
	await open_scene(Node.new())
	var tree := preset("sniper.tres")
	var before: String = tree.to_json()
	EditorInterface.edit_resource(tree)
	await save_everything()
	assert_eq([question(), screen.tabs.describe_unsaved()], ["", ""])
	await set_seconds("/0", 6.5)
	await click(screen.tabs.save_button)
	await answer("Discard Edits")
	assert_eq([tree.to_json(), screen.tabs.describe_unsaved()], [before, ""])


func test_nothing_else_is_saved_over_a_preset():
	var path := preset("guard.tres").resource_path
	screen.tabs.create(path)
	ResourceSaver.save(tree_of(WAIT), path)
	assert_eq(screen.tabs.current, null)
