extends "res://scenes/brain/brain_case.gd"
## Keys of each type, and the properties that expressions read.

const PROFILE := "res://addons/wits/presets/profiles/easy.tres"


func typed_tree(condition := "") -> BehaviorTreeResource:
	var tree := tree_of(probe("a"))
	tree.blackboard = {
		"count": 3, "float": 3, "tag": &"idle", "tint": Color.RED, "bag": {"gold": 1}, "thing": null, "any": null
	}
	tree.key_details = {
		"count": {"type": "int", "description": "Arrows.", "group": "Gear"},
		"thing": {"type": "resource"},
		"any": {"type": "variant"},
	}
	tree.root.condition = condition
	return tree


func changed_values() -> Dictionary:
	return {
		"count": (1 << 62) + 1,
		"float": 0.5,
		"tag": &"alert",
		"tint": Color(0.1, 0.2, 0.3, 0.4),
		"bag": {7: "sword", Vector2i(1, 2): [1]},
		"thing": load(PROFILE),
		"any": Transform2D.FLIP_X,
	}


func assert_holds(brain: AIBrain, values: Dictionary) -> void:
	for key in values:
		var value = brain.get_value(key)
		assert_eq([typeof(value), value], [typeof(values[key]), values[key]], key)


func test_defaults_keep_their_types_through_json_and_a_file():
	var tree := typed_tree()
	ResourceSaver.save(tree, "user://typed.tres")
	var stored := ResourceLoader.load("user://typed.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	for form in [tree, stored, BehaviorTreeResource.from_json(tree.to_json())]:
		var defaults := {"count": 3, "float": 3.0, "tag": &"idle", "tint": Color.RED, "bag": {"gold": 1}, "thing": null}
		var brain := make(form)
		assert_holds(brain, defaults)
		add_child(brain.get_parent())
		assert_holds(brain, defaults)
		assert_eq(form.key_details.count.description, "Arrows.")


func test_json_takes_a_color_and_a_resource_as_text():
	var details := {"key_details": {"tint": {"type": "color"}, "thing": {"type": "resource"}}}
	var brain := spawn(tree_of(probe("a"), {"tint": "#ff0000", "thing": PROFILE}, details))
	assert_holds(brain, {"tint": Color.RED, "thing": load(PROFILE)})


func test_values_come_back_from_a_save_and_a_snapshot():
	var brain := spawn(typed_tree(), false)
	brain.think(0.1)
	var fresh := brain.save_state()
	for key in changed_values():
		brain.set_value(key, changed_values()[key])
	assert_holds(brain, changed_values())
	var saved = bytes_to_var(var_to_bytes(brain.save_state()))
	var snapshot := Wits.take_snapshot()
	for restore in [brain.load_state.bind(saved), Wits.restore_snapshot.bind(snapshot)]:
		brain.load_state(fresh)
		assert_eq(brain.get_value(&"count"), 3)
		assert_eq(restore.call(), OK)
		assert_holds(brain, changed_values())


func test_an_equal_value_is_no_change_and_a_wrong_one_is_refused():
	var brain := spawn(typed_tree(), false)
	var changes := []
	brain.value_changed.connect(func(_key, value): changes.append(typeof(value)))
	for i in 2:
		for key in ["count", "tag", "tint", "bag", "thing"]:
			brain.set_value(key, changed_values()[key])
	assert_eq(changes, [TYPE_INT, TYPE_STRING_NAME, TYPE_COLOR, TYPE_DICTIONARY, TYPE_OBJECT])
	expect_error("the key `thing` cannot hold a node. Give it a resource.")
	brain.set_value(&"thing", self)


func test_expressions_read_each_type():
	for condition in [
		"tag == &'alert' and count > 4",
		"tint != Color(1, 0, 0) and tint.a < 0.5",
		"bag[7] == 'sword' and Vector2i(1, 2) in bag and size(bag) == 2",
		"thing and thing.resource_path == '%s'" % PROFILE,
	]:
		var brain := spawn(typed_tree(condition), false)
		assert_eq(step(brain), "", condition)
		for key in changed_values():
			brain.set_value(key, changed_values()[key])
		assert_eq(step(brain), "+a", condition)
		brain.free()
		news()


func test_a_condition_sees_the_bodys_property_as_it_is_now():
	var hurt := {"kind": "set_property", "property": "hit_points", "expression": "body.hit_points - 60"}
	var guarded = probe("a", {"condition": "body.hit_points < 50 and self.body.position.y == 0"})
	var brain := spawn(tree_of({"kind": "sequence", "children": [hurt, guarded]}), false)
	assert_eq(step(brain), "+a")
	brain.get_parent().position.y = 1
	assert_eq(step(brain), "!a")


func test_a_key_called_body_is_still_a_key():
	assert_eq(step(spawn(tree_of(probe("a", {"condition": "body == 2"}), {"body": 2}), false)), "+a")


func test_a_missing_property_is_reported_once():
	var tree := tree_of(probe("a", {"condition": "body.hitpoints < 50"}))
	expect_error("`body` has no property `hitpoints`")
	assert_eq([step(spawn(tree, false)), step(spawn(tree, false))], ["", ""])


func test_a_method_is_no_property():
	expect_error("use a `call` task for a method")
	assert_eq(step(spawn(tree_of(probe("a", {"condition": "body.is_inside_tree"})), false)), "")


func test_an_untrusted_tree_may_read_no_property():
	expect_error("the tree uses the property `hit_points`, which an untrusted tree may not")
	var text := JSON.stringify({"wits": 1, "root": {"kind": "check", "condition": "body.hit_points > 0"}})
	assert_eq(BehaviorTreeResource.from_json(text, false), null)


func test_a_json_file_as_a_subtree_names_the_cure():
	var file := FileAccess.open("user://inner.json", FileAccess.WRITE)
	file.store_string(tree_of(probe("a")).to_json())
	file.close()
	expect_error("user://inner.json is a JSON. Import it in the tree editor, save it as a .tres")
	assert_eq(tree_of({"kind": "subtree", "tree": "user://inner.json"}).validate().size(), 1)
