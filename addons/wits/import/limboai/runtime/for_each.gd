extends "task.gd"
## Runs its child for each element of an array. Unlike [code]for_each[/code], it takes at most one in a think.

## The key that holds the array.
@export var array_var: StringName
## The key that takes each element.
@export var save_var: StringName

var _index := 0


func _enter() -> void:
	_index = 0


func _tick(_delta: float) -> int:
	var array := Array(blackboard.get_var(array_var, []))
	if _index >= array.size():
		return SUCCESS
	blackboard.set_var(save_var, array[_index])
	var result := tick_child(0)
	if result != SUCCESS:
		return result
	_index += 1
	return SUCCESS if _index == array.size() else RUNNING


func _save() -> Variant:
	return _index


func _load(data: Variant) -> void:
	_index = data
