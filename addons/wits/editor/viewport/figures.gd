@tool
extends RefCounted
## What the viewports draw for a node, the same in 3D and 2D: lines and handles on a plane.
##
## Points are in meters from the node, with +X ahead. A node's scale changes no range.

const SIGHT := Color(1.0, 0.78, 0.25)
const NOISE := Color(0.35, 0.75, 1.0)
const ROUTE := Color(0.45, 0.9, 0.55)
const ZONE := Color(0.75, 0.6, 1.0)
const COVER := Color(1.0, 0.5, 0.4)
const LOCOMOTION := Color(0.95, 0.25, 0.7)
const FAINT := 0.45
const DEGREES_A_SEGMENT := 6.0
## The length of an arrowhead on a turning circle, as a share of its radius.
const CIRCLE_ARROW := 0.12
## The property that each handle sets, and for an angle the range at whose end it sits.
const SENSOR_HANDLES := {
	"sight_range": "",
	"field_of_view": "sight_range",
	"peripheral_range": "",
	"peripheral_field_of_view": "peripheral_range"
}
## The classes that have a figure.
const CLASSES: Array[String] = [
	"AIBrain",
	"NavigationRegion3D",
	"PerceptionSensor",
	"WitsSensor2D",
	"NoiseEmitter",
	"WitsNoiseEmitter2D",
	"WitsSightZone",
	"WitsSightZone2D",
	"WitsCoverPoint",
	"WitsCoverPoint2D",
	"WitsNoCoverZone",
	"WitsNoCoverZone2D"
]
## What a figure depends on, besides its handles.
const INPUTS: Array[StringName] = [&"global_transform", &"close_range", &"size", &"shape", &"high"]


class _Outline:
	## The last point is the first.
	var points := PackedVector2Array()
	var color: Color
	var is_filled: bool


static func is_sensor(node: Node) -> bool:
	return node is PerceptionSensor or node is WitsSensor2D


static func is_emitter(node: Node) -> bool:
	return node is NoiseEmitter or node is WitsNoiseEmitter2D


static func is_zone(node: Node) -> bool:
	return node.get_class().trim_suffix("2D") in ["WitsSightZone", "WitsNoCoverZone"]


static func is_round(zone: Node) -> bool:
	return zone.get(&"shape") == 1


## Whether the brain or its body is.
static func is_selected(brain: AIBrain) -> bool:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	return brain in selected or brain.get_parent() in selected


static func color_of(zone: Node) -> Color:
	return ZONE if zone.get_class().begins_with("WitsSightZone") else COVER


## All that its figure is drawn from.
static func state_of(node: Node) -> Array:
	if node is AIBrain:
		return [node.get_parent().get(&"global_transform"), waypoints_of(node)]
	return [handles_of(node), INPUTS.map(node.get)]


static func outlines_of(node: Node) -> Array[_Outline]:
	var outlines: Array[_Outline] = []
	if is_sensor(node):
		outlines.append(_sector(node.sight_range, node.field_of_view, SIGHT, true))
		outlines.append(_sector(node.peripheral_range, node.peripheral_field_of_view, Color(SIGHT, FAINT)))
		outlines.append(_sector(node.close_range, 360, Color(SIGHT, FAINT)))
	elif is_emitter(node):
		outlines.append(_sector(node.radius, 360, NOISE))
		outlines.append(_sector(node.run_radius if node.auto_footsteps else 0.0, 360, Color(NOISE, FAINT)))
	return outlines.filter(func(outline: _Outline) -> bool: return not outline.points.is_empty())


## Where each handle is, by the property that it sets.
static func handles_of(node: Node) -> Dictionary[String, Vector2]:
	var handles: Dictionary[String, Vector2] = {}
	if is_emitter(node):
		handles["radius"] = Vector2(node.radius, 0)
		if node.auto_footsteps:
			handles["run_radius"] = Vector2(node.run_radius, 0)
	elif is_sensor(node):
		for property: String in SENSOR_HANDLES.keys().slice(0, 4 if node.peripheral_field_of_view > 0 else 2):
			var value: float = node.get(property)
			var reach: String = SENSOR_HANDLES[property]
			handles[property] = (
				Vector2.from_angle(deg_to_rad(value / 2)) * node.get(reach) if reach else Vector2(value, 0)
			)
	return handles


static func drag_handle(node: Node, property: String, to: Vector2) -> void:
	if SENSOR_HANDLES.get(property):
		node.set(property, roundf(2 * absf(rad_to_deg(to.angle()))))
	else:
		node.set(property, roundf(maxf(to.x, 0) * 10) / 10)


## Makes a finished drag one step of the undo history.
static func commit_handle(node: Node, property: String, before: float) -> void:
	if node.get(property) == before:
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property.capitalize(), UndoRedo.MERGE_DISABLE, node)
	history.add_do_property(node, property, node.get(property))
	history.add_undo_property(node, property, before)
	history.commit_action()


## The global places that a brain patrols, in order: Vector3s or Vector2s.
static func waypoints_of(brain: AIBrain) -> Array:
	var route := brain.patrol_route
	if not route or not route.is_inside_tree():
		return []
	if route is Path3D or route is Path2D:
		var points := Array(route.curve.tessellate(3, 12)) if route.curve else []
		return points.map(func(point: Variant) -> Variant: return route.global_transform * point)
	var markers := route.get_children().filter(func(child: Node) -> bool: return child is Node3D or child is Node2D)
	return markers.map(func(marker: Node) -> Variant: return marker.global_position)


## Pairs of ends: a vehicle's tightest circle to each side, with an arrowhead a quarter of the way round.
static func turning_circles(radius: float) -> PackedVector2Array:
	var rim := _sector(1.0, 360, LOCOMOTION).points
	var ends := PackedVector2Array()
	for index in rim.size() - 1:
		ends.append_array([rim[index], rim[index + 1]])
	for side: float in [-0.5, 0.5]:
		ends.append_array([Vector2.RIGHT, Vector2.RIGHT + Vector2(side, -1) * CIRCLE_ARROW])
	var right := Transform2D(0, Vector2.ONE * radius, 0, Vector2(0, radius)) * ends
	return right + Transform2D.FLIP_Y * right


static func _sector(radius: float, degrees: float, color: Color, is_filled := false) -> _Outline:
	var outline := _Outline.new()
	outline.color = color
	outline.is_filled = is_filled
	if radius <= 0 or degrees <= 0:
		return outline
	var segments := ceili(degrees / DEGREES_A_SEGMENT)
	for step in segments + 1:
		outline.points.append(Vector2.from_angle(deg_to_rad(degrees * (float(step) / segments - 0.5))) * radius)
	if degrees < 360:
		outline.points = PackedVector2Array([Vector2.ZERO]) + outline.points + PackedVector2Array([Vector2.ZERO])
	return outline
