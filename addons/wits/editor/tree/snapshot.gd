@tool
extends RefCounted
## What a tree and its tasks hold at one moment. Undo puts one back, so no edit needs an inverse of its own.

const _Snapshot := preload("snapshot.gd")
const _Slot := preload("slot.gd")

const TREE_PROPERTIES: Array[StringName] = [&"blackboard", &"shared_keys", &"root"]
const TASK_PROPERTIES: Array[StringName] = [&"kind", &"name", &"comment", &"condition", &"params", &"children"]
const EXPORTED := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE

var states: Dictionary[Resource, Dictionary] = {}


static func of(tree: BehaviorTreeResource, slots: Array[_Slot]) -> _Snapshot:
	var snapshot := _Snapshot.new()
	snapshot._note(tree, TREE_PROPERTIES)
	for slot in slots:
		if slot.task:
			snapshot._note(slot.task, TASK_PROPERTIES + exports_of(slot.task))
	return snapshot


static func exports_of(task: WitsTask) -> Array[StringName]:
	var names: Array[StringName] = []
	if task.get_script():
		for property: Dictionary in task.get_script().get_script_property_list():
			if property.usage & EXPORTED == EXPORTED:
				names.append(property.name)
	return names


## Only the resources that [param other] lacks, or has in another state.
func without(other: _Snapshot) -> _Snapshot:
	var rest := _Snapshot.new()
	for resource in states:
		if states[resource] != other.states.get(resource, {}):
			rest.states[resource] = states[resource]
	return rest


func restore() -> void:
	for resource in states:
		for property: StringName in states[resource]:
			var value: Variant = states[resource][property]
			# In arrays, values of any two types can be compared.
			if [value] != [resource.get(property)]:
				resource.set(property, _copy(value))


func _note(resource: Resource, properties: Array[StringName]) -> void:
	var state := {}
	for property in properties:
		state[property] = _copy(resource.get(property))
	states[resource] = state


static func _copy(value: Variant) -> Variant:
	if value is Array or value is Dictionary:
		return value.duplicate(true)
	return value.duplicate() if value is PackedStringArray else value
