extends SceneTree
## Calls every method and sets every property of every Wits class with odd values of the declared type, one at a time.
## It prints `RESULT` and a line of JSON. Anything in its `faults` is a bug.

const Yard := preload("res://scenes/save/yard.gd")
const Faults := preload("res://scenes/soak/faults.gd")

## Only the addon's own editor calls these.
const INTERNAL := [
	"WitsScheduler", "WitsEditorParts", "WitsEditorRules", "WitsEditorSaver", "WitsEditorRecording", "WitsReference"
]
## No file can be made there.
const NOWHERE := "res://no/such/folder"

var _faults := Faults.new()
var _yard := Yard.new()
var _calls := 0
var _odd := _odd_values()


func _initialize() -> void:
	await physics_frame
	OS.add_logger(_faults)
	root.add_child(_yard)
	var classes := Array(ClassDB.get_class_list()).filter(_is_public)
	for type in classes:
		for method in ClassDB.class_get_method_list(type, true):
			if method.args and not method.name.begins_with("_"):
				await _try(type, method.name, method.args, func(subject, given): subject.callv(method.name, given))
		for property in ClassDB.class_get_property_list(type, true):
			if ClassDB.class_get_property_setter(type, property.name):
				await _try(type, property.name, [property], func(subject, given): subject.set(property.name, given[0]))
	_yard.free()
	_odd.clear()
	print("RESULT ", JSON.stringify({faults = _faults.faults, classes = classes, calls = _calls}))
	OS.remove_logger(_faults)
	quit()


func _is_public(type: String) -> bool:
	return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and type not in INTERNAL


func _try(type: String, member: String, parameters: Array, use: Callable) -> void:
	var brain := _yard.add_agent("soldier", "agent", Vector3(0, 0, 15))
	var subject := _make(type, brain)
	await physics_frame
	var usual := parameters.map(func(parameter): return _values_for(parameter, brain)[0])
	for place in parameters.size():
		for value in _values_for(parameters[place], brain):
			var given := usual.duplicate()
			given[place] = value
			_faults.context = "%s.%s(%s)" % [type, member, str(given).left(80)]
			use.call(subject, given)
			_calls += 1
			await physics_frame
	if subject is Node and subject != brain:
		subject.free()
	brain.get_parent().free()


func _make(type: String, brain: AIBrain) -> Object:
	var grid := WitsGrid.new()
	grid.size = Vector2i(8, 8)
	var given := {
		"Wits": Wits,
		"AIBrain": brain,
		"WitsGrid": grid,
		"WitsFlowField": grid.make_flow_field([Vector2i.ONE]),
		"WitsGridPath": grid.query_path(Vector2i.ZERO, Vector2i.ONE, null),
	}
	if type in given:
		return given[type]
	var made: Object = ClassDB.instantiate(type)
	if made is Node:
		brain.get_parent().add_child(made)
	return made


## The first is an ordinary one.
func _values_for(parameter: Dictionary, brain: AIBrain) -> Array:
	if parameter.type == TYPE_OBJECT:
		var known := [_yard.player, brain, _yard, brain.behavior, WitsQuery.new(), WitsGrid.new(), WitsTask.new()]
		return known.filter(func(it): return it.is_class(parameter.class_name)) + [null]
	if parameter.type == TYPE_NIL:
		return _odd.values().reduce(func(all, some): return all + some.slice(0, 3), []) + [null, brain]
	return _odd.get(parameter.type, [type_convert(null, parameter.type)])


static func _odd_values() -> Dictionary:
	var numbers := [1.0, -1.0, 0.0, NAN, INF, -INF, 1e300, 1e-300]
	var limit := (1 << 31) - 1
	return {
		TYPE_VECTOR3: numbers.map(func(number): return Vector3.ONE * number),
		TYPE_VECTOR2: numbers.map(func(number): return Vector2.ONE * number),
		TYPE_VECTOR2I: [1, -1, 0, limit, -limit - 1].map(func(number): return Vector2i.ONE * number),
		TYPE_RECT2I: [Rect2i(1, 1, 2, 2), Rect2i(1, 1, -5, -5), Rect2i(limit, limit, limit, limit)],
		TYPE_BOOL: [true, false],
		TYPE_INT: [1, -1, 0, 1 << 31, 1 << 32, (1 << 63) - 1, 1 << 63],
		TYPE_FLOAT: numbers,
		TYPE_STRING: [NOWHERE, ""],
		TYPE_STRING_NAME: [&"odd", &""],
		TYPE_PACKED_STRING_ARRAY: [PackedStringArray(["odd"]), ["", "a", "a"]],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray([1, 2, 3]), PackedByteArray()],
		TYPE_PACKED_VECTOR2_ARRAY: [PackedVector2Array([Vector2.ONE]), PackedVector2Array([Vector2.INF])],
		TYPE_PACKED_VECTOR3_ARRAY: [PackedVector3Array([Vector3.ONE]), PackedVector3Array([Vector3.INF])],
		TYPE_DICTIONARY:
		[
			{},
			Dictionary({"odd": 1.0}, TYPE_STRING, &"", null, TYPE_FLOAT, &"", null),
			Dictionary({&"odd": "odd"}, TYPE_STRING_NAME, &"", null, TYPE_NIL, &"", null),
			Dictionary({1: null}, TYPE_INT, &"", null, TYPE_OBJECT, &"Resource", null),
			{null: NAN, 2: [], "": {}},
		],
		TYPE_ARRAY:
		[
			[],
			Array([Vector2i.ONE], TYPE_VECTOR2I, &"", null),
			Array([WitsTask.new(), null], TYPE_OBJECT, &"Resource", null),
			Array([Resource.new()], TYPE_OBJECT, &"Resource", null),
			Array([1], TYPE_INT, &"", null),
			[null, "odd", NAN],
		],
	}
