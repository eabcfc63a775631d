@icon("../icons/overlay_3d.svg")
class_name WitsOverlay
extends Node3D
## Draws what the agents of its world see and do: cones cut by walls, paths, state labels and awareness meters.
##
## Put one anywhere in a scene, and turn [member Node3D.visible] on and off. It works in exported games too, and costs
## nothing while it is hidden.

const _ROSTER := preload("roster.gd")

## Meters.
const _LINE_WIDTH := 0.08
const _METER_SIZE := Vector2(1.4, 0.16)
const _METER_ABOVE_EYES := 0.6
const _ABOVE_FLOOR := 0.06
## The height of a label's pixel, as a share of the screen's.
const _LABEL_PIXEL := 1.0 / 1500.0

## Only this many sensors and brains are drawn: those nearest to the camera.
@export_range(1, 500) var max_agents := 40
@export var show_cones := true
@export var show_paths := true
@export var show_states := true
@export var show_meters := true

var _labels: Array[Label3D] = []
var _mesh := ArrayMesh.new()
var _corners := PackedVector3Array()
var _tints := PackedColorArray()

@onready var _sensors := _ROSTER.new(get_tree(), "PerceptionSensor")
@onready var _brains := _ROSTER.new(get_tree(), "AIBrain")


func _ready() -> void:
	# A paused game is a good moment to turn it on.
	if process_mode == Node.PROCESS_MODE_INHERIT:
		process_mode = Node.PROCESS_MODE_ALWAYS
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.disable_fog = true
	var drawing := MeshInstance3D.new()
	drawing.mesh = _mesh
	drawing.material_override = material
	drawing.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	drawing.top_level = true
	add_child(drawing)


func _physics_process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	_corners.clear()
	_tints.clear()
	for sensor: PerceptionSensor in _sensors.nearest(max_agents, _distance_of):
		if show_cones and sensor.enabled:
			_draw_cone(sensor)
		if show_meters:
			_draw_meter(sensor)
	var brains := _brains.nearest(max_agents, _distance_of)
	_label(brains if show_states else [])
	if show_paths:
		for brain: AIBrain in brains:
			_draw_path(brain)
	_flush()


func _distance_of(node: Node) -> float:
	var body := (node.get_parent() if node is AIBrain else node) as Node3D
	if not body or body.get_world_3d() != get_world_3d():
		return INF
	var camera := get_viewport().get_camera_3d()
	return body.global_position.distance_to(camera.global_position if camera else Vector3.ZERO)


func _draw_cone(sensor: PerceptionSensor) -> void:
	var eyes := sensor.global_position
	var space := get_world_3d().direct_space_state
	var reach := _ROSTER.in_force(sensor, &"sight_range")
	var ray := PhysicsRayQueryParameters3D.create(eyes, eyes + Vector3.DOWN * reach, sensor.occlusion_mask)
	var body := _ROSTER.body_of(sensor) as CollisionObject3D
	if body:
		ray.exclude = [body.get_rid()]
	var ground: Vector3 = space.intersect_ray(ray).get("position", eyes)
	var drop := ground - eyes + Vector3.UP * _ABOVE_FLOOR
	var ahead: Vector3 = sensor._get_forward() * reach
	var colour := _ROSTER.COLOURS[sensor.get_level(null)]
	var previous := eyes
	for angle in _ROSTER.fan(_ROSTER.in_force(sensor, &"field_of_view")):
		ray.to = eyes + ahead.rotated(Vector3.UP, angle)
		var end: Vector3 = space.intersect_ray(ray).get("position", ray.to)
		_add([eyes + drop, previous + drop, end + drop], Color(colour, _ROSTER.CONE_OPACITY))
		_add_line(previous + drop, end + drop, Color(colour, _ROSTER.RIM_OPACITY))
		previous = end
	_add_line(previous + drop, eyes + drop, Color(colour, _ROSTER.RIM_OPACITY))


func _draw_meter(sensor: PerceptionSensor) -> void:
	var camera := get_viewport().get_camera_3d()
	var filled := sensor.get_awareness(null) / 100.0
	if camera and filled > 0.0:
		var across := camera.global_basis.x * _METER_SIZE.x
		var start := sensor.global_position + Vector3.UP * _METER_ABOVE_EYES - across / 2.0
		var thickness := camera.global_basis.y * _METER_SIZE.y
		_add_strip(start, start + across * filled, thickness, _ROSTER.COLOURS[sensor.get_level(null)])
		_add_strip(start + across * filled, start + across, thickness, _ROSTER.EMPTY_METER_COLOUR)


## Each leg faces the camera, since a flyer's may be upright or at eye level, where a level strip would vanish.
func _draw_path(brain: AIBrain) -> void:
	var camera := get_viewport().get_camera_3d()
	var lift := Vector3.UP * _ABOVE_FLOOR
	var from := (brain.get_parent() as Node3D).global_position
	for to: Vector3 in brain.get_path_points():
		var sight := camera.global_basis.z if camera else Vector3.UP
		if camera and camera.projection != Camera3D.PROJECTION_ORTHOGONAL:
			sight = camera.global_position - from
		_add_strip(from + lift, to + lift, (to - from).cross(sight).normalized() * _LINE_WIDTH, _ROSTER.PATH_COLOUR)
		from = to


func _label(brains: Array) -> void:
	while _labels.size() < brains.size():
		var label := Label3D.new()
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.no_depth_test = true
		label.fixed_size = true
		label.top_level = true
		label.offset.y = -44.0
		label.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		add_child(label)
		_labels.append(label)
	# With a fixed size, text is as large as it would be a meter from the camera.
	var camera := get_viewport().get_camera_3d()
	var screen_height := 2.0 / camera.get_camera_projection().y.y if camera else 1.0
	if camera and camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		screen_height = 2.0
	for index in _labels.size():
		_labels[index].visible = index < brains.size()
		if index < brains.size():
			var brain: AIBrain = brains[index]
			_labels[index].pixel_size = screen_height * _LABEL_PIXEL
			_labels[index].text = brain.get_state()
			_labels[index].global_position = (brain.get_parent() as Node3D).global_position


func _add_line(from: Vector3, to: Vector3, tint: Color) -> void:
	_add_strip(from, to, (to - from).cross(Vector3.UP).normalized() * _LINE_WIDTH, tint)


func _add_strip(from: Vector3, to: Vector3, width: Vector3, tint: Color) -> void:
	var side := width / 2.0
	_add([from - side, from + side, to + side, from - side, to + side, to - side], tint)


func _add(triangles: PackedVector3Array, tint: Color) -> void:
	_corners.append_array(triangles)
	for corner in triangles.size():
		_tints.append(tint)


func _flush() -> void:
	_mesh.clear_surfaces()
	if not _corners.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _corners
		arrays[Mesh.ARRAY_COLOR] = _tints
		_mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
