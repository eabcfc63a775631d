@tool
extends EditorNode3DGizmoPlugin
## Draws the figures in the 3D viewport. A brain is no Node3D, so its route is a gizmo of its body.

const _Rules := preload("../rules.gd")
const _Figures := preload("figures.gd")

const FILL_OPACITY := 0.1
const PANE_OPACITY := 0.3
## Meters.
const ROUTE_LIFT := Vector3(0, 0.1, 0)
const ARROW := 0.35
const POST := 0.6
const HIGH_COVER := 1.6
const LOW_COVER := 0.8
const COVER_WIDTH := 0.5
const SHAPE_COVER: Array[String] = ["NavigationRegion3D", "WitsCoverPoint", "WitsNoCoverZone"]

## The points on show, by their region's id.
var cover: Dictionary[int, Array] = {}
var _materials: Dictionary[Color, Material] = {}
var _locomotion_of: Callable


## [param locomotion_of] takes a body, and gives meshes in world space by their colors.
func _init(locomotion_of: Callable) -> void:
	_locomotion_of = locomotion_of
	create_handle_material("handles")


func refresh(node: Node) -> void:
	var shown := (node.get_parent() if node is AIBrain else node) as Node3D
	if shown:
		var is_ours := func(gizmo: EditorNode3DGizmo) -> bool: return gizmo.get_plugin() == self
		# The editor asks which gizmos a node has only while it has none, and the brain may have come later.
		if node is AIBrain and not shown.get_gizmos().any(is_ours):
			shown.clear_gizmos()
		shown.update_gizmos()


## Finding cover takes many rays, so it is shown only while a node that shapes it is selected.
func show_cover(regions: Array[Node]) -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var is_wanted := selected.any(func(node: Node) -> bool: return node.get_class() in SHAPE_COVER)
	if is_wanted or cover:
		cover.clear()
		for region: NavigationRegion3D in regions:
			if is_wanted:
				var nodes := EditorInterface.get_edited_scene_root().find_children("*", "Node3D", true, false)
				cover[region.get_instance_id()] = _Rules.find_cover(region, nodes)
			region.update_gizmos()


func _get_gizmo_name() -> String:
	return "Wits"


func _has_gizmo(node: Node3D) -> bool:
	return (
		node.get_class() in _Figures.CLASSES
		or node.get_children().any(func(child: Node) -> bool: return child is AIBrain)
	)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	if not node.is_inside_tree() or is_zero_approx(node.global_basis.determinant()):
		return
	var to_local := node.global_transform.affine_inverse()
	var plane := to_local * _plane_of(node)
	for outline in _Figures.outlines_of(node):
		var rim := plane * _lifted(outline.points)
		gizmo.add_lines(_segments(rim), _material(outline.color))
		if outline.is_filled:
			gizmo.add_mesh(_fan(rim), _material(Color(outline.color, FILL_OPACITY)))
	var handles := _Figures.handles_of(node)
	if handles:
		gizmo.add_handles(plane * _lifted(handles.values()), get_material("handles", gizmo), [])
	if _Figures.is_zone(node):
		gizmo.add_lines(_zone(node), _material(_Figures.color_of(node)))
	var points: Array = cover.get(node.get_instance_id(), [])
	if node.is_class("WitsCoverPoint"):
		points = [{"position": node.global_position, "facing": -node.global_basis.z, "high": node.get(&"high")}]
	if points:
		var shields := to_local * _shields(points)
		gizmo.add_lines(shields, _material(_Figures.COVER))
		gizmo.add_mesh(_panes(points), _material(Color(_Figures.COVER, PANE_OPACITY)), to_local)
		if node is not NavigationRegion3D:
			gizmo.add_collision_segments(shields)
	for brain: AIBrain in node.find_children("*", "AIBrain", false, false):
		var route := _route(_Figures.waypoints_of(brain).filter(func(point: Variant) -> bool: return point is Vector3))
		if route:
			gizmo.add_lines(to_local * route, _material(_Figures.ROUTE))
	var meshes: Dictionary[Color, Mesh] = _locomotion_of.call(node)
	for color in meshes:
		gizmo.add_mesh(meshes[color], _material(color), to_local)


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _property(gizmo, id).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_property(gizmo, id))


