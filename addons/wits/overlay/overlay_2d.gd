@icon("../icons/overlay_2d.svg")
class_name WitsOverlay2D
extends Node2D
## Draws what the 2D agents of its world see and do: cones cut by walls, paths, state labels and awareness meters.
##
## Put one in a scene after what it is to cover, and turn [member CanvasItem.visible] on and off. It works in exported
## games too, and costs nothing while it is hidden.

const _ROSTER := preload("roster.gd")

## Pixels of the screen, whatever the camera's zoom.
const _LINE_WIDTH := 2.0
const _METER := Rect2(-20, -28, 40, 5)
const _LABEL := Rect2(-100, 32, 200, 14)
const _OUTLINE := 4

## Only this many sensors and brains are drawn: those nearest to the middle of the screen.
@export_range(1, 500) var max_agents := 40
@export var show_cones := true
@export var show_paths := true
@export var show_states := true
@export var show_meters := true

## Rays are cast in the physics frame, and what they found is drawn later.
var _strokes: Array[Callable] = []
var _pixels_per_metre: float = ProjectSettings.get_setting("wits/2d/pixels_per_metre")
var _foreshortening := Vector2(1, ProjectSettings.get_setting("wits/2d/vertical_scale"))

@onready var _sensors := _ROSTER.new(get_tree(), "WitsSensor2D")
@onready var _brains := _ROSTER.new(get_tree(), "AIBrain")


func _ready() -> void:
	# A paused game is a good moment to turn it on.
	if process_mode == Node.PROCESS_MODE_INHERIT:
		process_mode = Node.PROCESS_MODE_ALWAYS
	# A dark level would otherwise darken the drawing.
	if material == null:
		var unlit := CanvasItemMaterial.new()
		unlit.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		material = unlit


func _physics_process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	_strokes.clear()
	_strokes.append(draw_set_transform_matrix.bind(global_transform.affine_inverse()))
	var sensors := _sensors.nearest(max_agents, _distance_of)
	var brains := _brains.nearest(max_agents, _distance_of)
	for sensor: WitsSensor2D in sensors:
		if show_cones and sensor.enabled:
			_add_cone(sensor)
	if show_paths:
		for brain: AIBrain in brains:
			_add_path(brain)
	if show_meters:
		for sensor: WitsSensor2D in sensors:
			_add_meter(sensor)
	if show_states:
		for brain: AIBrain in brains:
			_add_label(brain)
	queue_redraw()


func _draw() -> void:
	for stroke in _strokes:
		stroke.call()


func _distance_of(node: Node) -> float:
	var body := (node.get_parent() if node is AIBrain else node) as Node2D
	if not body or body.get_world_2d() != get_world_2d():
		return INF
	return body.get_global_transform_with_canvas().origin.distance_to(get_viewport_rect().get_center())


func _add_cone(sensor: WitsSensor2D) -> void:
	var eyes := sensor.global_position
	var space := get_world_2d().direct_space_state
	var ray := PhysicsRayQueryParameters2D.create(eyes, eyes, sensor.occlusion_mask)
	var body := _ROSTER.body_of(sensor) as CollisionObject2D
	if body:
		ray.exclude = [body.get_rid()]
	var reach: float = _ROSTER.in_force(sensor, &"sight_range") * _pixels_per_metre
	var ahead := Vector2(sensor._get_forward() / _foreshortening).normalized() * reach
	var points := PackedVector2Array([eyes])
	var triangles := PackedInt32Array()
	for angle in _ROSTER.fan(_ROSTER.in_force(sensor, &"field_of_view")):
		ray.to = eyes + ahead.rotated(angle) * _foreshortening
		var end: Vector2 = (
			_cut(sensor.grid, eyes, ray.to) if sensor.grid else space.intersect_ray(ray).get("position", ray.to)
		)
		if points.size() > 1:
			triangles.append_array([0, points.size() - 1, points.size()])
		points.append(end)
	var tint := PackedColorArray([Color(_ROSTER.COLOURS[sensor.get_level(null)], _ROSTER.CONE_OPACITY)])
	_strokes.append(RenderingServer.canvas_item_add_triangle_array.bind(get_canvas_item(), triangles, points, tint))
	var rim := points + PackedVector2Array([eyes])
	_strokes.append(draw_polyline.bind(rim, Color(tint[0], _ROSTER.RIM_OPACITY)))


## Where a line first enters a solid cell, to within a quarter of a cell.
func _cut(grid: WitsGrid, from: Vector2, to: Vector2) -> Vector2:
	var step := minf(grid.cell_size.x, grid.cell_size.y) / 4.0
	while from != to and not grid.is_solid(grid.position_to_cell(from)):
		from = from.move_toward(to, step)
	return from


func _add_meter(sensor: WitsSensor2D) -> void:
	var filled := sensor.get_awareness(null) / 100.0
	if filled > 0.0:
		_pin_to(sensor)
		var meter := _METER
		_strokes.append(draw_rect.bind(meter, _ROSTER.EMPTY_METER_COLOUR))
		meter.size.x *= filled
		_strokes.append(draw_rect.bind(meter, _ROSTER.COLOURS[sensor.get_level(null)]))


func _add_path(brain: AIBrain) -> void:
	var points: PackedVector2Array = brain.get_path_points()
	if points:
		var width := _LINE_WIDTH / get_canvas_transform().x.length()
		points.insert(0, (brain.get_parent() as Node2D).global_position)
		_strokes.append(draw_polyline.bind(points, _ROSTER.PATH_COLOUR, width))


## What is added next is in the screen's pixels from [param node], and upright.
func _pin_to(node: Node2D) -> void:
	var on_screen := Transform2D(0.0, node.get_global_transform_with_canvas().origin)
	_strokes.append(draw_set_transform_matrix.bind(get_global_transform_with_canvas().affine_inverse() * on_screen))


func _add_label(brain: AIBrain) -> void:
	_pin_to(brain.get_parent() as Node2D)
	var at := _LABEL.position
	var text := [
		ThemeDB.fallback_font, at, brain.get_state(), HORIZONTAL_ALIGNMENT_CENTER, _LABEL.size.x, _LABEL.size.y
	]
	_strokes.append(draw_string_outline.bindv(text + [_OUTLINE, Color.BLACK]))
	_strokes.append(draw_string.bindv(text))
