@tool
extends RefCounted
## Copies of tasks, with the keys that they use, for any open tree.

const Statics := preload("../../statics.gd")
const Document := preload("../document.gd")
const Slot := preload("../slot.gd")
const Keys := preload("keys.gd")
const Structure := preload("structure.gd")


static func is_empty() -> bool:
	return Statics.copied_tasks.is_empty()


static func copy(document: Document, slots: Array[Slot]) -> void:
	Statics.copied_tasks = _copies(Structure.tasks_in(slots))
	Statics.copied_keys = Keys.used_under(document, slots)


static func cut(document: Document, slots: Array[Slot]) -> void:
	copy(document, slots)
	document.edit("Cut Tasks", Structure.splice.bind(slots, null, 0, []))


## Also adds the keys that the tree lacks.
static func paste(document: Document, near: Slot) -> void:
	Structure.add(
		document,
		_copies(Statics.copied_tasks),
		near,
		"Paste Tasks",
		Keys.merge.bind(document.tree, Statics.copied_keys, false)
	)


## Puts copies after the last of [param slots].
static func repeat(document: Document, slots: Array[Slot]) -> void:
	var copies := _copies(Structure.tasks_in(slots))
	Structure.insert(document, copies, slots[-1].holder, slots[-1].index + 1, "Duplicate Tasks")


static func _copies(tasks: Array) -> Array:
	return tasks.map(func(task: WitsTask) -> WitsTask: return task.duplicate(true))
