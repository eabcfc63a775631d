extends "task.gd"
## Runs one of the engine's [Expression]s on a node. Fails when that cannot be done.

@export var node: WitsLimboParam
@export var expression_string: String
@export var input_names: PackedStringArray
@export var input_values: Array[WitsLimboParam] = []
## Adds the input [code]delta[/code].
@export var input_include_delta := false
## A key that takes the result.
@export var result_var: StringName

var _expression := Expression.new()
var _is_parsed := false


func _setup() -> void:
	var names := PackedStringArray(["delta"] if input_include_delta else []) + input_names
	_is_parsed = _expression.parse(expression_string, names) == OK


func _limbo_tick(delta: float) -> Status:
	var values := [delta] if input_include_delta else []
	for input in input_values:
		values.append(input.get_value(scene_root, blackboard))
	var result: Variant = (
		_expression.execute(values, node.get_value(scene_root, blackboard), false) if _is_parsed else 0
	)
	if not _is_parsed or _expression.has_execute_failed():
		push_error("%s: `%s`: %s" % [agent.name, expression_string, _expression.get_error_text()])
		return Status.FAILURE
	if result_var:
		blackboard.set_var(result_var, result)
	return Status.SUCCESS
