@tool
extends RefCounted
## Edits of the blackboard.

const _Kinds := preload("../../kinds.gd")
const _Parts := preload("../../parts.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")

## The properties of a query and of its tests that are expressions.
const QUERY_EXPRESSIONS: Array[String] = ["around", "toward", "to", "expression"]


## Returns the name that the key got.
static func add(document: _Document, default: Variant) -> String:
	var key := "key"
	var number := 1
	while document.tree.blackboard.has(key):
		number += 1
		key = "key_%d" % number
	document.edit("Add Key", merge.bind(document.tree, {key: default}, true))
	return key


static func set_default(document: _Document, key: String, default: Variant) -> void:
	document.edit("Set Key", merge.bind(document.tree, {key: default}, true))


static func set_shared(document: _Document, key: String, is_shared: bool) -> void:
	document.edit("Share Key", _share.bind(document.tree, key, is_shared))


static func remove(document: _Document, key: String) -> void:
	document.edit("Remove Key", _erase.bind(document.tree, key))


## Only in the blackboard. [code]key_rename.gd[/code] takes its uses along.
static func rename(tree: BehaviorTreeResource, key: String, new_name: String) -> void:
	merge(tree, {new_name: tree.blackboard[key]}, true)
	_share(tree, new_name, key in tree.shared_keys)
	_erase(tree, key)


static func with_renamed(by_key: Dictionary, key: String, new_name: String) -> Dictionary:
	var renamed := {}
	for old: Variant in by_key:
		renamed[new_name if str(old) == key else old] = by_key[old]
	return renamed


## Whether a [code]subtree[/code] task in [param whole] runs [param tree] and ties its [param key].
static func is_tied_in(whole: Resource, tree: BehaviorTreeResource, key: String) -> bool:
	return _Parts.list(whole).any(_ties.bind(tree, key))


static func rename_in_maps(whole: Resource, tree: BehaviorTreeResource, key: String, new_name: String) -> void:
	for caller: WitsTask in _Parts.list(whole).filter(_ties.bind(tree, key)):
		caller.params = caller.params.merged({"map": with_renamed(caller.params.map, key, new_name)}, true)


static func queries_of(task: WitsTask) -> Array[WitsQuery]:
	var held := _Parts.held_by(task)
	var path: Variant = task.params.get("query")
	if path is String and ResourceLoader.exists(path):
		held.append(load(path))
	var queries: Array[WitsQuery] = []
	queries.assign(held.filter(func(resource: Resource) -> bool: return resource is WitsQuery))
	return queries


static func used_by_query(query: WitsQuery, blackboard: Dictionary) -> PackedStringArray:
	var keys := PackedStringArray()
	for part in _Parts.list(query):
		for property in _expressions_of(part):
			keys.append_array(_Rules.get_keys_used(_task_with(part.get(property)), blackboard))
	return keys


static func rename_in_query(query: WitsQuery, blackboard: Dictionary, key: String, new_name: String) -> void:
	for part in _Parts.list(query):
		for property in _expressions_of(part):
			var task := _task_with(part.get(property))
			_Rules.rename_key(task, blackboard, key, new_name)
			part.set(property, task.condition)


## The keys that the tasks at or under [param slots] use, with their defaults.
static func used_under(document: _Document, slots: Array[_Slot]) -> Dictionary:
	var blackboard := document.tree.blackboard
	var used := {}
	for slot in slots:
		for task in document.get_tasks(slot):
			var keys := _Rules.get_keys_used(task, blackboard)
			for query in queries_of(task):
				keys.append_array(used_by_query(query, blackboard))
			for key in keys:
				used[key] = blackboard[key]
	return used.duplicate(true)


static func merge(tree: BehaviorTreeResource, keys: Dictionary, overwrite: bool) -> void:
	tree.blackboard = tree.blackboard.merged(keys.duplicate(true), overwrite)


static func _ties(part: Resource, tree: BehaviorTreeResource, key: String) -> bool:
	var map: Variant = part.params.get("map") if part is WitsTask else null
	return map is Dictionary and map.has(key) and _Kinds.subtree_of(part) == tree


static func _expressions_of(part: Resource) -> Array[String]:
	var has_it := func(property: String) -> bool:
		return (part is WitsQuery or part is WitsQueryTest) and property in part
	return QUERY_EXPRESSIONS.filter(has_it)


## The rules read expressions only as parts of tasks.
static func _task_with(expression: String) -> WitsTask:
	var task := WitsTask.new()
	task.condition = expression
	return task


static func _erase(tree: BehaviorTreeResource, key: String) -> void:
	var blackboard := tree.blackboard.duplicate()
	blackboard.erase(key)
	tree.blackboard = blackboard
	_share(tree, key, false)


static func _share(tree: BehaviorTreeResource, key: String, is_shared: bool) -> void:
	var shared := tree.shared_keys.duplicate()
	shared.erase(key)
	if is_shared:
		shared.append(key)
	tree.shared_keys = shared
