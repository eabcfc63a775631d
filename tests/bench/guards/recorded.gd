extends "res://bench/guards/yard.gd"
## The yard, while Wits records it for the debugger.


func _enter_tree() -> void:
	Wits.start_recording()
