@tool
extends RefCounted
## Moving branches into a tree of its own.

const _Dialogs := preload("../../dialogs.gd")
const _Files := preload("../../files.gd")
const _Kinds := preload("../../kinds.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")
const _TaskIds := preload("../task_ids.gd")
const _Keys := preload("keys.gd")
const _Structure := preload("structure.gd")


## A state, an option or an action means nothing without its parent. Several tasks must be neighbors in a composite.
static func can_extract(slots: Array[_Slot]) -> bool:
	var first := slots[0]
	if slots.size() == 1:
		return first.task != null and _Kinds.named(first.task.kind).parents.is_empty()
	var are_neighbours := _Structure.by_holder(slots).size() == 1 and slots[-1].index - first.index == slots.size() - 1
	return are_neighbours and _Kinds.named(first.holder.kind).family == "Composites"


## Saves the branches at [param path], and leaves a [code]subtree[/code] that ties every key that they use.
static func extract(path: String, document: _Document, slots: Array[_Slot]) -> void:
	if path == document.tree.resource_path:
		_Dialogs.tell("A tree cannot be its own subtree. Choose another file.")
		return
	var subtree := BehaviorTreeResource.new()
	subtree.root = (slots[0].task if slots.size() == 1 else _gather(slots)).duplicate(true)
	subtree.is_2d = document.tree.is_2d
	# The caller is disabled in its place, since a tree needs its root.
	var is_enabled: bool = subtree.root.task_enabled
	subtree.root.task_enabled = true
	var keys := _Keys.used_by_tasks(document.tree, document.get_tasks_under(slots) + [subtree.root])
	_Keys.merge(subtree, keys, _Keys.details_of(document.tree, keys))
	_TaskIds.fill(_Document.new(subtree).get_tasks())
	subtree = _Files.save(subtree, path)
	if not subtree:
		return
	var map := {}
	for key: String in subtree.blackboard:
		map[key] = key
	var caller := _Kinds.create("subtree")
	caller.params = {"tree": subtree, "map": map} if map else {"tree": subtree}
	caller.task_enabled = is_enabled
	document.edit("Extract to Subtree", _Structure.replace.bind([slots] as Array[Array], [caller]))
	document.pointed_at.emit([caller])


## A composite like the tasks' parent, which has only them.
static func _gather(slots: Array[_Slot]) -> WitsTask:
	var parent: WitsTask = slots[0].holder
	var root := _Kinds.create(parent.kind)
	root.params = parent.params.duplicate(true)
	var weights: Variant = root.params.get(_Structure.WEIGHTS)
	if weights is Array:
		root.set("params/" + _Structure.WEIGHTS, weights.slice(slots[0].index, slots[-1].index + 1))
	_Structure.splice([], root, 0, _Structure.tasks_in(slots))
	return root
