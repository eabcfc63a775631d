@tool
extends RefCounted
## What a resource stores. Its parts are the resources that are saved inside it, and its links are those that have
## files of their own.

const _Kinds := preload("kinds.gd")

## Of arrays and dictionaries, which can contain themselves.
const MOST_DEPTH := 32
## What a task stores, if it has no script or metadata. Asking each task of a large tree for its list takes too long.
const TASK_PROPERTIES: Array[String] = [
	"kind",
	"task_uid",
	"name",
	"comment",
	"condition",
	"children",
	"params",
	"resource_local_to_scene",
	"resource_name",
	"script"
]


## The properties that a file would hold. Of a node, only those that are objects.
static func state_of(object: Object) -> Dictionary:
	var state := {}
	if object is WitsTask and not _Kinds.has_script(object) and object.get_meta_list().is_empty():
		for property in TASK_PROPERTIES:
			state[property] = object.get(property)
		return state
	for property in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and (object is Resource or property.type == TYPE_OBJECT):
			state[property.name] = object.get(property.name)
	return state


## The resources in its own properties.
static func held_by(object: Object) -> Array[Resource]:
	var held: Array[Resource] = []
	var note := func(resource: Resource) -> Resource:
		held.append(resource)
		return resource
	map(state_of(object), note)
	return held


## [param whole], and then its parts at any depth.
static func list(whole: Resource) -> Array[Resource]:
	return _walk(whole).parts


static func links_of(whole: Resource) -> Array[Resource]:
	return _walk(whole).links


## Equal for two resources whose files would say the same.
static func contents_of(whole: Resource) -> Array:
	return _walk(whole).contents


## A copy of [param value], with what [param change] gives for each resource in it.
static func map(value: Variant, change: Callable, depth := 0) -> Variant:
	if value is Resource:
		return change.call(value)
	if depth == MOST_DEPTH or typeof(value) < TYPE_DICTIONARY:
		return value
	var copy: Variant = value.duplicate()
	if value is Array:
		for index: int in value.size():
			copy[index] = map(value[index], change, depth + 1)
	elif value is Dictionary:
		# In one order, whatever order they were added in.
		var keys := []
		for key: Variant in value:
			if typeof(value[key]) >= TYPE_OBJECT and value[key]:
				keys.append(key)
			elif typeof(value[key]) >= TYPE_DICTIONARY:
				copy[key] = value[key].duplicate()
		keys.sort_custom(_is_before)
		for key: Variant in keys:
			copy[key] = map(value[key], change, depth + 1)
	return copy


## Those properties of [param holder] that hold [param old], with [param new] in its place.
static func replacing(holder: Object, old: Resource, new: Resource) -> Dictionary:
	var state := state_of(holder)
	var changes := {}
	for property: String in state:
		var value: Variant = map(state[property], func(held: Resource) -> Resource: return new if held == old else held)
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
	return map(value, func(resource: Resource) -> Resource: return resource)


static func _is_before(key: Variant, other: Variant) -> bool:
	return str(key) < str(other)


static func _walk(whole: Resource) -> _Walk:
	var walk := _Walk.new()
	walk.parts.append(whole)
	walk.marks[whole] = 0
	while walk.contents.size() < walk.parts.size():
		var part := walk.parts[walk.contents.size()]
		walk.contents.append(map(state_of(part), walk.note) if part is not Script else part.source_code)
		# A typed array takes no other mark than a resource, so the marks stand apart from the values.
		walk.contents[-1] = [walk.contents[-1], walk.met]
		walk.met = []
	return walk


class _Walk:
	var parts: Array[Resource] = []
	var links: Array[Resource] = []
	## For each part, its state without resources, and the marks of those.
	var contents := []
	var marks: Dictionary[Resource, Variant] = {}
	var met := []

	func note(resource: Resource) -> Resource:
		if not marks.has(resource):
			if resource.is_built_in():
				marks[resource] = parts.size()
				parts.append(resource)
			else:
				# By identity, since a link follows a file that is moved. A missing file's stand-in has none.
				var is_loaded := ResourceLoader.get_cached_ref(resource.resource_path) == resource
				marks[resource] = str(resource.get_instance_id()) if is_loaded else resource.resource_path
				links.append(resource)
		met.append(marks[resource])
		return null
