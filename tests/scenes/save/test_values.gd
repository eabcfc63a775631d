extends "res://scenes/save/patch_case.gd"
## Values come back from a save with their types, however the game stores it.

const KEEPER := {kind = "script", path = "res://scenes/save/keeper.gd"}
const LISTENER := {kind = "wait_event", event = "news", store = "list"}

var friend := Node3D.new()


func before_each():
	friend.name = "Friend"
	add_child(friend)


func values() -> Array:
	var numbers: Array[int] = [1, 2]
	var names: Array[StringName] = [&"a"]
	var nodes: Array[Node3D] = [friend]
	var no_places: Array[Vector3] = []
	var prices: Dictionary[StringName, int] = {&"axe": 3}
	var grudges: Dictionary[Node, float] = {friend: 0.5}
	return [
		[7, -9007199254740993, 7.0, 0.1 + 0.2, INF, true, null],
		["text", &"name", ^"a/b:c"],
		[Vector2(0.1, 2), Vector2i(3, -4), Vector3(1, 0.1, 3), Vector3i(1, 2, 3), Vector4(1, 2, 3, 4)],
		[Color(0.1, 0.2, 0.3, 0.4), Rect2i(1, 2, 3, 4), Quaternion.IDENTITY, Transform3D.FLIP_X.translated(Vector3.UP)],
		[numbers, names, nodes, no_places, [1, [2.0, &"deep"]]],
		[PackedByteArray([0, 255]), PackedInt32Array([1]), PackedInt64Array([1 << 60]), PackedStringArray(["a"])],
		[PackedFloat32Array([0.1]), PackedFloat64Array([0.1]), PackedColorArray([Color.RED])],
		[PackedVector2Array([Vector2.ONE]), PackedVector3Array([Vector3.ONE]), PackedVector4Array([Vector4.ONE])],
		[{friend: 3, self: [friend]}, {&"z": 1, "a": 2, 3: 4, Vector2i.ONE: 5}, prices, grudges],
	]


## The state as it is, and as it comes back from each way of storing it.
func stored(state: Dictionary) -> Array:
	return [state, JSON.parse_string(JSON.stringify(state)), bytes_to_var(var_to_bytes(state))]


## Text that differs whenever a type, an order or a value does.
func spelled(value) -> String:
	if value is Object:
		return str(value)
	if value is Array:
		return "Array[%d %s]%s" % [value.get_typed_builtin(), value.get_typed_class_name(), value.map(spelled)]
	if value is Dictionary:
		var types := [value.get_typed_key_builtin(), value.get_typed_key_class_name(), value.get_typed_value_builtin()]
		return "Dictionary%s%s" % [types, value.keys().map(func(key): return [spelled(key), spelled(value[key])])]
	return "%s %s" % [type_string(typeof(value)), var_to_str(value)]


func test_a_custom_tasks_data_comes_back_as_it_went_in():
	var tree := T.tree(KEEPER)
	var brains := [thinker(tree, "saver"), thinker(tree, "loader")]
	think(brains[0], 0.1)
	for group in values():
		for value in group.filter(func(value): return value != null):
			brains[0].set_meta(&"kept", value)
			for state in stored(brains[0].save_state()):
				brains[1].set_meta(&"loaded", "nothing")
				assert_eq(brains[1].load_state(state), OK)
				assert_eq(spelled(brains[1].get_meta(&"loaded")), spelled(value))


func test_a_key_reads_after_a_load_as_it_did_before():
	var brain := thinker(T.tree(END, {list = []}))
	for group in values():
		brain.set_value(&"list", group)
		var before := spelled(brain.get_value(&"list"))
		for state in stored(Wits.save_state()):
			brain.set_value(&"list", [])
			assert_eq(Wits.load_state(state), OK)
			assert_eq(spelled(brain.get_value(&"list")), before)


func test_a_key_comes_back_as_it_went_in():
	var brain := thinker(T.tree(END, {list = []}))
	for group in values():
		brain.set_value(&"list", group)
		var state: Dictionary = stored(Wits.save_state())[1]
		brain.set_value(&"list", [])
		assert_eq(Wits.load_state(state), OK)
		assert_eq(spelled(brain.get_value(&"list")), spelled(group))


func test_a_waiting_events_data_arrives_as_it_would_have_without_the_save():
	var brain := thinker(T.tree(T.sequence([LISTENER, END]), {list = []}))
	for group in values():
		brain.restart()
		brain.set_value(&"list", [])
		think(brain, 0.1)
		brain.send_event(&"news", group)
		var states := stored(Wits.save_state())
		think(brain, 0.1)
		var unbroken: Array = brain.get_value(&"list")
		assert_eq(unbroken.size(), group.size())
		for state in states:
			assert_eq(Wits.load_state(state), OK)
			assert_eq(brain.get_value(&"list"), [])
			think(brain, 0.1)
			assert_eq(spelled(brain.get_value(&"list")), spelled(unbroken))
