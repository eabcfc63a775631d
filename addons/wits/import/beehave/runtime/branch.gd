@tool
extends WitsTask
## Runs a node of Beehave's, with the actor and the blackboard of the [code]BeehaveTree[/code] above it.

const TREE_SCRIPT := "nodes/beehave_tree.gd"
## By Beehave's numbers.
const RESULTS: Dictionary[int, int] = {0: SUCCESS, 1: FAILURE, 2: RUNNING}

## The leaf, or the top of a branch.
@export var node: NodePath

var _node: Node
var _tree: Node
var _is_condition := false
var _is_action := false


static func extends_script(object: Object, path_end: String) -> bool:
	var script: Script = object.get_script()
	while script and not script.resource_path.ends_with(path_end):
		script = script.get_base_script()
	return script != null


func _describe_task() -> String:
	return "Beehave node"


func _setup_task() -> void:
	_node = body.get_node_or_null(node)
	_tree = _node
	while _tree and not extends_script(_tree, TREE_SCRIPT):
		_tree = _tree.get_parent()
	if not _tree:
		push_error("%s has no node of a BeehaveTree at `%s`. Correct the task's `node`." % [body.name, node])
		_node = null
		return
	_is_condition = extends_script(_node, "nodes/leaves/condition.gd")
	_is_action = extends_script(_node, "nodes/leaves/action.gd")


func _enter() -> void:
	if is_instance_valid(_node):
		_node.before_run(_tree.actor, _tree.blackboard)


func _tick(_delta: float) -> int:
	if not is_instance_valid(_node):
		return FAILURE
	var status: Variant = _node.tick(_tree.actor, _tree.blackboard)
	var result: int = RESULTS.get(status, FAILURE) if status is int else FAILURE
	if _is_condition:
		_record("last_condition", _node)
		_record("last_condition_status", status)
	elif _is_action and result == RUNNING:
		_record("running_action", _node)
	return result


func _exit(aborted: bool) -> void:
	if not is_instance_valid(_node) or not is_instance_valid(_tree.actor):
		return
	if _is_action and _tree.get_running_action() == _node:
		_record("running_action", null)
	if aborted:
		_node.interrupt(_tree.actor, _tree.blackboard)
	else:
		_node.after_run(_tree.actor, _tree.blackboard)


## Where the tree's [code]get_running_action[/code] and [code]get_last_condition[/code] look.
func _record(key: String, value: Variant) -> void:
	if is_instance_valid(_tree):
		_tree.blackboard.set_value(key, value, str(_tree.actor.get_instance_id()))
