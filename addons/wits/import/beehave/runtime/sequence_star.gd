extends WitsTask
## A sequence that, after a failure, starts again at the child that failed.

var _next := 0


func _tick(_delta: float) -> int:
	while _next < children.size():
		var result := tick_child(_next)
		if result != SUCCESS:
			return result
		_next += 1
	_next = 0
	return SUCCESS


func _exit(aborted: bool) -> void:
	if aborted:
		_next = 0


func _save() -> Variant:
	return _next


func _load(data: Variant) -> void:
	_next = data
