extends "res://scenes/brain/brain_case.gd"

const KEYS := {"health": 100, "alert": false, "word": "", "spot": {"vector": [0, 0, 0]}, "list": [], "friend": null}
const HURT := {"kind": "set", "key": "health", "expression": "health - 10"}


func test_each_type_comes_back_as_it_went_in():
	var brain := spawn(tree_of(probe("a"), KEYS))
	var list := [1, 2.5, "x", Color.RED, {"k": [self]}, RefCounted.new()]
	var values := {"health": 3.5, "alert": true, "word": 'é"', "spot": Vector3.UP, "list": list, "friend": self}
	for key in values:
		brain.set_value(key, values[key])
		assert_eq(brain.get_value(key), values[key])


func test_a_value_set_before_the_tree_or_before_ready_is_kept():
	var brain := make(null)
	brain.set_value(&"health", 5)
	assert_eq(brain.get_value(&"health"), 5.0)
	add_child(brain.get_parent())
	brain.set_value(&"alert", true)
	await frames(2)
	brain.behavior = tree_of(probe("a", {"condition": "alert and health == 5"}), KEYS)
	await frames(2)
	assert_eq(news(), "+a")


func test_values_that_were_set_follow_to_the_next_tree_and_defaults_do_not():
	var brain := spawn(tree_of(probe("a"), {"health": 100, "speed": 1, "gold": 0}))
	brain.set_value(&"health", 100)
	brain.set_value(&"gold", 3)
	brain.behavior = tree_of(probe("a"), {"health": 50, "speed": 2})
	assert_eq([brain.get_value(&"health"), brain.get_value(&"speed")], [100.0, 2.0])
	brain.behavior = tree_of(probe("a"), {"gold": 0})
	assert_eq(brain.get_value(&"gold"), 3.0)


func test_an_unknown_key_or_a_wrong_type_is_one_error_and_changes_nothing():
	var brain := spawn(tree_of(probe("a"), KEYS))
	expect_error("there is no key `helth`. Did you mean `health`?")
	brain.set_value(&"helth", 1)
	expect_error("the key `health` cannot hold a string")
	brain.set_value(&"health", "full")
	expect_error("there is no key `mana`")
	assert_eq(brain.get_value(&"mana"), null)
	assert_eq(brain.get_value(&"health"), 100.0)


func test_a_change_is_signalled_once():
	var brain := spawn(tree_of(HURT, KEYS), false)
	brain.value_changed.connect(func(key, value): diary.append("%s=%s" % [key, value]))
	brain.set_value(&"alert", true)
	brain.set_value(&"alert", true)
	assert_eq(step(brain), "alert=true health=90.0")


func test_a_freed_node_reads_null():
	var brain := spawn(tree_of(probe("a", {"condition": "friend != null"}), KEYS), false)
	var friend := Node.new()
	brain.set_value(&"friend", friend)
	assert_eq(step(brain), "+a")
	friend.free()
	assert_eq(brain.get_value(&"friend"), null)
	assert_eq(step(brain), "!a")


func test_an_array_that_contains_itself_is_taken():
	var brain := spawn(tree_of(probe("a"), KEYS))
	var list := []
	list.append_array([list, list])
	brain.set_value(&"list", list)
	assert_eq(brain.get_value(&"list").size(), 2)
	list.clear()


func test_only_overridden_keys_are_stored_with_a_scene():
	var brain := make(tree_of(probe("a"), KEYS))
	brain.set("blackboard/health", 40.0)
	var fields := brain.get_property_list().filter(func(field): return field.name.begins_with("blackboard/"))
	var stored := fields.filter(func(field): return field.usage & PROPERTY_USAGE_STORAGE)
	assert_eq(fields.size(), KEYS.size())
	assert_eq(stored.map(func(field): return field.name), ["blackboard/health"])
	assert_eq(brain.property_get_revert("blackboard/health"), 100.0)
	add_child(brain.get_parent())
	assert_eq(brain.get_value(&"health"), 40.0)


func test_a_bound_key_follows_the_body_and_the_body_follows_it():
	var brain := spawn(tree_of(HURT, KEYS), false)
	brain.bindings = {"health": "hit_points"}
	brain.get_parent().hit_points = 50.0
	assert_eq(brain.get_value(&"health"), 50.0)
	brain.think(0.1)
	assert_eq(brain.get_parent().hit_points, 40.0)
	brain.get_parent().hit_points = 10.0
	brain.set_value(&"health", 40)
	assert_eq(brain.get_parent().hit_points, 40.0)


func test_a_binding_to_no_property_is_one_error():
	var brain := spawn(tree_of(probe("a"), KEYS), false)
	brain.bindings = {"health": "hit_pionts"}
	expect_error("hit_pionts: the body has no such property")
	assert_eq([step(brain), step(brain)], ["+a", ""])


func test_a_group_holds_its_shared_keys_in_common():
	var tree := tree_of(HURT, KEYS, {"shared_keys": ["health"]})
	var brains := [spawn(tree, false), spawn(tree, false), spawn(tree, false), spawn(tree, false)]
	brains[0].group = &"red"
	brains[1].group = &"red"
	brains[0].think(0.1)
	brains[0].set_value(&"alert", true)
	brains[2].group = &"red"
	assert_eq(brains.map(func(brain): return brain.get_value(&"health")), [90.0, 90.0, 90.0, 100.0])
	assert_false(brains[1].get_value(&"alert"))
