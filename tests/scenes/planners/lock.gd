extends WitsTask
## Can start unless its body is jammed, and notes what the blackboard held when it was asked.


func _check() -> bool:
	body.get_meta("keys_seen").append(brain.get_value(&"key"))
	return not body.get_meta("jammed")


func _tick(_delta):
	return SUCCESS
