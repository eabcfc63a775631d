@tool
extends "part.gd"
## Offers the custom task's template in Godot's Create Script dialogs.
##
## Godot reads a project's templates from one folder. Where the project has none, the setting names the addon's for as
## long as such a dialog is open, so the project's file does not change.

const _Look := preload("look.gd")

const SETTING := "editor/script/templates_search_path"

## The project's own value, while ours stands in for it.
var _replaced: Variant = null


func _enter_tree() -> void:
	for dialog: Window in EditorInterface.get_base_control().find_children("*", "ScriptCreateDialog", true, false):
		dialog.about_to_popup.connect(_offer)
		dialog.visibility_changed.connect(_on_visibility_changed.bind(dialog))


func _exit_tree() -> void:
	_withdraw()


func _offer() -> void:
	if _replaced == null and not DirAccess.dir_exists_absolute(ProjectSettings.get_setting(SETTING)):
		_replaced = ProjectSettings.get_setting(SETTING)
		ProjectSettings.set_setting(SETTING, _Look.addon_path("editor/templates"))


func _withdraw() -> void:
	if _replaced != null:
		ProjectSettings.set_setting(SETTING, _replaced)
		_replaced = null


func _on_visibility_changed(dialog: Window) -> void:
	if not dialog.visible:
		_withdraw()
