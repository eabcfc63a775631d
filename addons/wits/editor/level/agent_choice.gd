@tool
extends RefCounted
## Which agents of the edited scene the selection stands for.

const _Scenes := preload("../scenes.gd")


## The brains with a body that are selected, or whose bodies or any of whose parts are.
static func get_selected() -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var is_chosen := func(brain: Node) -> bool:
		var body := brain.get_parent()
		if body == root or brain == root or not (body is Node3D or body is Node2D):
			return false
		return selected.any(func(node: Node) -> bool: return node == body or body.is_ancestor_of(node))
	return _Scenes.get_brains(root).filter(is_chosen) if root else Array([], TYPE_OBJECT, &"Node", null)
