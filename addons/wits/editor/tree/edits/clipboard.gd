@tool
extends RefCounted
## Copies of tasks, with the keys that they use, for any open tree.

const _Statics := preload("../../statics.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")
const _Keys := preload("keys.gd")
const _Structure := preload("structure.gd")


static func is_empty() -> bool:
	return _Statics.copied_tasks.is_empty()


static func copy(document: _Document, slots: Array[_Slot]) -> void:
	_Statics.copied_tasks = _copies(_Structure.tasks_in(slots))
	_Statics.copied_keys = _Keys.used_under(document, slots)


static func cut(document: _Document, slots: Array[_Slot]) -> void:
	copy(document, slots)
	document.edit("Cut Tasks", _Structure.splice.bind(slots, null, 0, []))


## Also adds the keys that the tree lacks.
static func paste(document: _Document, near: _Slot) -> void:
	_Structure.add(
		document,
		_copies(_Statics.copied_tasks),
		near,
		"Paste Tasks",
		_Keys.merge.bind(document.tree, _Statics.copied_keys, false)
	)


## Puts copies after the last of [param slots].
static func repeat(document: _Document, slots: Array[_Slot]) -> void:
	var copies := _copies(_Structure.tasks_in(slots))
	_Structure.insert(document, copies, slots[-1].holder, slots[-1].index + 1, "Duplicate Tasks")


static func _copies(tasks: Array) -> Array:
	return tasks.map(func(task: WitsTask) -> WitsTask: return task.duplicate(true))
