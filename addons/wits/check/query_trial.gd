extends RefCounted
## Runs one query as an agent of a staged level would, from wherever the editor puts that agent and its target.

const _Stage := preload("stage.gd")

## The names of the two markers that every query has. Any other is a key's.
const AGENT := "Agent"
const TARGET := "Target"
## Meters: the height of a standing person's target.
const CHEST := 1.3
## Seconds. The agent must think, and need not move.
const INSTANT := 0.0001
const MOST_FRAMES_TO_READ := 1000

var _brain: AIBrain
var _body: Node
var _sensor: Node
var _target: Node
## The agent's keys, as its own tree had them.
var _own_values := {}
var _values := {}
## The node that stands at each key's marker.
var _nodes: Dictionary[String, Node] = {}


func _init(stage: _Stage, brain: AIBrain) -> void:
	_brain = brain
	_body = brain.get_parent()
	for key: StringName in brain.behavior.blackboard if brain.behavior else {}:
		_own_values[str(key)] = brain.get_value(key)
	for sensor in stage.get_sensors():
		sensor.enabled = true
	var type := "WitsSensor2D" if _body is Node2D else "PerceptionSensor"
	_sensor = _body.find_children("*", type, true, false).pop_front()
	if not _sensor:
		_sensor = _add(type, _body)
	_target = _add(_plain_type(), _body.get_viewport())
	var chest := _add("WitsTarget2D" if _body is Node2D else "WitsTarget", _target)
	chest.faction = &"wits_check_target"
	if chest is Node3D:
		chest.position.y = CHEST
	brain.bindings = {}
	brain.callback_mode = AIBrain.CALLBACK_MANUAL
	brain.process_mode = Node.PROCESS_MODE_ALWAYS
	_sensor.process_mode = Node.PROCESS_MODE_ALWAYS
	brain.record_reasons = true
	brain.behavior = null
	brain.active = true


## Returns once Wits has measured the body and read its mesh.
func prepare() -> void:
	for _frame in MOST_FRAMES_TO_READ:
		await _brain.get_tree().physics_frame
		_brain.advance(INSTANT)
		if not _brain._get_body().awaits_mesh:
			break


## [param tree] has the query's task as its root. [param sources] names the agent's key for each of that tree's.
func set_query(tree: BehaviorTreeResource, sources: Dictionary) -> void:
	_brain.behavior = tree
	_values.clear()
	for key: String in sources:
		if _own_values.has(sources[key]):
			_values[key] = _own_values[sources[key]]


## What [code]AIBrain.get_last_query[/code] gives, without nodes, or else a [code]reason[/code]. Each of
## [param markers] has a [code]position[/code] on the ground and a [code]facing[/code].
func run(markers: Dictionary) -> Dictionary:
	var before: float = _brain.get_last_query().get("time", -1.0)
	_put(_body, markers[AGENT], _brain._get_body().lift)
	_put(_target, markers[TARGET], 0.0)
	_brain.restart()
	for key: String in _values:
		if typeof(_values[key]) != TYPE_OBJECT or is_instance_valid(_values[key]):
			_brain.set_value(key, _values[key])
	for key: String in markers:
		if key in [AGENT, TARGET]:
			continue
		if not _nodes.has(key):
			_nodes[key] = _add(_plain_type(), _body.get_viewport())
		_put(_nodes[key], markers[key], 0.0)
		_brain.set_value(key, _nodes[key] if markers[key].is_node else markers[key].position)
	_brain._preview_queries()
	_sensor.reveal(_target)
	_brain.advance(INSTANT)
	var found := _brain.get_last_query()
	if found.get("time", before) == before:
		var reasons := _brain.get_reasons()
		return {"reason": reasons[-1].text if reasons else "the agent has no navigation mesh"}
	for point: Dictionary in found.points:
		point.erase("node")
	return found


func _put(node: Node, marker: Dictionary, lift: float) -> void:
	if node is Node2D:
		node.global_position = marker.position
		node.global_rotation = marker.facing.angle()
	else:
		node.global_position = marker.position + Vector3.UP * lift
		node.global_rotation = Vector3(0.0, atan2(-marker.facing.x, -marker.facing.z), 0.0)


func _plain_type() -> String:
	return "Node2D" if _body is Node2D else "Node3D"


func _add(type: String, parent: Node) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.set_meta(_Stage.META, true)
	parent.add_child(node, false, Node.INTERNAL_MODE_BACK if parent is Viewport else Node.INTERNAL_MODE_DISABLED)
	return node
