@tool
extends EditorDebuggerPlugin
## Passes each running game's messages to its source.

signal game_started(game: _Game)
## An agent's breakpoint or a step has stopped a game, and the editor has turned to its own debugger.
signal game_halted

const _Game := preload("sources/game.gd")

const PREFIX := "wits"

var _games: Dictionary[int, _Game] = {}


func _has_capture(capture: String) -> bool:
	return capture == PREFIX


func _setup_session(session_id: int) -> void:
	get_session(session_id).stopped.connect(_on_stopped.bind(session_id))
	get_session(session_id).breaked.connect(_on_breaked.bind(session_id).unbind(1), CONNECT_DEFERRED)


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message == PREFIX + ":hello":
		_games[session_id] = _Game.new(get_session(session_id), session_id)
		game_started.emit(_games[session_id])
	elif _games.has(session_id):
		_games[session_id].receive(message.trim_prefix(PREFIX + ":"), data)
	return true


func _on_stopped(session_id: int) -> void:
	if _games.has(session_id):
		_games[session_id].end()
		_games.erase(session_id)


func _on_breaked(session_id: int) -> void:
	if _games.has(session_id) and _games[session_id].is_halted:
		game_halted.emit()
