@tool
extends "part.gd"
## The entries of the FileSystem dock and the Scene dock that import from LimboAI and Beehave.

const _Dialogs := preload("dialogs.gd")
const _Look := preload("look.gd")

const IMPORT_FILES := "Import into Wits"
const CONVERT_NODE := "Convert to Wits"
const REPORT_SIZE := Vector2(760, 420)

var _file_menu := _Menu.new()
var _node_menu := _Menu.new()


class _Menu:
	extends EditorContextMenuPlugin

	var title: String
	## From the paths of what is selected to what the entry does, or to an invalid callable.
	var get_action: Callable

	func _popup_menu(paths: PackedStringArray) -> void:
		var action: Callable = get_action.call(paths)
		if action.is_valid():
			add_context_menu_item(title, action.unbind(1), _Look.glyph("tree", _Look.text_color()))


func _enter_tree() -> void:
	_file_menu.title = IMPORT_FILES
	_file_menu.get_action = _get_file_action
	_node_menu.title = CONVERT_NODE
	_node_menu.get_action = _get_node_action
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _file_menu)
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, _node_menu)


func _exit_tree() -> void:
	plugin.remove_context_menu_plugin(_file_menu)
	plugin.remove_context_menu_plugin(_node_menu)


## It uses class names, which the editor does not know yet when it first starts this plugin.
func _importer() -> Script:
	return load(_Look.addon_path("import/importer.gd"))


func _get_file_action(paths: PackedStringArray) -> Callable:
	var trees: Array[String] = []
	for path in paths:
		# Without LimboAI the editor does not list its trees, so a folder stands for all that are in it.
		trees.append_array(_find_trees(path))
	return _import_files.bind(trees) if trees else Callable()


func _get_node_action(_paths: PackedStringArray) -> Callable:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var applies: bool = selected.size() == 1 and _importer()._can_convert(selected[0])
	return _convert_node.bind(selected[0]) if applies else Callable()


## LimboAI's trees at [param path], or directly in that folder.
func _find_trees(path: String) -> Array[String]:
	var trees: Array[String] = []
	if DirAccess.dir_exists_absolute(path):
		for file in DirAccess.get_files_at(path):
			trees.append_array(_find_trees(path.path_join(file)))
	elif path.get_extension() == "tres":
		var file := FileAccess.open(path, FileAccess.READ)
		if file and 'type="BehaviorTree"' in file.get_line():
			trees.append(path)
	return trees


func _import_files(paths: Array[String]) -> void:
	var reports := PackedStringArray()
	for path in paths:
		var tree: BehaviorTreeResource = _importer().from_limboai(path)
		reports.append("%s\n\n%s" % [path, _importer().get_report()])
		if tree and paths.size() == 1:
			EditorInterface.edit_resource(tree)
	_show("\n\n\n".join(reports))


func _convert_node(node: Node) -> void:
	var root := EditorInterface.get_edited_scene_root()
	if node != root and node.owner != root:
		_Dialogs.tell(
			"%s belongs to %s. Open that scene, and convert it there." % [node.name, node.owner.scene_file_path]
		)
		return
	var change: RefCounted = _importer()._plan(node)
	if change:
		var history := plugin.get_undo_redo()
		history.create_action(CONVERT_NODE, UndoRedo.MERGE_DISABLE, root)
		history.add_do_method(change, &"apply")
		history.add_undo_method(change, &"revert")
		for brain: Node in change.get_added():
			history.add_do_reference(brain)
		for replaced: Node in change.get_replaced():
			history.add_undo_reference(replaced)
		history.commit_action()
		EditorInterface.get_selection().clear()
	var dialog := _show(_importer().get_report())
	if change:
		# The inspector complains of scripts that the editor has not scanned yet.
		dialog.confirmed.connect(EditorInterface.edit_node.bind(change.brains[node]))


func _show(report: String) -> AcceptDialog:
	EditorInterface.get_resource_filesystem().scan_sources()
	var text := TextEdit.new()
	text.text = report
	text.editable = false
	text.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	text.custom_minimum_size = REPORT_SIZE * EditorInterface.get_editor_scale()
	text.add_theme_color_override(&"font_readonly_color", _Look.text_color())
	var dialog := AcceptDialog.new()
	dialog.title = "Import Report"
	dialog.add_child(text)
	_Dialogs.pop_up(dialog)
	return dialog
