@tool
extends "file_case.gd"

const TIMEOUT_SECONDS := 300
const INSTANCES := """[gd_scene format=3]

[ext_resource type="PackedScene" path="%s" id="1"]

[node name="Level" type="Node"]

[node name="Guard" parent="." groups=["guards"] instance=ExtResource("1")]

[node name="Brain" parent="Guard" index="0"]
blackboard/rest = 6.5

[editable path="Guard"]
"""
const INHERITS := """[gd_scene format=3]

[ext_resource type="PackedScene" path="%s" id="1"]

[node name="Level" instance=ExtResource("1")]

[node name="Brain" parent="Guard" index="0"]
blackboard/rest = 7.5
"""


func guards(tree: BehaviorTreeResource) -> Node:
	var root := Node.new()
	root.name = "Guard"
	root.add_child(brain_with({"behavior": tree, "blackboard/rest": 4.5, "bindings": {"rest": "process_priority"}}))
	root.add_child(brain_with({"behavior": tree_of(WAIT, {rest = 1}), "blackboard/rest": 5.5}, "Stranger"))
	for child in root.get_children():
		child.owner = root
	return root


func save_scene(root: Node, file: String) -> String:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var path := scratch_path(file)
	ResourceSaver.save(scene, path)
	return path


func value_in(path: String, node: String, property: String):
	var root: Node = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var value = root.get_node(node).get(property)
	root.free()
	return value


func listed() -> String:
	var lines := []
	var row: TreeItem = controls("Tree", dialog())[0].get_root()
	while row:
		lines.append(row.get_text(0))
		row = row.get_next_in_tree()
	return "\n".join(lines)


func rename(key: String, new_name: String) -> void:
	screen.blackboard.rename_key(key, new_name)
	await settle()


func test_overrides_and_bindings_follow_in_closed_scenes_after_a_list_and_undo_takes_it_back():
	var tree := await open_json({kind = "wait", seconds = "rest"}, {rest = 1.5})
	var text := save_scene(guards(tree), "guard.tscn")
	var binary := save_scene(guards(tree), "guard.scn")
	var level := scratch_path("level.tscn")
	var heir := scratch_path("heir.tscn")
	write(level, INSTANCES % text)
	write(heir, INHERITS % level)
	await announce([level, heir])
	await rename("rest", "nap")
	for path in [text, binary, level, heir]:
		assert_true(path in listed(), path)
	assert_false("Stranger" in listed())
	await screenshot("rename_key")
	await answer("Cancel")
	assert_eq([tree.blackboard.keys(), "nap" in text_of(text)], [["rest"], false])

	await rename("rest", "nap")
	await answer("Rename")
	for key in ["nap", "rest"]:
		for path in [text, binary]:
			assert_eq(value_in(path, "Brain", "blackboard/" + key), 4.5)
			assert_eq(value_in(path, "Brain", "bindings"), {key: "process_priority"})
			assert_eq(value_in(path, "Stranger", "blackboard/rest"), 5.5)
		assert_eq(value_in(level, "Guard/Brain", "blackboard/" + key), 6.5)
		assert_eq(value_in(heir, "Guard/Brain", "blackboard/" + key), 7.5)
		assert_eq(from_disk(tree).blackboard.keys(), [key])
		history().undo()
		await settle()
	assert_false("nap" in text_of(text) + text_of(level) + text_of(heir))


func test_open_scenes_follow_in_front_and_at_the_back():
	var tree := await open_json({kind = "wait", seconds = "rest"}, {rest = 1.5})
	var scenes := [await open_scene(guards(tree)), await open_scene(guards(tree))]
	EditorInterface.edit_resource(tree)
	await rename("rest", "nap")
	await answer("Rename")
	EditorInterface.save_all_scenes()
	for scene in scenes:
		assert_eq(value_in(scene.scene_file_path, "Brain", "blackboard/nap"), 4.5)
		assert_eq(value_in(scene.scene_file_path, "Brain", "bindings"), {"nap": "process_priority"})
		assert_eq(text_of(scene.scene_file_path).count("blackboard/rest"), 1, "only the stranger's")
	await press(COMMAND | KEY_Z)
	assert_eq(scenes[0].get_node("Brain").get("blackboard/rest"), 4.5)
	await press(COMMAND | KEY_MASK_SHIFT | KEY_Z)
	assert_eq(scenes[0].get_node("Brain").get("blackboard/nap"), 4.5)


func test_a_key_that_holds_a_node_and_a_caller_that_is_built_into_a_scene_follow():
	var tree := await open_json({kind = "check", condition = "post != null"}, {post = null})
	var root := Node.new()
	root.name = "Level"
	var caller := tree_of({kind = "subtree", tree = tree.resource_path, map = {post = "home"}}, {home = null})
	for brain in [brain_with({"behavior": tree, "blackboard/post": root}), brain_with({behavior = caller}, "Caller")]:
		root.add_child(brain)
		brain.owner = root
	var path := save_scene(root, "level.tscn")
	await rename("post", "door")
	await answer("Rename")
	assert_true('node_paths=PackedStringArray("blackboard/door")' in text_of(path), text_of(path))
	assert_eq(value_in(path, "Caller", "behavior").root.params.map, {"door": "home"})


func test_queries_follow_unless_another_tree_uses_them():
	var queries := range(3).map(func(_index): return WitsQuery.new())
	var made := tree_of({kind = "sequence", children = [WAIT, WAIT, WAIT]})
	made.blackboard = {"spot": Vector3.ZERO}
	for index in 3:
		queries[index].around = "spot"
		queries[index].generator = "cover"
		made.root.children[index].kind = "take_cover"
		made.root.children[index].params = {"query": stored(queries[index], "q.tres") if index else queries[index]}
	var other := made.duplicate()
	other.root = other.root.children[2]
	stored(other, "other.tres")
	var tree := await open_copy(made)
	await rename("spot", "post")
	assert_true("%s: other trees use it" % queries[2].resource_path in listed())
	await answer("Rename")
	assert_eq(([] + tree.root.children).map(func(task): return task.params.query.around), ["post", "post", "spot"])


func test_a_scene_with_conflict_markers_is_listed_and_left_alone():
	var tree := await open_json({kind = "wait", seconds = "rest"}, {rest = 1.5})
	var path := save_scene(guards(tree), "guard.tscn")
	var text := text_of(path) + "<<<<<<< HEAD\n=======\n>>>>>>> other\n"
	write(path, text)
	await rename("rest", "nap")
	assert_true("%s: it has merge conflict markers" % path in listed())
	await answer("Rename")
	assert_eq(text_of(path), text)
	DirAccess.remove_absolute(path)
