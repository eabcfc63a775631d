@tool
extends "../part.gd"
## Gives the Inspector its fields for tasks, keys and pixels, buttons for brains and trees, and banners for files.

const _FileInspector := preload("file_inspector.gd")
const _KeyInspector := preload("key_inspector.gd")
const _PixelInspector := preload("pixel_inspector.gd")
const _TaskInspector := preload("task_inspector.gd")
const _ExpressionField := preload("fields/expression_field.gd")
const _TextField := preload("fields/text_field.gd")

var _files := _FileInspector.new()
var _inspector := _TaskInspector.new()
var _keys := _KeyInspector.new()
var _pixels := _PixelInspector.new()


func _enter_tree() -> void:
	_inspector.tabs = plugin.get_node("Trees").screen.tabs
	_files.questions = plugin.get_node("Questions")
	plugin.add_inspector_plugin(_inspector)
	plugin.add_inspector_plugin(_files)
	plugin.add_inspector_plugin(_keys)
	plugin.add_inspector_plugin(_pixels)


func _exit_tree() -> void:
	plugin.remove_inspector_plugin(_inspector)
	plugin.remove_inspector_plugin(_files)
	plugin.remove_inspector_plugin(_keys)
	plugin.remove_inspector_plugin(_pixels)


## Takes a line that is still being typed, so that a save includes it.
func apply_changes() -> void:
	var focused := get_viewport().gui_get_focus_owner()
	if focused and (focused.get_parent() is _TextField or focused.get_parent() is _ExpressionField):
		focused.get_parent().submit()
