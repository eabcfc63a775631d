@tool
extends RefCounted
## What a resource stores. Its parts are the resources that are saved inside it, and its links are those that have
## files of their own. The extension does the reading, since a large tree is read after every edit.

const CLASS := &"WitsEditorParts"
## Of arrays and dictionaries, which can contain themselves.
const MOST_DEPTH := 32


## A copy of the properties that a file would hold. Of a node, only those that are objects.
static func state_of(object: Object) -> Dictionary:
	return states_of([object])[0]


static func states_of(objects: Array) -> Array:
	return ClassDB.class_call_static(CLASS, &"states_of", objects)


## The resources in its own properties.
static func held_by(object: Object) -> Array[Resource]:
	return ClassDB.class_call_static(CLASS, &"held_by", object)


## Its [code]parts[/code], its [code]links[/code], and [code]stamps[/code]: a hash of each part's properties.
static func walk(whole: Resource) -> Dictionary:
	return ClassDB.class_call_static(CLASS, &"walk", whole)


## [param whole], and then its parts at any depth.
static func list(whole: Resource) -> Array[Resource]:
	return walk(whole).parts


static func links_of(whole: Resource) -> Array[Resource]:
	return walk(whole).links


## Equal for two resources whose files would say the same, and never empty.
static func contents_of(whole: Resource) -> Array:
	return [walk(whole).contents]


## Those properties of [param holder] that hold [param old], with [param new] in its place.
static func replacing(holder: Object, old: Resource, new: Resource) -> Dictionary:
	var state := state_of(holder)
	var changes := {}
	for property: String in state:
		var value: Variant = _replaced(state[property], old, new, 0)
		if [value] != [state[property]]:
			changes[property] = value
	return changes


## Sets the properties that differ.
static func assign(object: Object, state: Dictionary) -> void:
	for property: String in state:
		# In arrays, values of any two types can be compared.
		if [state[property]] != [object.get(property)]:
			object.set(property, copy_of(state[property]))


## A copy of a value's arrays and dictionaries, which shares their resources.
static func copy_of(value: Variant) -> Variant:
	return ClassDB.class_call_static(CLASS, &"copy_of", value)


static func _replaced(value: Variant, old: Resource, new: Resource, depth: int) -> Variant:
	if depth == MOST_DEPTH or not (value is Array or value is Dictionary):
		return new if is_same(value, old) else value
	var copy: Variant = value.duplicate()
	for key: Variant in range(value.size()) if value is Array else value.keys():
		copy[key] = _replaced(value[key], old, new, depth + 1)
	return copy
