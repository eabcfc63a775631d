@tool
extends "file_case.gd"
## Files that a tree uses, and that are missing when it loads or are deleted while it is open.

const TIMEOUT_SECONDS := 300
const LINKS := """
[ext_resource type="Script" path="{script}" id="1"]
[ext_resource type="BehaviorTreeResource" path="{subtree}" id="2"]

[sub_resource type="WitsTask" id="heal"]
name = "mend"
script = ExtResource("1")
amount = 7.5

[sub_resource type="WitsTask" id="call"]
kind = "subtree"
params = {"tree": ExtResource("2")}

[sub_resource type="WitsTask" id="wait"]
kind = "wait"

[sub_resource type="WitsTask" id="root"]
kind = "sequence"
children = Array[WitsTask]([SubResource("heal"), SubResource("call"), SubResource("wait")])
"""
const TREE_HEAD := '[gd_resource type="BehaviorTreeResource" format=3]\n'
const ROOT := '\n[resource]\nroot = SubResource("root")\n'
const IN_SCENE := """
[sub_resource type="BehaviorTreeResource" id="tree"]
root = SubResource("root")

[node name="Brain" type="AIBrain"]
behavior = SubResource("tree")
"""

var paths := {}


func before_each():
	super()
	paths = {script = scratch_path("heal.gd"), subtree = scratch_path("inner.tres")}


func bring_back() -> void:
	write(paths.script, HEALER)
	ResourceSaver.save(tree_of(WAIT), paths.subtree)
	await announce(paths.values())


func expect_load_errors() -> void:
	expect_error("Attempt to open script '%s'" % paths.script)
	expect_error("Failed loading resource: " + paths.script)
	expect_missing(paths.subtree)


func expect_missing(path: String) -> void:
	expect_error("Cannot open file '%s'" % path)
	expect_error("Failed loading resource: " + path)


func assert_whole(tree: BehaviorTreeResource) -> void:
	assert_eq([tree.root.children[0].get_script(), tree.root.children[0].get("amount")], [load(paths.script), 7.5])
	assert_eq(tree.root.children[1].params.tree, load(paths.subtree))
	assert_eq(tree.validate(), [])


func test_a_missing_script_and_subtree_are_named_kept_through_saves_and_come_back():
	await open_scene(Node.new())
	var path := scratch_path("tree.tres")
	write(path, TREE_HEAD + LINKS.format(paths) + ROOT)
	expect_load_errors()
	var tree: BehaviorTreeResource = load(path)
	EditorInterface.edit_resource(tree)
	await settle()
	assert_false(screen.tabs.current.is_unsaved)
	assert_true(paths.script in screen.tasks.get_row("/0").get_text(1))
	assert_true(paths.subtree in screen.tasks.get_row("/1").get_text(1))
	await screenshot("missing_files")
	await set_seconds("/2", 2.5)
	await click(screen.tabs.save_button)
	await pick("/0")
	await press(COMMAND | KEY_D)
	await press(COMMAND | KEY_UP)
	await press(COMMAND | KEY_DOWN)
	await set_seconds("/3", 3.5)
	await save_everything()
	assert_eq(text_of(path).count("amount = 7.5"), 2, "the duplicate has them too")
	await pick("/1")
	await press(KEY_DELETE)
	ResourceSaver.save(tree)
	var copy := scratch_path("copy.tres")
	ResourceSaver.save(tree.duplicate(), copy)

	await bring_back()
	for whole in [tree, from_disk(tree), load(copy)]:
		assert_whole(whole)
		assert_eq(whole.root.children[2].params.seconds, 3.5)
	assert_eq([screen.banner.visible, screen.tabs.current.is_unsaved], [false, false])


func test_a_tree_in_a_scene_keeps_its_missing_files():
	var path := scratch_path("level.tscn")
	write(path, "[gd_scene format=3]\n" + LINKS.format(paths) + IN_SCENE)
	for attempt in 2:
		expect_load_errors()
	EditorInterface.open_scene_from_path(path)
	await settle()
	await answer("Open Anyway")
	await settle()
	var tree: BehaviorTreeResource = EditorInterface.get_edited_scene_root().behavior
	EditorInterface.edit_resource(tree)
	await settle()
	await set_seconds("/2", 2.5)
	await save_everything()
	await bring_back()
	var saved: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	for whole in [tree, saved.get_state().get_node_property_value(0, 0)]:
		assert_whole(whole)
		assert_eq(whole.root.children[2].params.seconds, 2.5)


