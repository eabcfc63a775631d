@tool
extends "../part.gd"
## The Agents panel, and its connection to running games.

const _Connection := preload("connection.gd")
const _Dock := preload("dock.gd")
const _EditorLink := preload("editor_link.gd")
const _SavedTrees := preload("saved_trees.gd")
const _Watch := preload("watch.gd")

var watch := _Watch.new()
var dock := _Dock.new(watch)
var link: _EditorLink

var _connection := _Connection.new()
var _saved_trees := _SavedTrees.new()


func _enter_tree() -> void:
	link = _EditorLink.new(watch, plugin.get_node("Trees").screen)
	link.badge.pressed.connect(open)
	dock.is_needed = link.is_showing
	dock.tasks.slot_activated.connect(link.open_slot)
	dock.tasks.recorded_activated.connect(link.open_recorded)
	plugin.add_control_to_bottom_panel(dock, "Agents")
	_connection.game_started.connect(_on_game_started)
	_connection.game_halted.connect(open)
	plugin.add_debugger_plugin(_connection)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_reload_saved_trees)
	plugin.resource_saved.connect(_reload_saved_trees.unbind(1))
	plugin.scene_changed.connect(_on_scene_edited.unbind(1))
	plugin.scene_saved.connect(_on_scene_edited.unbind(1))
	EditorInterface.get_editor_undo_redo().version_changed.connect(_on_scene_edited)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_on_scene_edited)


func _exit_tree() -> void:
	plugin.remove_debugger_plugin(_connection)
	if is_instance_valid(dock):
		plugin.remove_control_from_bottom_panel(dock)
		dock.free()


func open() -> void:
	plugin.make_bottom_panel_item_visible(dock)


func _on_game_started(game: _Connection._Game) -> void:
	if watch.get_running_games().is_empty():
		_saved_trees.find_changed()
	watch.add_game(game)


func _on_scene_edited() -> void:
	if watch.source == watch.open_scene:
		watch.mark_stale()


func _reload_saved_trees() -> void:
	var games := watch.get_running_games()
	if not games.is_empty():
		for path in _saved_trees.find_changed():
			for game in games:
				game.send("reload", [path])