func _set_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, pointer: Vector2) -> void:
	var node := gizmo.get_node_3d()
	var to_plane := _plane_of(node).affine_inverse()
	var eye := to_plane * camera.project_ray_origin(pointer)
	var sight := to_plane.basis * camera.project_ray_normal(pointer)
	var property := _property(gizmo, id)
	# A range follows the nearest point of its axis, which also works from the side.
	var on: Plane = (
		Plane.PLANE_XY if _Figures.SENSOR_HANDLES.get(property) else Plane(sight.slide(Vector3.RIGHT).normalized())
	)
	var hit: Variant = on.intersects_ray(eye, sight)
	if hit != null:
		_Figures.drag_handle(node, property, Vector2(hit.x, hit.y))
		node.update_gizmos()


func _commit_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, cancel: bool) -> void:
	if cancel:
		gizmo.get_node_3d().set(_property(gizmo, id), before)
		gizmo.get_node_3d().update_gizmos()
	else:
		_Figures.commit_handle(gizmo.get_node_3d(), _property(gizmo, id), before)


## By a fixed list, since a handle can vanish while it is dragged.
func _property(gizmo: EditorNode3DGizmo, id: int) -> String:
	return (_Figures.SENSOR_HANDLES.keys() if gizmo.get_node_3d() is PerceptionSensor else ["radius", "run_radius"])[id]


## From a figure's plane to the world. Ahead is the node's -Z.
func _plane_of(node: Node3D) -> Transform3D:
	var turn := node.global_basis.orthonormalized()
	return Transform3D(-turn.z, turn.x, -turn.y, node.global_position)


func _lifted(points: PackedVector2Array) -> PackedVector3Array:
	var lifted := PackedVector3Array()
	for point in points:
		lifted.append(Vector3(point.x, point.y, 0))
	return lifted


func _segments(points: PackedVector3Array) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for index in points.size() - 1:
		ends.append_array([points[index], points[index + 1]])
	return ends


func _fan(points: PackedVector3Array) -> Mesh:
	var mesh := SurfaceTool.new()
	mesh.begin(Mesh.PRIMITIVE_TRIANGLES)
	mesh.add_triangle_fan(PackedVector3Array([Vector3.ZERO]) + points)
	return mesh.commit()


func _zone(zone: Node3D) -> PackedVector3Array:
	var unit: Shape3D = SphereShape3D.new() if _Figures.is_round(zone) else BoxShape3D.new()
	var lines: PackedVector3Array = unit.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	return Transform3D(Basis.from_scale(zone.get(&"size"))) * lines


## A spur towards the point's obstacle, then the four corners of a frame as tall as its cover.
func _shield(point: Dictionary) -> PackedVector3Array:
	var ahead: Vector3 = point.facing.slide(Vector3.UP).normalized() * COVER_WIDTH / 2
	var side := ahead.cross(Vector3.UP)
	var up := Vector3.UP * (HIGH_COVER if point.high else LOW_COVER) - ROUTE_LIFT
	var corners := PackedVector3Array([-side, ahead, side, -side, up - side, up + side, side])
	return Transform3D(Basis.IDENTITY, point.position + ROUTE_LIFT) * corners


func _shields(points: Array) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for point: Dictionary in points:
		ends.append_array(_segments(_shield(point)))
	return ends


func _panes(points: Array) -> Mesh:
	var mesh := SurfaceTool.new()
	mesh.begin(Mesh.PRIMITIVE_TRIANGLES)
	for point: Dictionary in points:
		mesh.add_triangle_fan(_shield(point).slice(-4))
	return mesh.commit()


## A post at each waypoint, and an arrow on each leg.
func _route(waypoints: Array) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for index in waypoints.size():
		var from: Vector3 = waypoints[index] + ROUTE_LIFT
		var to: Vector3 = waypoints[(index + 1) % waypoints.size()] + ROUTE_LIFT
		var tip := (from + to) / 2
		var back := to.direction_to(from) * ARROW
		var side := back.cross(Vector3.UP) / 2
		ends.append_array([from, from + Vector3.UP * POST, from, to, tip, tip + back + side, tip, tip + back - side])
	return ends


func _material(color: Color) -> Material:
	if not _materials.has(color):
		var material := StandardMaterial3D.new()
		material.albedo_color = color
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
		material.disable_fog = true
		_materials[color] = material
	return _materials[color]
