extends WitsTask
## What a converted task script extends. It has the members of LimboAI's [code]BTTask[/code] that tasks use.
##
## Its [code]_limbo_tick[/code] is LimboAI's [code]_tick[/code], and gives a [constant Status]. A script that has
## Wits' own [code]_tick[/code] is ticked through that.

## In LimboAI's numbers.
enum _Status { FRESH, RUNNING, FAILURE, SUCCESS }

## As a type, a game's own class of this name would win, so the addon uses the enum itself.
const Status := _Status
const WitsLimboParam := preload("param.gd")

## By Wits' numbers.
const _STATUSES: Array[_Status] = [_Status.FRESH, _Status.SUCCESS, _Status.FAILURE, _Status.RUNNING]

var agent: Node
var scene_root: Node
var blackboard: WitsLimboBlackboard
## The seconds since the task was entered.
var elapsed_time: float:
	get:
		return brain.get_time() - _entered_at

var _entered_at := 0.0
var _limbo_children: Array[WitsLimboChild] = []


## A child, as its parent's script sees it.
class WitsLimboChild:
	var status := _Status.FRESH
	var index: int
	## An id, since the parent holds its children.
	var parent_id: int

	func execute(_delta: float) -> _Status:
		status = _STATUSES[(instance_from_id(parent_id) as WitsTask).tick_child(index)]
		return status

	func abort() -> void:
		(instance_from_id(parent_id) as WitsTask).abort_child(index)
		status = _Status.FRESH

	func get_status() -> _Status:
		return status

	func get_index() -> int:
		return index


static func decorate_var(variable: String) -> String:
	return "$" + variable


static func decorate_output_var(variable: String) -> String:
	return "➜$" + variable


func _setup_task() -> void:
	var player := brain as WitsLimboPlayer
	agent = brain.get_node(player.agent_node) if player else body
	scene_root = brain.get_node(player.scene_root_node) if player else body
	blackboard = WitsLimboBlackboard.of(brain)
	for index in children.size():
		_limbo_children.append(WitsLimboChild.new())
		_limbo_children[index].index = index
		_limbo_children[index].parent_id = get_instance_id()
	_entered_at = brain.get_time()
	_setup()


func _setup() -> void:
	pass


func _limbo_tick(delta: float) -> _Status:
	return get_child(0).execute(delta) if _limbo_children else _Status.FAILURE


func _save() -> Variant:
	return _entered_at


func _load(data: Variant) -> void:
	_entered_at = data


func get_agent() -> Node:
	return agent


func get_scene_root() -> Node:
	return scene_root


func get_blackboard() -> WitsLimboBlackboard:
	return blackboard


func get_elapsed_time() -> float:
	return elapsed_time


func get_child(index: int) -> WitsLimboChild:
	return _limbo_children[index]


func get_child_count() -> int:
	return children.size()


func get_enabled_child_count() -> int:
	return children.size()


## A converted [code]_enter[/code] starts with this.
func _note_entry() -> void:
	_entered_at = brain.get_time()
	for child in _limbo_children:
		child.status = _Status.FRESH
