@tool
extends "../part.gd"
## Sight cones, noise radii, zones and patrol routes in the 3D and 2D viewports.

const Gizmos2D := preload("gizmos_2d.gd")
const Gizmos3D := preload("gizmos_3d.gd")

var in_3d := Gizmos3D.new()
var in_2d := Gizmos2D.new()

var _is_stale := false


func _enter_tree() -> void:
	plugin.add_node_3d_gizmo_plugin(in_3d)
	plugin.set_force_draw_over_forwarding_enabled()
	in_2d.dragged.connect(plugin.update_overlays)
	# The nodes do not tell of changes, which would cost every game. But each edit passes through the history.
	plugin.get_undo_redo().history_changed.connect(_redraw_soon)
	plugin.get_undo_redo().version_changed.connect(_redraw_soon)
	plugin.scene_changed.connect(_redraw_soon.unbind(1))
	EditorInterface.get_inspector().property_edited.connect(_redraw_soon.unbind(1))
	EditorInterface.get_selection().selection_changed.connect(_redraw_soon)


func _exit_tree() -> void:
	plugin.remove_node_3d_gizmo_plugin(in_3d)
	if is_instance_valid(in_2d):
		in_2d.queue_free()


func draw_2d(overlay: Control) -> void:
	if not in_2d.get_parent():
		overlay.add_child(in_2d)
	in_2d.draw_over(overlay)


func _redraw_soon() -> void:
	if not _is_stale:
		_is_stale = true
		_redraw.call_deferred()


func _redraw() -> void:
	_is_stale = false
	var scene := EditorInterface.get_edited_scene_root()
	var nodes: Array[Node] = []
	if scene:
		nodes = scene.find_children("*", "", true, false)
		nodes.append(scene)
	in_3d.refresh(nodes)
	in_2d.refresh(nodes)
	plugin.update_overlays()
