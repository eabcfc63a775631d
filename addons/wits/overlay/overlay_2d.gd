@icon("../icons/overlay_2d.svg")
class_name WitsOverlay2D
extends Node2D
## Draws what the 2D agents of its world see and do: cones cut by walls, paths, state labels and awareness meters.
##
## Put one in a scene after what it is to cover, and turn [member CanvasItem.visible] on and off. It works in exported
## games too, and costs nothing while it is hidden.

const Roster := preload("roster.gd")

## Pixels.
const _LINE_WIDTH := 2.0
const _METER := Rect2(-20, -28, 40, 5)
const _LABEL := Rect2(-100, 32, 200, 14)
const _OUTLINE := 4

## Only this many sensors and brains are drawn: those nearest to the middle of the screen.
@export_range(1, 500) var most_agents := 40
@export var show_cones := true
@export var show_paths := true
@export var show_states := true
@export var show_meters := true

## Rays are cast in the physics frame, and what they found is drawn later.
var _strokes: Array[Callable] = []
var _pixels_per_metre: float = ProjectSettings.get_setting("wits/2d/pixels_per_metre")

@onready var _sensors := Roster.new(get_tree(), "WitsSensor2D")
@onready var _brains := Roster.new(get_tree(), "AIBrain")


func _init() -> void:
	# A paused game is a good moment to turn it on.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _ready() -> void:
	# A dark level would otherwise darken the drawing.
	if material == null:
		var unlit := CanvasItemMaterial.new()
		unlit.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		material = unlit


func _physics_process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	_strokes.clear()
	for sensor: WitsSensor2D in _sensors.nearest(most_agents, _distance_of):
		if show_cones and sensor.enabled:
			_add_cone(sensor)
		if show_meters:
			_add_meter(sensor)
	for brain: AIBrain in _brains.nearest(most_agents, _distance_of):
		if show_paths:
			_add_path(brain)
		if show_states:
			_add_label(brain)
	queue_redraw()


func _draw() -> void:
	draw_set_transform_matrix(global_transform.affine_inverse())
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
	var body := Roster.body_of(sensor) as CollisionObject2D
	if body:
		ray.exclude = [body.get_rid()]
	var ahead := sensor.global_transform.x.normalized() * Roster.in_force(sensor, &"sight_range") * _pixels_per_metre
	var points := PackedVector2Array([eyes])
	var triangles := PackedInt32Array()
	for angle in Roster.fan(Roster.in_force(sensor, &"field_of_view")):
		ray.to = eyes + ahead.rotated(angle)
		var end: Vector2 = space.intersect_ray(ray).get("position", ray.to)
		if points.size() > 1:
			triangles.append_array([0, points.size() - 1, points.size()])
		points.append(end)
	var tint := PackedColorArray([Color(Roster.COLOURS[sensor.get_level(null)], Roster.CONE_OPACITY)])
	_strokes.append(RenderingServer.canvas_item_add_triangle_array.bind(get_canvas_item(), triangles, points, tint))
	var rim := points + PackedVector2Array([eyes])
	_strokes.append(draw_polyline.bind(rim, Color(tint[0], Roster.RIM_OPACITY)))


func _add_meter(sensor: WitsSensor2D) -> void:
	var filled := sensor.get_awareness(null) / 100.0
	if filled > 0.0:
		var meter := Rect2(sensor.global_position + _METER.position, _METER.size)
		_strokes.append(draw_rect.bind(meter, Roster.EMPTY_METER_COLOUR))
		meter.size.x *= filled
		_strokes.append(draw_rect.bind(meter, Roster.COLOURS[sensor.get_level(null)]))


func _add_path(brain: AIBrain) -> void:
	var points: PackedVector2Array = brain.get_path_points()
	if points:
		points.insert(0, (brain.get_parent() as Node2D).global_position)
		_strokes.append(draw_polyline.bind(points, Roster.PATH_COLOUR, _LINE_WIDTH))


func _add_label(brain: AIBrain) -> void:
	var at := (brain.get_parent() as Node2D).global_position + _LABEL.position
	var text := [
		ThemeDB.fallback_font, at, brain.get_state(), HORIZONTAL_ALIGNMENT_CENTER, _LABEL.size.x, _LABEL.size.y
	]
	_strokes.append(draw_string_outline.bindv(text + [_OUTLINE, Color.BLACK]))
	_strokes.append(draw_string.bindv(text))
