@tool
extends RefCounted
## The names that a task's fields can offer. A task whose tree is not open has none.

const _Kinds := preload("../kinds.gd")
const _Document := preload("../tree/document.gd")
const _Pixels := preload("../pixels.gd")
const _Rules := preload("../rules.gd")

var task: WitsTask

var _document: _Document


func _init(document: _Document, edited: WitsTask) -> void:
	_document = document
	task = edited


func is_known() -> bool:
	return _document != null


func shows_pixels() -> bool:
	return _Pixels.are_shown(_document.tree if _document else null)


func get_blackboard() -> Dictionary:
	return _document.tree.blackboard if _document else {}


func get_keys(type := "any") -> Array:
	var blackboard := get_blackboard()
	var fits := func(key: Variant) -> bool: return type in ["any", _Rules.get_key_type(blackboard[key])]
	return blackboard.keys().filter(fits).map(func(key: Variant) -> String: return str(key))


func get_subtree_keys() -> Array:
	var subtree := _Kinds.subtree_of(task)
	return subtree.blackboard.keys() if subtree else []


## The states of the machine that the task is, or is in.
func get_states() -> Array:
	var slot := _document.slot_of(task) if _document else null
	var machine := slot.holder as WitsTask if slot and task.kind != "machine" else task
	return ([] + machine.children).filter(is_instance_valid).map(_Kinds.title_of) if machine else []
