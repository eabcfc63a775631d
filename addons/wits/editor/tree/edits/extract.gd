@tool
extends RefCounted
## Moving a branch into a tree of its own.

const Dialogs := preload("../../dialogs.gd")
const Kinds := preload("../../kinds.gd")
const Document := preload("../document.gd")
const Slot := preload("../slot.gd")
const Keys := preload("keys.gd")
const Structure := preload("structure.gd")


## A state, an option or an action means nothing without its parent.
static func can_extract(slot: Slot) -> bool:
	return slot.task != null and Kinds.named(slot.task.kind).parents.is_empty()


## Saves the branch at [param path], and leaves a [code]subtree[/code] that ties every key that the branch uses.
static func extract(path: String, document: Document, slot: Slot) -> void:
	if path == document.tree.resource_path:
		Dialogs.tell("A tree cannot be its own subtree. Choose another file.")
		return
	var subtree := BehaviorTreeResource.new()
	subtree.blackboard = Keys.used_under(document, [slot])
	subtree.root = slot.task.duplicate(true)
	if not Dialogs.save(subtree, path):
		return
	var map := {}
	for key: String in subtree.blackboard:
		map[key] = key
	var caller := Kinds.create("subtree")
	caller.params = {"tree": subtree, "map": map} if map else {"tree": subtree}
	document.edit("Extract to Subtree", Structure.replace.bind(slot, caller))
	document.pointed_at.emit([caller])
