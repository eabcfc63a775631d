@tool
extends "source.gd"
## A recording.

const _Rules := preload("../../rules.gd")

var recording := _Rules.new_recording()


func get_start() -> float:
	return recording.get_start()


func get_end() -> float:
	return recording.get_end()


func get_agents(time: float) -> Array[Dictionary]:
	return recording.get_agents(time)


func get_agent(id: int, time: float) -> Dictionary:
	return recording.get_agent(id, time)


func get_scenery(space: int, time: float) -> Dictionary:
	return recording.get_scenery(space, time)


func get_tree(id: int) -> Dictionary:
	return recording.get_tree(id)


func get_states(id: int) -> Array[Dictionary]:
	return recording.get_states(id)


func get_notes(id: int) -> Array[Dictionary]:
	return recording.get_notes(id)
