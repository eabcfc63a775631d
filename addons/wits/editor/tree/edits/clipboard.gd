@tool
extends RefCounted
## Copies of tasks, with the keys that they use, for any open tree.

const _Statics := preload("../../statics.gd")
const _Document := preload("../document.gd")
const _Slot := preload("../slot.gd")
const _TaskIds := preload("../task_ids.gd")
const _Keys := preload("keys.gd")
const _Structure := preload("structure.gd")


static func is_empty() -> bool:
	return _Statics.copied_tasks.is_empty()


static func copy(document: _Document, slots: Array[_Slot]) -> void:
	_Statics.copied_tasks = _new_copies(_Structure.tasks_in(slots))
	_copy_keys(document, slots)


## Cut tasks keep their ids, since pasting them is a move.
static func cut(document: _Document, slots: Array[_Slot]) -> void:
	_Statics.copied_tasks = _copies(_Structure.tasks_in(slots))
	_copy_keys(document, slots)
	document.edit("Cut Tasks", _Structure.splice.bind(slots, null, 0, []))


## Also adds the keys that the tree lacks.
static func paste(document: _Document, near: _Slot) -> void:
	var tasks := _copies(_Statics.copied_tasks)
	var taken := document.get_tasks().map(func(task: WitsTask) -> String: return task.task_uid)
	for task: WitsTask in tasks:
		_TaskIds.clear(task, taken)
	var add_keys := _Keys.merge.bind(document.tree, _Statics.copied_keys, _Statics.copied_key_details)
	_Structure.add(document, tasks, near, "Paste Tasks", add_keys)


## Puts copies after the last of [param slots].
static func repeat(document: _Document, slots: Array[_Slot]) -> void:
	var copies := _new_copies(_Structure.tasks_in(slots))
	_Structure.insert(document, copies, slots[-1].holder, slots[-1].index + 1, "Duplicate Tasks")


static func _copy_keys(document: _Document, slots: Array[_Slot]) -> void:
	_Statics.copied_keys = _Keys.used_by_tasks(document.tree, document.get_tasks_under(slots))
	_Statics.copied_key_details = _Keys.details_of(document.tree, _Statics.copied_keys)


static func _new_copies(tasks: Array) -> Array:
	var copies := _copies(tasks)
	for task: WitsTask in copies:
		_TaskIds.clear(task)
	return copies


static func _copies(tasks: Array) -> Array:
	return tasks.map(func(task: WitsTask) -> WitsTask: return task.duplicate(true))
