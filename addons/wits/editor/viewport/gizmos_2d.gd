@tool
extends Control
## Draws the figures over the 2D viewport, and takes the mouse only on the selected nodes' handles.
##
## The editor gives a plugin that viewport's input only for objects that it handles, which would open its main screen.

signal dragged

const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")
const _Figures := preload("figures.gd")

const FILL_OPACITY := 0.1
const REACH := 8
const ARROW := 9
## A cover point, in meters. It points at its obstacle.
const SHIELD: PackedVector2Array = [Vector2(0, -0.3), Vector2(0.3, 0), Vector2(0, 0.3), Vector2(0, -0.3)]

## Each has its [code]node[/code], its [code]property[/code] and the place where it is, [code]at[/code].
var handles: Array[Dictionary] = []

var _nodes := []
var _held := {}


func _init() -> void:
	set_anchors_preset(PRESET_FULL_RECT)
	mouse_default_cursor_shape = CURSOR_MOVE


## [param nodes] are those of the scene that have a figure.
func refresh(nodes: Array[Node]) -> void:
	_nodes = nodes.filter(func(node: Node) -> bool: return (node.get_parent() if node is AIBrain else node) is Node2D)


func draw_over(overlay: Control) -> void:
	handles.clear()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	for node: Node in _nodes.filter(is_instance_valid):
		var shown := (node.get_parent() if node is AIBrain else node) as Node2D
		if not node.is_inside_tree() or not shown or not shown.is_visible_in_tree():
			continue
		if node is AIBrain:
			_draw_route(overlay, node, shown.get_viewport_transform())
			_draw_turning_circles(overlay, node)
		elif _Figures.is_zone(node):
			_draw_zone(overlay, node)
		elif node.is_class("WitsCoverPoint2D"):
			overlay.draw_polyline(
				_plane_of(node) * SHIELD, _Figures.COVER, _Look.px(2 if node.get(&"high") else 1), true
			)
		else:
			_draw_figure(overlay, node, node in selected)


func _has_point(point: Vector2) -> bool:
	return not _handle_at(point).is_empty()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event is InputEventMouseMotion and _held:
		_Figures.drag_handle(_held.node, _held.property, _plane_of(_held.node).affine_inverse() * event.position)
		dragged.emit()
	elif click and click.button_index == MOUSE_BUTTON_LEFT and click.pressed:
		_held = _handle_at(click.position)
		if _held:
			_held.before = _held.node.get(_held.property)
	elif click and click.button_index == MOUSE_BUTTON_LEFT and _held:
		_Figures.commit_handle(_held.node, _held.property, _held.before)
		_held = {}


func _handle_at(point: Vector2) -> Dictionary:
	for handle in handles:
		if point.distance_to(handle.at) < _Look.px(REACH):
			return handle
	return {}


## From a figure's plane to the overlay.
func _plane_of(node: Node2D) -> Transform2D:
	var ahead := node.global_transform.x / _Pixels.in_a_metre()
	var on_ground := Transform2D(ahead.angle(), Vector2.ZERO).scaled(_Pixels.in_a_metre())
	return node.get_viewport_transform() * on_ground.translated(node.global_position)


func _draw_figure(overlay: Control, node: Node2D, is_selected: bool) -> void:
	var plane := _plane_of(node)
	for outline in _Figures.outlines_of(node):
		var points := plane * outline.points
		overlay.draw_polyline(points, outline.color, _Look.px(1), true)
		for index in points.size() - 1 if outline.is_filled else 0:
			overlay.draw_primitive(
				[plane.origin, points[index], points[index + 1]], [Color(outline.color, FILL_OPACITY)], []
			)
	if is_selected:
		var places := _Figures.handles_of(node)
		var icon := _Look.icon(&"EditorHandle")
		for property in places:
			handles.append({"node": node, "property": property, "at": plane * places[property]})
			overlay.draw_texture(icon, handles[-1].at - icon.get_size() / 2)


func _draw_zone(overlay: Control, zone: Node2D) -> void:
	var corners := 48 if _Figures.is_round(zone) else 4
	var points := PackedVector2Array()
	for step in corners + 1:
		var direction := Vector2.from_angle(TAU * (step + 0.5) / corners)
		points.append((direction if _Figures.is_round(zone) else direction.sign()) * zone.get(&"size") / 2)
	overlay.draw_polyline(
		zone.get_viewport_transform() * zone.global_transform * points, _Figures.color_of(zone), _Look.px(1), true
	)


func _draw_turning_circles(overlay: Control, brain: AIBrain) -> void:
	if brain.locomotion and brain.locomotion.kind == WitsLocomotion.KIND_DRIVE and _Figures.is_selected(brain):
		var ends := _plane_of(brain.get_parent()) * _Figures.turning_circles(brain.locomotion.turn_radius)
		overlay.draw_multiline(ends, _Figures.LOCOMOTION, _Look.px(1), true)


func _draw_route(overlay: Control, brain: AIBrain, to_overlay: Transform2D) -> void:
	var waypoints := _Figures.waypoints_of(brain).filter(func(point: Variant) -> bool: return point is Vector2)
	var points := to_overlay * PackedVector2Array(waypoints)
	for index in points.size():
		var from := points[index]
		var to := points[(index + 1) % points.size()]
		var tip := (from + to) / 2
		var back := to.direction_to(from) * _Look.px(ARROW)
		var side := back.orthogonal() / 2
		overlay.draw_multiline(
			[from, to, tip, tip + back + side, tip, tip + back - side], _Figures.ROUTE, _Look.px(1), true
		)
		overlay.draw_circle(from, _Look.px(3), _Figures.ROUTE, true, -1, true)
