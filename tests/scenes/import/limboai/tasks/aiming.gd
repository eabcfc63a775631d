class_name AimingAction
extends BTAction
## A base for tasks that need a target.

enum Outcome { SUCCESS, FAILURE }

@export var target_var := &"target"

var body: Node2D


func _setup() -> void:
	body = agent
	blackboard.set_var(&"steps", [])


func get_target() -> Node2D:
	return blackboard.get_var(target_var, null)
