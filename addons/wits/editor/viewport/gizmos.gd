@tool
extends "../part.gd"
## Sight cones, noise radii, zones, patrol routes, cover and locomotion in the 3D and 2D viewports.

const _Figures := preload("figures.gd")
const _Gizmos2D := preload("gizmos_2d.gd")
const _Gizmos3D := preload("gizmos_3d.gd")
const _LocomotionPreview := preload("locomotion_preview.gd")

var locomotion := _LocomotionPreview.new()
var in_3d := _Gizmos3D.new(locomotion.meshes_of)
var in_2d := _Gizmos2D.new()

var _is_stale := false
## The nodes that have figures, by their ids, each with what its figure was last drawn from.
var _drawn: Dictionary[int, Array] = {}


func _init() -> void:
	add_child(locomotion)


func _enter_tree() -> void:
	plugin.add_node_3d_gizmo_plugin(in_3d)
	plugin.set_force_draw_over_forwarding_enabled()
	in_2d.dragged.connect(plugin.update_overlays)
	# The nodes do not tell of changes, which would cost every game. But each edit passes through the history.
	plugin.get_undo_redo().history_changed.connect(_redraw_soon)
	plugin.get_undo_redo().version_changed.connect(_redraw_soon)
	get_tree().node_added.connect(_on_node_added)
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


func _on_node_added(node: Node) -> void:
	if _Figures.CLASSES.has(node.get_class()):
		_drawn[node.get_instance_id()] = []
		_redraw_soon()


func _redraw() -> void:
	_is_stale = false
	var nodes: Array[Node] = []
	for id: int in _drawn.keys():
		var node := instance_from_id(id) as Node
		if not node or not node.is_inside_tree() or not node.is_part_of_edited_scene():
			_drawn.erase(id)
			continue
		nodes.append(node)
		var state := _Figures.state_of(node)
		if state != _drawn[id]:
			_drawn[id] = state
			in_3d.refresh(node)
	in_3d.show_cover(nodes.filter(func(node: Node) -> bool: return node is NavigationRegion3D))
	locomotion.refresh(nodes)
	in_2d.refresh(nodes)
	plugin.update_overlays()
