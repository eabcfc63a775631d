@tool
extends Node
## Open scenes that were changed while at the back. The editor can mark only the scene in front as unsaved.

## The instance ids of their roots.
var _roots: Dictionary[int, bool] = {}


func _init(plugin: EditorPlugin) -> void:
	plugin.scene_changed.connect(_on_scene_changed)
	plugin.scene_saved.connect(_on_scene_saved)


func add(root: Node) -> void:
	if root == EditorInterface.get_edited_scene_root():
		EditorInterface.mark_scene_as_unsaved()
	else:
		_roots[root.get_instance_id()] = true


## The editor's question on closing the scene at [param path], or an empty string.
func describe(path: String) -> String:
	return "Save the changes that Wits made to %s?" % path if _roots.has(_id_of(path)) else ""


func _id_of(path: String) -> int:
	for root in EditorInterface.get_open_scene_roots():
		if root.scene_file_path == path:
			return root.get_instance_id()
	return 0


func _on_scene_changed(root: Node) -> void:
	if root and _roots.erase(root.get_instance_id()):
		add(root)


func _on_scene_saved(path: String) -> void:
	_roots.erase(_id_of(path))
