@tool
extends BTAction
## Writes what happens to it into the agent's `trace`, and gives each of its results in turn.

@export var label := "a"
## Letters for SUCCESS, FAILURE and RUNNING. The last one stays.
@export var results := "S"

var _ticks := 0


func _generate_name() -> String:
	return "Probe %s" % LimboUtility.decorate_var(label)


func _enter() -> void:
	agent.trace.append("+" + label)


func _tick(_delta: float) -> Status:
	agent.trace.append(label)
	_ticks += 1
	return {"S": SUCCESS, "F": BT.FAILURE, "R": Status.RUNNING}[results[mini(_ticks, results.length()) - 1]]


func _exit() -> void:
	agent.trace.append("-" + label)
