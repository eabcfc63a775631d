@tool
extends "recorded.gd"
## A game that the editor started. Its recording stays when it ends.

signal changed
## [param id] is the agent that stopped it, or 0.
signal halted(id: int)
signal ended

const _Dialogs := preload("../../dialogs.gd")

## After a loss, messages that are already on their way are useless too.
const MSEC_BETWEEN_REQUESTS := 1000

var is_halted := false
var why_halted := ""

var _session: EditorDebuggerSession
var _next_request := 0


func _init(session: EditorDebuggerSession, number: int) -> void:
	_session = session
	title = "Game" if number == 0 else "Game %d" % (number + 1)


func is_running() -> bool:
	return _session != null


func send(command: String, arguments := []) -> void:
	if _session and _session.is_active():
		_session.send_message("wits:" + command, arguments)


## Lets it go on from an agent's breakpoint, or from a script's.
func resume() -> void:
	if _session and _session.is_breaked():
		_session.send_message("continue")


func end() -> void:
	_session = null
	is_halted = false
	title += " (ended)"
	ended.emit()


func receive(message: String, data: Array) -> void:
	match message:
		"piece":
			if not recording.receive(data[0]) and Time.get_ticks_msec() >= _next_request:
				_next_request = Time.get_ticks_msec() + MSEC_BETWEEN_REQUESTS
				send("record")
		"halted":
			is_halted = true
			why_halted = data[1]
			halted.emit(data[0])
		"resumed":
			is_halted = false
		"reloaded":
			_tell_of_reload(data[0], data[1], data[2])
	changed.emit()


func _tell_of_reload(path: String, agents: int, problem: String) -> void:
	if problem:
		_Dialogs.tell("The game keeps its old %s. %s" % [path.get_file(), problem])
	elif agents > 0:
		var who := "1 agent" if agents == 1 else "%d agents" % agents
		_Dialogs.tell("Restarted %s with the new %s." % [who, path.get_file()], EditorToaster.SEVERITY_INFO)
