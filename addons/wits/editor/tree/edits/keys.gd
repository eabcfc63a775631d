@tool
extends RefCounted
## Edits of the blackboard.

const _Kinds := preload("../../kinds.gd")
const _Parts := preload("../../parts.gd")
const _Pixels := preload("../../pixels.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _KeyTypes := preload("../key_types.gd")

## The properties of a query and of its tests that are expressions.
const QUERY_EXPRESSIONS: Array[String] = ["around", "toward", "to", "expression"]


## Why a new key cannot have this name, or an empty string.
static func get_name_problem(tree: BehaviorTreeResource, key: String) -> String:
	return 'There is a key called "%s" already.' % key if tree.blackboard.has(key) else _Rules.get_key_name_problem(key)


## In alphabetical order.
static func get_groups(tree: BehaviorTreeResource) -> PackedStringArray:
	var groups := []
	for key: Variant in tree.blackboard:
		var group := _KeyTypes.detail_of(tree, str(key), "group")
		if group and group not in groups:
			groups.append(group)
	groups.sort_custom(func(a: String, b: String) -> bool: return a.naturalnocasecmp_to(b) < 0)
	return groups


## Returns the name that the key got.
static func add(document: _Document, type: String, group := "") -> String:
	var tree := document.tree
	var key := "key"
	var number := 1
	while tree.blackboard.has(key):
		number += 1
		key = "key_%d" % number
	var change := func() -> void:
		declare(tree, key, type, _KeyTypes.blank(type, _Pixels.are_shown(tree)))
		put_detail(tree, key, "group", group)
	document.edit("Add Key", change)
	return key


## With [param is_gradual], quick edits are one undo step, as in dragging a slider.
static func set_default(document: _Document, key: String, default: Variant, is_gradual := false) -> void:
	var type := _KeyTypes.type_of(document.tree, key)
	document.edit("Set Key", declare.bind(document.tree, key, type, default), [key] if is_gradual else [])


## It keeps its default if the new type can hold that.
static func set_type(document: _Document, key: String, type: String) -> void:
	var tree := document.tree
	var default: Variant = _KeyTypes.converted(tree.blackboard[key], type, _Pixels.are_shown(tree))
	document.edit("Set Key Type", declare.bind(tree, key, type, default))


static func set_detail(document: _Document, keys: Array, detail: String, text: String) -> void:
	var change := func() -> void:
		for key: Variant in keys:
			put_detail(document.tree, str(key), detail, text)
	document.edit("Set Key " + detail.capitalize(), change, keys + [detail])


## An empty name takes its keys out of any group.
static func rename_group(document: _Document, group: String, new_name: String) -> void:
	var is_in_it := func(key: Variant) -> bool: return _KeyTypes.detail_of(document.tree, str(key), "group") == group
	set_detail(document, document.tree.blackboard.keys().filter(is_in_it), "group", new_name.strip_edges())


## Adds a key, or gives one a type and a default.
static func declare(tree: BehaviorTreeResource, key: String, type: String, default: Variant) -> void:
	tree.blackboard = tree.blackboard.merged({key: _Parts.copy_of(default)}, true)
	put_detail(tree, key, "type", type if type in _KeyTypes.DECLARED else "")


## An empty text removes the detail, and a key with no details has no entry.
static func put_detail(tree: BehaviorTreeResource, key: String, detail: String, text: String) -> void:
	var all: Dictionary = tree.key_details.duplicate(true)
	var details: Dictionary = all[key] if all.get(key) is Dictionary else {}
	details[detail] = text
	all[key] = details
	if text.is_empty():
		details.erase(detail)
	if details.is_empty():
		all.erase(key)
	tree.key_details = all


static func set_shared(document: _Document, key: String, is_shared: bool) -> void:
	document.edit("Share Key", _share.bind(document.tree, key, is_shared))


static func remove(document: _Document, key: String) -> void:
	document.edit("Remove Key", _erase.bind(document.tree, key))


## Only in the blackboard. [code]key_rename.gd[/code] takes its uses along.
static func rename(tree: BehaviorTreeResource, key: String, new_name: String) -> void:
	tree.blackboard = with_renamed(tree.blackboard, key, new_name)
	tree.key_details = with_renamed(tree.key_details, key, new_name)
	_share(tree, new_name, key in tree.shared_keys)
	_share(tree, key, false)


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


## The keys that one task and its queries use. A custom task counts as using those that its script has in quotes, or
## that an export holds the name of.
static func used_by(task: WitsTask, blackboard: Dictionary) -> PackedStringArray:
	var keys := _Rules.get_keys_used(task, blackboard)
	if task.params.has("query"):
		for query in queries_of(task):
			keys.append_array(used_by_query(query, blackboard))
	var script := _Kinds.script_of(task)
	var text := str(_Kinds.exports_of(task).values()) if script else ""
	while script:
		text += script.source_code.replace("'", '"')
		script = script.get_base_script()
	for key: Variant in blackboard if text else {}:
		if '"%s"' % key in text:
			keys.append(key)
	return keys


## The keys that [param tasks] use, with their defaults.
static func used_by_tasks(tree: BehaviorTreeResource, tasks: Array) -> Dictionary:
	var used := {}
	for task: WitsTask in tasks:
		for key in used_by(task, tree.blackboard):
			used[key] = tree.blackboard[key]
	return used.duplicate(true)


## The entries of [member BehaviorTreeResource.key_details] for [param keys].
static func details_of(tree: BehaviorTreeResource, keys: Dictionary) -> Dictionary:
	var details := {}
	for key: Variant in keys:
		if tree.key_details.has(key):
			details[key] = tree.key_details[key]
	return details.duplicate(true)


## Adds those of [param keys] that the tree lacks, each with its entry in [param details].
static func merge(tree: BehaviorTreeResource, keys: Dictionary, details: Dictionary) -> void:
	for key: Variant in details:
		if not tree.blackboard.has(key):
			tree.key_details = tree.key_details.merged({key: _Parts.copy_of(details[key])}, true)
	tree.blackboard = tree.blackboard.merged(keys.duplicate(true))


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
	tree.key_details = details_of(tree, blackboard)
	_share(tree, key, false)


static func _share(tree: BehaviorTreeResource, key: String, is_shared: bool) -> void:
	var shared := tree.shared_keys.duplicate()
	shared.erase(key)
	if is_shared:
		shared.append(key)
	tree.shared_keys = shared
