@tool
extends EditorPlugin
## Where the editor's tools start. The extension attaches this script to its own plugin, so there is nothing to enable.

const _Part := preload("part.gd")
const _Look := preload("look.gd")
const _Trees := preload("tree/trees.gd")

## Each is a [code]part.gd[/code], and becomes a child of the plugin.
const PARTS: Array[Script] = [
	preload("saving/guard.gd"),
	preload("saving/questions.gd"),
	_Trees,
	preload("inspector/inspecting.gd"),
	preload("viewport/gizmos.gd"),
	preload("agents/agents.gd"),
	preload("debugger/debugging.gd"),
	preload("node_warnings.gd"),
	preload("level/level_tools.gd"),
	preload("exporting.gd"),
	preload("importing.gd"),
	preload("templating.gd"),
]

var _trees: _Trees


func _enter_tree() -> void:
	for script: GDScript in PARTS:
		var part: _Part = script.new()
		part.plugin = self
		part.name = script.resource_path.get_file().get_basename().to_pascal_case()
		add_child(part)
	_trees = $Trees


func _exit_tree() -> void:
	for part in get_children():
		part.free()


func _get_plugin_name() -> String:
	return _Trees.TITLE


func _get_plugin_icon() -> Texture2D:
	return _Look.glyph("tree", _Look.text_color())


func _has_main_screen() -> bool:
	return true


func _make_visible(visible: bool) -> void:
	if is_instance_valid(_trees):
		_trees.screen.visible = visible


func _handles(object: Object) -> bool:
	return object is BehaviorTreeResource


func _edit(object: Object) -> void:
	if object:
		_trees.screen.tabs.open(object)


func _apply_changes() -> void:
	if is_inside_tree():
		$Inspecting.apply_changes()
		_trees.screen.tabs.prepare_to_save()


func _save_external_data() -> void:
	# The editor also asks as it quits, when the user has already said what to save.
	if is_instance_valid(_trees):
		_trees.screen.tabs.save_all()


func _get_unsaved_status(for_scene: String) -> String:
	return $Guard.unsaved_scenes.describe(for_scene) if for_scene else _trees.screen.tabs.describe_unsaved()


func _get_window_layout(layout: ConfigFile) -> void:
	_trees.store_layout(layout)


func _set_window_layout(layout: ConfigFile) -> void:
	_trees.restore_layout(layout)


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	$Gizmos.draw_2d(overlay)
