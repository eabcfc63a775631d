@tool
extends "../part.gd"
## The Check Level and Query panels, which try agents in a level without the game being played.

const _CheckPanel := preload("check_panel.gd")
const _QueryPanel := preload("query_panel.gd")

var check := _CheckPanel.new()
var query := _QueryPanel.new()

## The scene in front, and how far its history had got.
var _version := []
var _is_stale := false


func _enter_tree() -> void:
	for panel: Control in [check, query]:
		plugin.add_control_to_bottom_panel(panel, panel.name)
	check.wait.value_changed.connect(func(seconds: float) -> void: query.wait = seconds)
	query.visibility_changed.connect(_on_edited)
	plugin.scene_changed.connect(_on_scene_changed.unbind(1))
	plugin.get_undo_redo().history_changed.connect(_on_edited)
	plugin.get_undo_redo().version_changed.connect(_on_edited)


func _exit_tree() -> void:
	for panel: Variant in [check, query]:
		if is_instance_valid(panel):
			plugin.remove_control_from_bottom_panel(panel)
			panel.free()


## Checks the edited scene for the selected agents.
func check_level() -> void:
	plugin.make_bottom_panel_item_visible(check)
	check.check()


## Tries the selected agent's queries.
func preview_query() -> void:
	plugin.make_bottom_panel_item_visible(query)
	query.follow_selection()
	query.preview.button_pressed = not query.preview.disabled


func _on_scene_changed() -> void:
	_version = _get_version()
	check.follow_scene()
	query.preview.button_pressed = false
	query.follow_selection()


func _on_edited() -> void:
	if not _is_stale:
		_is_stale = true
		_catch_up.call_deferred()


func _catch_up() -> void:
	_is_stale = false
	var version := _get_version()
	var is_of_scene: bool = version and _version and version[0] == _version[0] and version != _version
	_version = version
	if is_of_scene:
		check.note_edit()
	if is_instance_valid(query) and query.is_inside_tree():
		query.note_edit(is_of_scene)


func _get_version() -> Array:
	var root := EditorInterface.get_edited_scene_root()
	if not root or not is_inside_tree():
		return []
	var history := plugin.get_undo_redo().get_history_undo_redo(plugin.get_undo_redo().get_object_history_id(root))
	return [root.get_instance_id(), history.get_version() if history else 0]
