extends WitsTask
## Gives its child's result, or aborts the child and fails when that has had so many ticks.

@export var ticks := 0.0

var _used := 0


func _enter() -> void:
	_used = 0


func _tick(_delta: float) -> int:
	if _used >= ticks:
		return FAILURE
	_used += 1
	return tick_child(0)


func _save() -> Variant:
	return _used


func _load(data: Variant) -> void:
	_used = data
