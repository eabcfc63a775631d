@tool
extends Node
## Plays the edited scene, as it stands, in a headless game: see [code]check/serve_editor.gd[/code]. So the level's
## scripts run, and nothing that they do can touch the scene or hold up the editor.

## A message with an [code]error[/code] is the last.
signal received(message: Dictionary)

const _Look := preload("../look.gd")

## By class of node, the properties whose resources are sent as they are in the editor. Their files may be older.
const SENT: Dictionary[String, Array] = {
	"NavigationRegion3D": [&"navigation_mesh"],
	"NavigationRegion2D": [&"navigation_polygon"],
	"CollisionShape3D": [&"shape"],
	"CollisionShape2D": [&"shape"],
	"Path3D": [&"curve"],
	"Path2D": [&"curve"],
	"AIBrain": [&"locomotion", &"grid", &"profile"],
}
## How many of its errors are shown when the game stops by itself.
const LOG_LINES := 3

var _id := 0
var _server := TCPServer.new()
var _peer: StreamPeerTCP
## The game sends this first. Nothing is sent to or read from any other program.
var _password: PackedByteArray
var _is_trusted := false
var _outbox: Array[Dictionary] = []
## It is deleted with its files when it is dropped.
var _folder: DirAccess


func _ready() -> void:
	set_process(false)


func _exit_tree() -> void:
	stop()


func _process(_delta: float) -> void:
	if not _is_trusted:
		_greet()
	while _is_trusted and _is_connected() and _outbox:
		_peer.put_var(_outbox.pop_front())
	while _is_trusted and _is_connected() and _peer.get_available_bytes() > 0:
		var message: Variant = _peer.get_var()
		if message is Dictionary:
			_deliver(message)
	if is_running() and not OS.is_process_running(_id):
		_id = 0
		_deliver({"error": "The level's game stopped. " + _explain_stop()})


func is_running() -> bool:
	return _id > 0


## Ends any earlier game, and starts one on the edited scene.
func start(job: Dictionary) -> void:
	stop()
	var root := EditorInterface.get_edited_scene_root()
	var scene := PackedScene.new()
	_folder = DirAccess.create_temp("wits")
	job.file = _folder.get_current_dir().path_join("level.scn") if _folder else ""
	if not _folder or scene.pack(root) != OK or ResourceSaver.save(scene, job.file) != OK:
		_deliver({"error": "A copy of the scene could not be written to %s. Make room there." % OS.get_temp_dir()})
		return
	job.path = root.scene_file_path if root.scene_file_path else "res://unsaved.tscn"
	job.resources = _collect_resources(root)
	_outbox = [job]
	_password = Crypto.new().generate_random_bytes(16).hex_encode().to_ascii_buffer()
	if _server.listen(0, "127.0.0.1") == OK:
		var arguments := PackedStringArray(["--headless", "--no-header", "--log-file", _log_path()])
		arguments += PackedStringArray(["--path", ProjectSettings.globalize_path("res://")])
		arguments += PackedStringArray(["--fixed-fps", str(_ticks_a_second())])
		arguments += PackedStringArray(["--script", _Look.addon_path("check/serve_editor.gd"), "--"])
		arguments += PackedStringArray([str(_server.get_local_port()), _password.get_string_from_ascii()])
		_id = OS.create_process(OS.get_executable_path(), arguments)
	if is_running():
		set_process(true)
	else:
		_deliver({"error": "Godot could not be started. Let the editor run programs and use a local port."})


func send(message: Dictionary) -> void:
	_outbox.append(message)


func stop() -> void:
	if is_running():
		OS.kill(_id)
	_id = 0
	_peer = null
	_is_trusted = false
	_folder = null
	_server.stop()
	set_process(false)


func _greet() -> void:
	if not _is_connected() and _server.is_connection_available():
		_peer = _server.take_connection()
	if _is_connected() and _peer.get_available_bytes() >= _password.size():
		_is_trusted = _peer.get_data(_password.size())[1] == _password
		if _is_trusted:
			_peer.set_no_delay(true)
			_server.stop()
		else:
			_peer = null


func _is_connected() -> bool:
	return _peer and _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _deliver(message: Dictionary) -> void:
	if message.has("error"):
		stop()
	received.emit(message)


func _explain_stop() -> String:
	var text := FileAccess.get_file_as_string(_log_path()) if FileAccess.file_exists(_log_path()) else ""
	var lines := text.split("\n")
	var errors := Array(lines).filter(func(line: String) -> bool: return "ERROR:" in line).slice(0, LOG_LINES)
	return 'If a script quit it, have that do nothing while Engine.has_meta("wits_check"). ' + " ".join(errors)


func _log_path() -> String:
	return _folder.get_current_dir().path_join("game.log")


func _ticks_a_second() -> int:
	return ProjectSettings.get_setting("physics/common/physics_ticks_per_second")


## As bytes, by path. Saving a copy instead would mark the resource itself as saved.
func _collect_resources(root: Node) -> Dictionary:
	var resources := {}
	for node: Node in root.find_children("*", "", true, false) + [root]:
		for property: StringName in SENT.get(node.get_class(), []):
			var held: Resource = node.get(property)
			if held and not held.is_built_in() and not held.get_script() and not resources.has(held.resource_path):
				resources[held.resource_path] = var_to_bytes_with_objects(held)
	return resources
