extends "task.gd"
## Calls a method, and succeeds whatever that returns. Fails when there is no such node or method.

@export var node: WitsLimboParam
@export var method: StringName
@export var args: Array[WitsLimboParam] = []
## Passes the frame's [code]delta[/code] before the other arguments.
@export var args_include_delta := false
## A key that takes the result.
@export var result_var: StringName


func _limbo_tick(delta: float) -> Status:
	var object: Object = node.get_value(scene_root, blackboard)
	if not object or not object.has_method(method):
		push_error("%s: `%s` has no method `%s`, so the task fails. Correct it." % [agent.name, node, method])
		return Status.FAILURE
	var values := [delta] if args_include_delta else []
	for arg in args:
		values.append(arg.get_value(scene_root, blackboard))
	var result: Variant = object.callv(method, values)
	if result_var:
		blackboard.set_var(result_var, result)
	return Status.SUCCESS
