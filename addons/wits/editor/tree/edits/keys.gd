@tool
extends RefCounted
## Edits of the blackboard.

const Dialogs := preload("../../dialogs.gd")
const Document := preload("../document.gd")
const Slot := preload("../slot.gd")


## Returns the name that the key got.
static func add(document: Document, default: Variant) -> String:
	var key := "key"
	var number := 1
	while document.tree.blackboard.has(key):
		number += 1
		key = "key_%d" % number
	document.edit("Add Key", merge.bind(document.tree, {key: default}, true))
	return key


static func set_default(document: Document, key: String, default: Variant) -> void:
	document.edit("Set Key", merge.bind(document.tree, {key: default}, true))


static func set_shared(document: Document, key: String, is_shared: bool) -> void:
	document.edit("Share Key", _share.bind(document.tree, key, is_shared))


static func remove(document: Document, key: String) -> void:
	document.edit("Remove Key", _erase.bind(document.tree, key))


## Its uses in the tree follow it.
static func rename(document: Document, key: String, new_name: String) -> void:
	var tree := document.tree
	var problem := WitsEditorRules.get_key_name_problem(new_name)
	if new_name == key:
		return
	if problem or tree.blackboard.has(new_name):
		Dialogs.tell(problem if problem else 'There is a key called "%s" already.' % new_name)
		return
	var change := func() -> void:
		for task in document.get_tasks():
			WitsEditorRules.rename_key(task, tree.blackboard, key, new_name)
		merge(tree, {new_name: tree.blackboard[key]}, true)
		_share(tree, new_name, key in tree.shared_keys)
		_erase(tree, key)
	document.edit("Rename Key", change)


## The keys that the tasks at or under [param slots] use, with their defaults.
static func used_under(document: Document, slots: Array[Slot]) -> Dictionary:
	var blackboard := document.tree.blackboard
	var used := {}
	for slot in slots:
		for task in document.get_tasks(slot):
			for key in WitsEditorRules.get_keys_used(task, blackboard):
				used[key] = blackboard[key]
	return used.duplicate(true)


static func merge(tree: BehaviorTreeResource, keys: Dictionary, overwrite: bool) -> void:
	tree.blackboard = tree.blackboard.merged(keys.duplicate(true), overwrite)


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
