@tool
extends RefCounted
## What the panel can show: the open scene, a game or a saved recording.
##
## Times are in seconds. Places are in meters and seen from above, and [constant Vector2.INF] is nowhere.

## How a change of state says that the state's child failed.
const FAILED := "it failed"
const REASON_NOTE := 1
## A machine follows a failure at its next think, which comes within this many seconds.
const FAILURE_LEAD := 0.25

var title := ""

## The agent and the time of the last change of state that a reason was looked up for, and that reason.
var _explained := []
var _reason := ""


func get_start() -> float:
	return 0.0


func get_end() -> float:
	return 0.0


## Each has an id, name, path, space, state, target, awareness, level, cost, position, heading, route, target_position,
## sees_target, and cones with five numbers each: x, y, heading, range and angle. It may have problems.
func get_agents(_time: float) -> Array[Dictionary]:
	return []


## As above, and with why, tree, statuses, values, facts, memory, choices, plan and query where it has them. Its
## transitions are two task indices for each state that runs: the state before it, and itself.
func get_agent(_id: int, _time: float) -> Dictionary:
	return {}


## The outline as pairs of points, the figures that have no brain, and the sounds.
func get_scenery(_space: int, _time: float) -> Dictionary:
	return {}


func get_tree(_id: int) -> Dictionary:
	return {}


func get_states(_id: int) -> Array[Dictionary]:
	return []


func get_notes(_id: int) -> Array[Dictionary]:
	return []


## Adds to [param why], the agent's last change of state at [param time], the reason for a failure that led to it.
func add_failure_reason(why: String, id: int, time: float) -> String:
	if FAILED not in why:
		return why
	var states := get_states(id)
	var index := states.rfind_custom(func(state: Dictionary) -> bool: return state.time <= time)
	if index < 0:
		return why
	var changed_at: float = states[index].time
	if _explained != [id, changed_at]:
		_explained = [id, changed_at]
		_reason = ""
		var since := maxf(changed_at - FAILURE_LEAD, states[index - 1].time if index > 0 else -INF)
		for note in get_notes(id):
			if note.kind == REASON_NOTE and note.time >= since and note.time < changed_at:
				_reason = note.text
	return "%s (%s)" % [why, _reason] if _reason and _reason not in why else why
