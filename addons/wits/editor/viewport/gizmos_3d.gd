@tool
extends EditorNode3DGizmoPlugin
## Draws the figures in the 3D viewport. A brain is no Node3D, so its route is a gizmo of its body.

const Figures := preload("figures.gd")

const FILL_OPACITY := 0.1
## Metres.
const ROUTE_LIFT := Vector3(0, 0.1, 0)
const ARROW := 0.35
const POST := 0.6

var _materials: Dictionary[Color, Material] = {}


func _init() -> void:
	create_handle_material("handles")


## Redraws those of a scene's nodes that have a figure.
func refresh(nodes: Array[Node]) -> void:
	for node in nodes:
		var shown := (node.get_parent() if node is AIBrain else node) as Node3D
		if shown and (node is AIBrain or _has_figure(node)):
			var is_ours := func(gizmo: EditorNode3DGizmo) -> bool: return gizmo.get_plugin() == self
			# The editor asks which gizmos a node has only while it has none, and the brain may have come later.
			if not shown.get_gizmos().any(is_ours):
				shown.clear_gizmos()
			shown.update_gizmos()


func _get_gizmo_name() -> String:
	return "Wits"


func _has_gizmo(node: Node3D) -> bool:
	return _has_figure(node) or node.get_children().any(func(child: Node) -> bool: return child is AIBrain)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	if not node.is_inside_tree() or is_zero_approx(node.global_basis.determinant()):
		return
	var to_local := node.global_transform.affine_inverse()
	var plane := to_local * _plane_of(node)
	for outline in Figures.outlines_of(node):
		var points := plane * _lifted(outline.points)
		gizmo.add_lines(_segments(points), _material(outline.color))
		if outline.is_filled:
			gizmo.add_mesh(_fan(points), _material(Color(outline.color, FILL_OPACITY)))
	var handles := Figures.handles_of(node)
	if handles:
		gizmo.add_handles(plane * _lifted(handles.values()), get_material("handles", gizmo), [])
	if node is WitsSightZone:
		gizmo.add_lines(_zone(node), _material(Figures.ZONE))
	for brain: AIBrain in node.find_children("*", "AIBrain", false, false):
		var route := _route(Figures.waypoints_of(brain).filter(func(point: Variant) -> bool: return point is Vector3))
		if route:
			gizmo.add_lines(to_local * route, _material(Figures.ROUTE))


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
		Plane.PLANE_XY if Figures.SENSOR_HANDLES.get(property) else Plane(sight.slide(Vector3.RIGHT).normalized())
	)
	var hit: Variant = on.intersects_ray(eye, sight)
	if hit != null:
		Figures.drag_handle(node, property, Vector2(hit.x, hit.y))
		node.update_gizmos()


func _commit_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, cancel: bool) -> void:
	if cancel:
		gizmo.get_node_3d().set(_property(gizmo, id), before)
		gizmo.get_node_3d().update_gizmos()
	else:
		Figures.commit_handle(gizmo.get_node_3d(), _property(gizmo, id), before)


func _has_figure(node: Node) -> bool:
	return node is PerceptionSensor or node is NoiseEmitter or node is WitsSightZone


## By a fixed list, since a handle can vanish while it is dragged.
func _property(gizmo: EditorNode3DGizmo, id: int) -> String:
	return (Figures.SENSOR_HANDLES.keys() if gizmo.get_node_3d() is PerceptionSensor else ["radius", "run_radius"])[id]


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


func _zone(zone: WitsSightZone) -> PackedVector3Array:
	var unit: Shape3D = BoxShape3D.new() if zone.shape == 0 else SphereShape3D.new()
	var lines: PackedVector3Array = unit.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	return Transform3D(Basis.from_scale(zone.size)) * lines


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
