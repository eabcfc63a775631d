extends "task.gd"
## Compares a key or a property of the agent with a value, or writes to it, by GDScript's own operators.

const COMPARISONS: Array[String] = ["==", "<", "<=", ">", ">=", "!="]
const ASSIGNMENTS: Array[String] = ["=", "+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^="]

## The key, unless [member property] is set.
@export var variable: StringName
@export var property: StringName
## A comparison such as [code]<[/code], which succeeds when it holds, or an assignment such as [code]+=[/code].
@export var operator := "="
@export var value: WitsLimboParam

var _expression := Expression.new()


func _setup() -> void:
	var symbol := operator if operator in COMPARISONS else operator.trim_suffix("=")
	_expression.parse("left %s right" % symbol if symbol else "right", ["left", "right"])


func _tick(_delta: float) -> int:
	var left: Variant = agent.get(property) if property else blackboard.get_var(variable)
	var right: Variant = value.get_value(scene_root, blackboard)
	var result: Variant = _expression.execute([left, right], null, false)
	if operator in COMPARISONS:
		return SUCCESS if result and not _expression.has_execute_failed() else FAILURE
	if _expression.has_execute_failed():
		push_error("%s: `%s%s %s`: %s" % [agent.name, variable, property, operator, _expression.get_error_text()])
		return FAILURE
	if property:
		agent.set(property, result)
	else:
		blackboard.set_var(variable, result)
	return SUCCESS
