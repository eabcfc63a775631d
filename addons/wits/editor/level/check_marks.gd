@tool
extends "../viewport/marks.gd"
## A level check's report in the viewports: a pin for each fault, and the floor painted by how often it is seen.

signal pin_clicked(index: int)

const _Look := preload("../look.gd")

const TITLES: Dictionary[String, String] = {
	"unreachable": "Cannot reach",
	"narrow": "Too narrow",
	"low": "Too low",
	"stuck": "Gets stuck",
	"falls": "Falls",
	"no_mesh": "No mesh",
	"no_floor": "No floor",
}
const PIN := Color(0.85, 0.1, 0.45)
const PIN_RADIUS := 10
const PIN_HEIGHT := 26
const NEVER_SEEN := Color(0.1, 0.3, 0.95)
## From seldom seen to always.
const SEEN: Array[Color] = [Color(1.0, 0.97, 0.65), Color(1.0, 0.6, 0.1), Color(0.85, 0.08, 0.05)]
const OPACITY := 0.65
## Meters over the floor.
const LIFT := 0.06

## The index of the fault that stands out, or -1.
var chosen := -1
var shows_sight := true
## Over the 3D level. Unlike the pins it is hidden by walls, so it is a mesh in the viewports' world.
var paint_3d := MeshInstance3D.new()

var _faults := []
var _paint_mesh: ArrayMesh


## A report's list of numbers, as a Vector3 or a Vector2.
static func to_place(parts: Array) -> Variant:
	if parts.size() == 2:
		return Vector2(parts[0], parts[1])
	return Vector3(parts[0], parts[1], parts[2])


## Most spots are seen for a small share of the time, so the scale is that share's square root.
static func color_of(share: float) -> Color:
	if share <= 0.0:
		return NEVER_SEEN
	var along := sqrt(share) * 2.0
	return SEEN[0].lerp(SEEN[1], along) if along < 1.0 else SEEN[1].lerp(SEEN[2], along - 1.0)


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.disable_fog = true
	paint_3d.material_override = material
	paint_3d.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(paint_3d)


## With an empty report it shows nothing.
func show_report(root: Node, report: Dictionary) -> void:
	_faults = report.get("faults", [])
	_paint_mesh = _make_paint(report.sight) if report.has("sight") else null
	chosen = -1
	var sample: Array = report.sight.cell_size if report.has("sight") else _faults[0].position if _faults else []
	attach(root if sample else null, sample.size() == 2)


func refresh() -> void:
	super()
	paint_3d.mesh = _paint_mesh if is_shown() and shows_sight and not _is_flat else null


## Where the head of a fault's pin is.
func pin_of(index: int, layer: _Layer) -> Vector2:
	return layer.project(to_place(_faults[index].position)) + Vector2.UP * _Look.px(PIN_HEIGHT)


func _paint(layer: _Layer) -> void:
	if _paint_mesh and shows_sight and _is_flat:
		layer.draw_mesh(_paint_mesh, null, layer.get_view_2d())
	for index in _faults.size():
		if index != chosen:
			_paint_fault(index, layer)
	if chosen >= 0:
		_paint_fault(chosen, layer)
	_paint_labels(layer)


func _paint_fault(index: int, layer: _Layer) -> void:
	var head := pin_of(index, layer)
	if not head.is_finite():
		return
	var foot := head + Vector2.DOWN * _Look.px(PIN_HEIGHT)
	for goal: Dictionary in _faults[index].cuts_off:
		var at := layer.project(to_place(goal.position))
		if at.is_finite():
			layer.draw_dashed_line(
				foot, foot + (at - foot).limit_length(layer.size.length() * 4.0), PIN, _Look.px(2), 6.0
			)
			layer.draw_dot(at, _Look.px(5), PIN, _Layer.INK)
	var radius := _Look.px(PIN_RADIUS + (3 if index == chosen else 0))
	layer.draw_line(foot, head, _Layer.INK, _Look.px(2), true)
	layer.draw_dot(foot, _Look.px(3), PIN, _Layer.INK)
	layer.draw_dot(head, radius, PIN, Color.YELLOW if index == chosen else _Layer.INK)
	var number := str(index + 1)
	layer.draw_label(head - layer.measure_label(number) / 2.0, number, _Layer.INK, false)


## The faults' titles first, and no label over a pin or another label.
func _paint_labels(layer: _Layer) -> void:
	var taken: Array[Rect2] = []
	var shown := range(_faults.size()).filter(func(index: int) -> bool: return pin_of(index, layer).is_finite())
	for index: int in shown:
		taken.append(Rect2(pin_of(index, layer), Vector2(0, _Look.px(PIN_HEIGHT))).grow(_Look.px(PIN_RADIUS)))
	for index: int in shown:
		layer.draw_label_beside(pin_of(index, layer), _Look.px(PIN_RADIUS + 6), TITLES[_faults[index].kind], taken)
	for index: int in shown:
		for goal: Dictionary in _faults[index].cuts_off:
			var at := layer.project(to_place(goal.position))
			if at.is_finite():
				layer.draw_label_beside(at, _Look.px(9), "Cut off by %d" % (index + 1), taken)


func _grabs(point: Vector2, layer: _Layer) -> bool:
	return _pin_at(point, layer) >= 0


func _on_mouse(event: InputEvent, layer: _Layer) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT and _grabs(click.position, layer):
		pin_clicked.emit(_pin_at(click.position, layer))


func _pin_at(point: Vector2, layer: _Layer) -> int:
	for index in _faults.size():
		if point.distance_to(pin_of(index, layer)) < _Look.px(PIN_RADIUS):
			return index
	return -1


func _make_paint(sight: Dictionary) -> ArrayMesh:
	var is_flat: bool = sight.cell_size.size() == 2
	var half: Variant = to_place(sight.cell_size) / 2.0
	var corners := []
	var colors := PackedColorArray()
	for index: int in sight.cells.size():
		var cell: Array = sight.cells[index]
		var middle: Variant = to_place(cell.slice(0, -1))
		for side: Vector2 in [
			Vector2(-1, -1), Vector2(1, -1), Vector2.ONE, Vector2(-1, -1), Vector2.ONE, Vector2(-1, 1)
		]:
			var offset: Variant = half * side if is_flat else half * Vector3(side.x, 0, side.y)
			if not is_flat:
				var normal: Vector3 = to_place(sight.normals[index])
				offset.y = (LIFT - normal.dot(offset)) / normal.y
			corners.append(middle + offset)
			colors.append(Color(color_of(cell[-1]), OPACITY))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector2Array(corners) if is_flat else PackedVector3Array(corners)
	arrays[Mesh.ARRAY_COLOR] = colors
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
