@tool
extends RefCounted
## The extension's rules for the editor. Its classes are internal, so that they have no help page and are not suggested
## to users. A script cannot name such a class, so the calls go by name. Their Rust source describes each.

const CLASS := &"WitsEditorRules"


static func new_recording() -> RefCounted:
	return ClassDB.class_call_static(&"WitsEditorRecording", &"create")


static func new_saver(takes: Callable, save: Callable) -> ResourceFormatSaver:
	return ClassDB.class_call_static(&"WitsEditorSaver", &"create", takes, save)


static func get_kinds() -> Array:
	return ClassDB.class_call_static(CLASS, &"get_kinds")


static func can_hold(parent: String, others: int, child: String) -> bool:
	return ClassDB.class_call_static(CLASS, &"can_hold", parent, others, child)


static func get_findings(tree: BehaviorTreeResource) -> Array:
	return ClassDB.class_call_static(CLASS, &"get_findings", tree)


static func get_summary(task: WitsTask) -> String:
	return ClassDB.class_call_static(CLASS, &"get_summary", task)


static func get_trigger(transition: Dictionary) -> String:
	return ClassDB.class_call_static(CLASS, &"get_trigger", transition)


static func get_key_type(value: Variant) -> String:
	return ClassDB.class_call_static(CLASS, &"get_key_type", value)


static func get_key_units(tree: BehaviorTreeResource) -> Dictionary:
	return ClassDB.class_call_static(CLASS, &"get_key_units", tree)


static func get_key_name_problem(name: String) -> String:
	return ClassDB.class_call_static(CLASS, &"get_key_name_problem", name)


static func get_keys_used(task: WitsTask, blackboard: Dictionary) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"get_keys_used", task, blackboard)


static func rename_key(task: WitsTask, blackboard: Dictionary, from: String, to: String) -> void:
	ClassDB.class_call_static(CLASS, &"rename_key", task, blackboard, from, to)


static func rename_state(task: WitsTask, from: String, to: String) -> void:
	ClassDB.class_call_static(CLASS, &"rename_state", task, from, to)


static func complete(typed: String, blackboard: Dictionary) -> Array:
	return ClassDB.class_call_static(CLASS, &"complete", typed, blackboard)


static func highlight(text: String, blackboard: Dictionary) -> Array:
	return ClassDB.class_call_static(CLASS, &"highlight", text, blackboard)


static func has_errors(script: Script) -> bool:
	return ClassDB.class_call_static(CLASS, &"has_errors", script)


static func lay_out(states: Array[Rect2], ends: PackedInt32Array, labels: PackedVector2Array) -> Dictionary:
	return ClassDB.class_call_static(CLASS, &"lay_out", states, ends, labels)


static func find_cover(region: NavigationRegion3D, nodes: Array[Node]) -> Array:
	return ClassDB.class_call_static(CLASS, &"find_cover", region, nodes)


static func preview_locomotion(brain: AIBrain, regions: Array[NavigationRegion3D]) -> Dictionary:
	return ClassDB.class_call_static(CLASS, &"preview_locomotion", brain, regions)


static func find_walls(grid: WitsGrid) -> PackedVector2Array:
	return ClassDB.class_call_static(CLASS, &"find_walls", grid)


static func plot(consideration: Dictionary, count: int) -> PackedFloat32Array:
	return ClassDB.class_call_static(CLASS, &"plot", consideration, count)
