@icon("../../../icons/brain.svg")
class_name WitsLimboPlayer
extends WitsImportedBrain
## A brain for a tree from LimboAI, with the members of [code]BTPlayer[/code] that games use.

## Emitted after each [method update], with a [constant Status].
signal updated(status: int)
## Emitted when the root ends, with a [constant Status].
signal behavior_tree_finished(status: int)

## In LimboAI's numbers, which the handlers of its signals expect.
enum _Status { FRESH, RUNNING, FAILURE, SUCCESS }

## As a type, a game's own class of this name would win, so the addon uses the enum itself.
const Status := _Status
const _Plan := preload("plan.gd")

## What task scripts know as [code]agent[/code].
@export var agent_node := ^".."
## What task scripts know as [code]scene_root[/code].
@export var scene_root_node := ^".."
## Keys that mirror a property, each with a path from this node such as [code]../Health:current[/code].
@export var bound_properties: Dictionary[StringName, NodePath] = {}
## Keeps what an inherited scene had set on the [code]BTPlayer[/code], until that scene is converted too.
@export_storage var behavior_tree: Resource
@export_storage var blackboard_plan: Resource

## The brain's keys. One that is assigned becomes their parent scope.
var blackboard: WitsLimboBlackboard:
	get:
		return WitsLimboBlackboard.of(self)
	set(shared):
		WitsLimboBlackboard.of(self).set_parent(shared)

var _status := _Status.FRESH


func _ready() -> void:
	super()
	behavior_finished.connect(_on_finished)
	if behavior_tree:
		push_error("%s still has a tree of LimboAI's. Choose Convert to Wits on it in the Scene dock." % get_path())
	if has_meta(WitsLimboBlackboard._OWN):
		# These were set before there was a tree to have their keys.
		var early := blackboard.undeclared
		blackboard.undeclared = {}
		blackboard.populate_from_dict(early)
	if behavior and behavior.root is _Plan:
		(behavior.root as _Plan).apply(blackboard, get_node(scene_root_node))
	_Plan.bind_all(blackboard, self, bound_properties)


func update(delta: float) -> void:
	if active:
		_status = _Status.RUNNING
		think(delta)
		updated.emit(_status)


## What [code]BTPlayer.restart[/code] does: it aborts the running tasks, keeps cooldowns, and becomes active.
func start_over() -> void:
	interrupt()
	active = true


func get_active() -> bool:
	return active


func get_blackboard() -> WitsLimboBlackboard:
	return blackboard


func set_update_mode(mode: _UpdateMode) -> void:
	update_mode = mode


func _on_finished(succeeded: bool) -> void:
	_status = _Status.SUCCESS if succeeded else _Status.FAILURE
	behavior_tree_finished.emit(_status)