func test_a_query_and_an_export_keep_a_missing_curve():
	await open_scene(Node.new())
	write(paths.script, HEALER)
	await announce([paths.script])
	var curve := stored(Curve.new(), "curve.tres")
	var curve_path := curve.resource_path
	var query := WitsQuery.new()
	query.tests = [WitsQueryTest.new()]
	query.tests[0].curve = curve
	var tree := BehaviorTreeResource.new()
	tree.root = WitsTask.new()
	tree.root.set_script(load(paths.script))
	tree.root.set("falloff", curve)
	var files := [scratch_path("query.tres"), scratch_path("tree.tres")]
	ResourceSaver.save(query, files[0])
	ResourceSaver.save(tree, files[1])
	curve.resource_path = ""
	DirAccess.remove_absolute(curve_path)
	for path in files:
		expect_missing(curve_path)
		var loaded := load(path)
		EditorInterface.edit_resource(loaded)
		await set_in_inspector(loaded, "resource_name", "edited")
		assert_true(curve_path in banner_text(get_tree().root))
		await save_everything()
		assert_true("edited" in text_of(path) and 'path="%s"' % curve_path in text_of(path), text_of(path))


func test_a_link_that_cannot_be_kept_is_not_dropped_without_a_question():
	await open_scene(Node.new())
	var tree := tree_of({kind = "subtree", tree = stored(tree_of(WAIT), "gone.tres").resource_path})
	var gone: String = tree.root.params.tree.resource_path
	var path := scratch_path("binary.res")
	ResourceSaver.save(tree, path)
	tree = null
	DirAccess.remove_absolute(gone)
	var before := FileAccess.get_md5(path)
	expect_missing(gone)
	expect_error("`tree` is missing")
	EditorInterface.edit_resource(load(path))
	await settle()
	screen.blackboard._add_key(1)
	await settle()
	await press(KEY_ESCAPE)
	await save_everything()
	assert_true(gone in question())
	assert_eq(FileAccess.get_md5(path), before)
	await answer("Overwrite")
	assert_ne(FileAccess.get_md5(path), before)


func test_a_deleted_tree_says_so_and_is_saved_elsewhere_with_its_users():
	var inner := stored(tree_of(WAIT), "inner.tres")
	var outer := await open_json({kind = "subtree", tree = inner.resource_path})
	var scene := await open_scene(brain_with({behavior = inner}))
	var old_path := inner.resource_path
	EditorInterface.edit_resource(inner)
	await delete_in_dock(inner)
	assert_true("deleted" in question())
	await answer("Cancel")
	assert_true("deleted" in banner_text())
	await set_seconds("", 4.5)
	await save_everything()
	await screenshot("deleted_tree")
	assert_false(FileAccess.file_exists(old_path))
	assert_false("sub_resource" in text_of(scene.scene_file_path))
	await answer("Save As...")
	var path := scratch_path("rescued.tres")
	await choose_file(path)
	await save_everything()
	assert_eq([from_disk(inner).root.params.seconds, screen.banner.visible], [4.5, false])
	assert_true(path in text_of(outer.resource_path) and path in text_of(scene.scene_file_path))


func test_a_deleted_subtree_and_script_are_not_embedded_and_can_be_saved_again():
	await bring_back()
	var path := scratch_path("tree.tres")
	write(path, TREE_HEAD + LINKS.format(paths) + ROOT)
	var tree: BehaviorTreeResource = load(path)
	EditorInterface.edit_resource(tree)
	await delete_in_dock(load(paths.script))
	await delete_in_dock(load(paths.subtree))
	assert_true(paths.script in banner_text() and paths.subtree in banner_text())
	await screenshot("deleted_links")
	await set_seconds("/2", 2.5)
	await click(screen.tabs.save_button)
	assert_eq(text_of(path).count("[ext_resource"), 2)
	assert_eq(text_of(path).count("[sub_resource"), 4)
	for link in [paths.script, paths.subtree]:
		await answer("Save As...", controls("PanelContainer", screen.banner)[0])
		await choose_file(link)
		await seconds(0.3)
	assert_eq([text_of(paths.script), screen.banner.visible], [HEALER, false])
	assert_whole(from_disk(tree))


func test_a_deleted_profile_is_not_embedded_in_the_scene():
	var profile := stored(WitsProfile.new(), "profile.tres")
	var path := profile.resource_path
	var scene := await open_scene(brain_with({profile = profile}))
	await set_in_inspector(profile, "accuracy", 0.25)
	await delete_in_dock(profile)
	await answer("Save As...")
	await choose_file(path)
	await save_everything()
	assert_true("accuracy = 0.25" in text_of(path))
	assert_false("sub_resource" in text_of(scene.scene_file_path))


func test_a_built_in_tree_says_when_its_scene_is_closed():
	var brain := await open_scene(brain_with({behavior = tree_of(WAIT)}))
	EditorInterface.edit_resource(brain.behavior)
	await settle()
	assert_false(screen.banner.visible)
	EditorInterface.close_scene()
	await settle()
	EditorInterface.set_main_screen_editor("Wits")
	await settle()
	assert_true("not saved" in banner_text())
