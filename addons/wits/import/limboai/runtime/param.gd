@tool
extends Resource
## Stands in for LimboAI's [code]BBParam[/code] and its kin: a value, or the name of the key that holds it.

enum _ValueSource { SAVED_VALUE, BLACKBOARD_VAR }

const SAVED_VALUE := _ValueSource.SAVED_VALUE
const BLACKBOARD_VAR := _ValueSource.BLACKBOARD_VAR

@export var value_source := _ValueSource.SAVED_VALUE
@export var saved_value: Variant
@export var variable: StringName
## Whether a [NodePath] stands for the node that it leads to from the scene's root.
@export var is_node := false


func _to_string() -> String:
	return str(saved_value) if value_source == SAVED_VALUE else "$" + variable


func get_value(scene_root: Node, blackboard: WitsImportedBlackboard, default: Variant = null) -> Variant:
	var value: Variant = saved_value if value_source == SAVED_VALUE else blackboard.get_var(variable, default)
	return scene_root.get_node_or_null(value) if is_node and value is NodePath else value
