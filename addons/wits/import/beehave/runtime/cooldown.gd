extends WitsTask
## Fails for a while after its child has ended. Unlike [code]cooldown[/code], its time passes only while it is ticked.

@export var seconds := 0.0

var _left := 0.0


func _tick(_delta: float) -> int:
	if _left > 0.0:
		_left -= body.get_physics_process_delta_time()
		return FAILURE
	var result := tick_child(0)
	if result != RUNNING:
		_left = seconds
	return result


func _save() -> Variant:
	return _left


func _load(data: Variant) -> void:
	_left = data
