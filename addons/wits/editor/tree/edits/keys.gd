@tool
extends RefCounted
## Edits of the blackboard.

const _Dialogs := preload("../../dialogs.gd")
const _Files := preload("../../files.gd")
const _Kinds := preload("../../kinds.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")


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


## Its uses follow it: in the tree, and in the [code]map[/code] of each tree file that calls this one.
static func rename(document: _Document, key: String, new_name: String) -> void:
	var tree := document.tree
	var problem := _Rules.get_key_name_problem(new_name)
	if new_name == key:
		return
	if problem or tree.blackboard.has(new_name):
		_Dialogs.tell(problem if problem else 'There is a key called "%s" already.' % new_name)
		return
	var callers := _callers_that_tie(tree, key)
	var change := func() -> void:
		for caller in callers:
			var map := {}
			for inner: Variant in caller.params.map:
				map[new_name if inner == key else inner] = caller.params.map[inner]
			caller.params = caller.params.merged({"map": map}, true)
		for task in document.get_tasks():
			_Rules.rename_key(task, tree.blackboard, key, new_name)
		merge(tree, {new_name: tree.blackboard[key]}, true)
		_share(tree, new_name, key in tree.shared_keys)
		_erase(tree, key)
	var others: Array[BehaviorTreeResource] = []
	for other: BehaviorTreeResource in callers.values():
		if other not in others:
			others.append(other)
	document.edit("Rename Key", change, [], others)
	if others:
		var titles := ", ".join(others.map(_Kinds.file_title))
		_Dialogs.tell('Also renamed "%s" where %s calls this tree.' % [key, titles], EditorToaster.SEVERITY_INFO)


## The keys that the tasks at or under [param slots] use, with their defaults.
static func used_under(document: _Document, slots: Array[_Slot]) -> Dictionary:
	var blackboard := document.tree.blackboard
	var used := {}
	for slot in slots:
		for task in document.get_tasks(slot):
			for key in _Rules.get_keys_used(task, blackboard):
				used[key] = blackboard[key]
	return used.duplicate(true)


static func merge(tree: BehaviorTreeResource, keys: Dictionary, overwrite: bool) -> void:
	tree.blackboard = tree.blackboard.merged(keys.duplicate(true), overwrite)


## Each [code]subtree[/code] task that runs [param tree] and ties its [param key], with the tree that it is in.
static func _callers_that_tie(tree: BehaviorTreeResource, key: String) -> Dictionary[WitsTask, BehaviorTreeResource]:
	var callers: Dictionary[WitsTask, BehaviorTreeResource] = {}
	for path in _Files.get_trees():
		var other := (load(path) if _may_call(path, tree.resource_path) else null) as BehaviorTreeResource
		for slot: _Slot in _Slot.list(other) if other and other != tree else []:
			var map: Variant = slot.task.params.get("map") if _Kinds.subtree_of(slot.task) == tree else null
			if map is Dictionary and map.has(key):
				callers[slot.task] = other
	return callers


## Spares loading the trees that have nothing to do with it. One that is loaded may have changed since it was saved.
static func _may_call(path: String, callee: String) -> bool:
	if not FileAccess.file_exists(path):
		return false
	if ResourceLoader.has_cached(path) or callee in "\n".join(ResourceLoader.get_dependencies(path)):
		return true
	# A subtree that is given as a string is no dependency.
	return path.get_extension() == "tres" and callee in FileAccess.get_file_as_string(path)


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
