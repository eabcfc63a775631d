@tool
extends RefCounted
## What the panel can show: the open scene, a game or a saved recording.
##
## Times are in seconds. Places are in metres and seen from above, and [constant Vector2.INF] is nowhere.

var title := ""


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
