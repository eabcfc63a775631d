@tool
extends RefCounted
## Moving a branch into a tree of its own.

const _Dialogs := preload("../../dialogs.gd")
const _Files := preload("../../files.gd")
const _Kinds := preload("../../kinds.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")
const _TaskIds := preload("../task_ids.gd")
const _Keys := preload("keys.gd")
const _Structure := preload("structure.gd")


## A state, an option or an action means nothing without its parent.
static func can_extract(slot: _Slot) -> bool:
	return slot.task != null and _Kinds.named(slot.task.kind).parents.is_empty()


## Saves the branch at [param path], and leaves a [code]subtree[/code] that ties every key that the branch uses.
static func extract(path: String, document: _Document, slot: _Slot) -> void:
	if path == document.tree.resource_path:
		_Dialogs.tell("A tree cannot be its own subtree. Choose another file.")
		return
	var subtree := BehaviorTreeResource.new()
	subtree.blackboard = _Keys.used_under(document, [slot])
	subtree.is_2d = document.tree.is_2d
	subtree.root = slot.task.duplicate(true)
	_TaskIds.fill(_Document.new(subtree).get_tasks())
	subtree = _Files.save(subtree, path)
	if not subtree:
		return
	var map := {}
	for key: String in subtree.blackboard:
		map[key] = key
	var caller := _Kinds.create("subtree")
	caller.params = {"tree": subtree, "map": map} if map else {"tree": subtree}
	document.edit("Extract to Subtree", _Structure.replace.bind(slot, caller))
	document.pointed_at.emit([caller])
