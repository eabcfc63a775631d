extends "task.gd"
## Prints a line, and succeeds.

## A format string, if there are [member bb_format_parameters].
@export var text: String
## The keys whose values are put into [member text].
@export var bb_format_parameters: PackedStringArray


func _tick(_delta: float) -> int:
	var values := Array(bb_format_parameters).map(blackboard.get_var.bind(""))
	print(text % values if values else text)
	return SUCCESS
