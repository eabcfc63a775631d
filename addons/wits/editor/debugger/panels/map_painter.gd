@tool
extends RefCounted
## One drawing of the map.

const _Look := preload("../../look.gd")
const _Palette := preload("palette.gd")

## With more agents in view than these, only the selected one has its cones and lines, or its name.
const MOST_DETAILED := 60
const MOST_NAMED := 12
const DOT_METRES := 1.5
const CONE_NUMBERS := 5
const RADIANS_A_SEGMENT := 0.12

var _canvas: Control
var _view: Transform2D
var _levels := _Palette.levels()
var _accent := _Look.color(&"accent_color")
var _backdrop := _Palette.backdrop()
var _unit := EditorInterface.get_editor_scale()
var _labels: Array[Dictionary] = []
var _taken: Array[Rect2] = []


func _init(canvas: Control, view: Transform2D) -> void:
	_canvas = canvas
	_view = view


func paint(scenery: Dictionary, agents: Array[Dictionary], selected: Dictionary) -> void:
	var frame := Rect2(Vector2.ZERO, _canvas.size)
	var in_view := agents.filter(func(agent: Dictionary) -> bool: return frame.has_point(_view * agent.position))
	var others := in_view.filter(func(agent: Dictionary) -> bool: return agent.id != selected.get("id"))
	_canvas.draw_rect(frame, _backdrop)
	if scenery.get("outline"):
		_canvas.draw_multiline(_view * (scenery.outline as PackedVector2Array), _Look.text_color(0.5))
	for agent: Dictionary in others if others.size() <= MOST_DETAILED else []:
		_paint_senses(agent, 0.45)
	var has_selected: bool = selected.get("position", Vector2.INF).is_finite()
	if has_selected:
		_paint_senses(selected, 1.0)
		_paint_query(selected.get("query", {}))
		_paint_memory(selected.get("memory", []))
	for sound: Dictionary in scenery.get("sounds", []):
		var color := Color(_accent, 0.8 * (1.0 - sound.faded))
		_canvas.draw_circle(_view * sound.position, sound.radius * _view.x.x, color, false, _unit, true)
	for figure: Dictionary in scenery.get("figures", []):
		if figure.position.is_finite():
			_canvas.draw_colored_polygon(_diamond(_view * figure.position, 6.0).slice(1), _Look.text_color(1.1))
			_label(figure.position, figure.name if scenery.figures.size() <= MOST_NAMED else "", 0.8)
	_paint_bodies(others)
	if has_selected:
		_canvas.draw_circle(_view * selected.position, 9.0 * _unit, _accent, false, 2.0 * _unit, true)
		_paint_body(selected)
		_label(selected.position, selected.name, 1.1)
	_paint_labels()


func caption(text: String) -> void:
	var at := Vector2(0, _canvas.size.y / 2.0)
	var font_size := _canvas.get_theme_default_font_size()
	var font := _canvas.get_theme_default_font()
	_canvas.draw_string(font, at, text, HORIZONTAL_ALIGNMENT_CENTER, _canvas.size.x, font_size, _Look.text_color(0.7))


func _paint_bodies(agents: Array) -> void:
	var dot := _Palette.dot()
	# A crowd's dots shrink with the map, so that they do not hide it.
	var dot_size := (_view.get_scale() * DOT_METRES).clamp(dot.get_size() / 3.0, dot.get_size())
	for agent: Dictionary in agents:
		if agents.size() > MOST_DETAILED:
			var corner: Vector2 = _view * agent.position - dot_size / 2.0
			_canvas.draw_texture_rect(dot, Rect2(corner, dot_size), false, _levels[agent.level])
			continue
		_paint_body(agent)
		if agents.size() < MOST_NAMED:
			_label(agent.position, agent.name, 0.7)


func _paint_body(agent: Dictionary) -> void:
	var at: Vector2 = _view * agent.position
	var color: Color = _Look.color(&"warning_color") if agent.get("problems") else _levels[agent.level]
	_canvas.draw_circle(at, 4.5 * _unit, color, true, -1.0, true)
	_canvas.draw_line(at, at + Vector2.from_angle(agent.heading) * 9.0 * _unit, color, 2.0 * _unit, true)


func _paint_senses(agent: Dictionary, strength: float) -> void:
	var at: Vector2 = _view * agent.position
	var color := _levels[agent.level]
	var cones: PackedFloat32Array = agent.cones
	for index in range(0, cones.size(), CONE_NUMBERS):
		var eyes := _view * Vector2(cones[index], cones[index + 1])
		_paint_cone(eyes, cones[index + 2], cones[index + 3] * _view.x.x, cones[index + 4], Color(color, strength))
	if agent.route:
		var route := PackedVector2Array([at]) + _view * (agent.route as PackedVector2Array)
		_canvas.draw_polyline(route, Color(_accent, strength), 1.5 * _unit, true)
	if agent.target_position.is_finite():
		var target: Vector2 = _view * agent.target_position
		if agent.sees_target:
			_canvas.draw_line(at, target, Color(color, strength), 1.5 * _unit, true)
		else:
			var dash := maxf(4.0 * _unit, at.distance_to(target) / 200.0)
			_canvas.draw_dashed_line(at, target, Color(color, strength), 1.5 * _unit, dash)


func _paint_cone(eyes: Vector2, heading: float, radius: float, angle: float, color: Color) -> void:
	var whole := clampf(angle, 0.0, TAU)
	var segments := ceili(whole / RADIANS_A_SEGMENT)
	if segments == 0 or radius < 1.0:
		return
	var rim := PackedVector2Array()
	var triangles := PackedInt32Array()
	for step in segments + 1:
		rim.append(eyes + Vector2.from_angle(heading + whole * (float(step) / segments - 0.5)) * radius)
		if step > 0:
			triangles.append_array([0, step, step + 1])
	var fan := PackedVector2Array([eyes]) + rim
	var fill := PackedColorArray([Color(color, color.a * 0.14)])
	RenderingServer.canvas_item_add_triangle_array(_canvas.get_canvas_item(), triangles, fan, fill)
	var edge := fan + PackedVector2Array([eyes]) if whole < TAU - RADIANS_A_SEGMENT else rim
	_canvas.draw_polyline(edge, Color(color, color.a * 0.45), _unit, true)


## A hollow diamond where a target was last known, and a ring where something is worth a look.
func _paint_memory(memory: Array) -> void:
	for entry: Dictionary in memory:
		var at: Vector2 = _view * entry.position
		if entry.awareness < 0:
			_canvas.draw_circle(at, 4.0 * _unit, _levels[1], false, 1.5 * _unit, true)
		elif not entry.is_visible:
			_canvas.draw_polyline(_diamond(at, 7.0), _levels[-1], 1.5 * _unit, true)


## From the warning's color for the worst score to that of success for the best. Dropped points are faint.
func _paint_query(query: Dictionary) -> void:
	var points: Array = query.get("points", [])
	var kept := points.filter(func(point: Dictionary) -> bool: return not point.dropped_by)
	var scores := kept.map(func(point: Dictionary) -> float: return point.score)
	var worst: float = scores.min() if scores else 0.0
	var spread: float = scores.max() - worst if scores else 0.0
	for index in points.size():
		var point: Dictionary = points[index]
		var at: Vector2 = _view * point.position
		if point.dropped_by:
			_canvas.draw_circle(at, 1.5 * _unit, _Look.text_color(0.45))
		else:
			var merit: float = (point.score - worst) / spread if spread > 0.0 else 1.0
			_canvas.draw_circle(at, (2.0 + 1.5 * merit) * _unit, _levels[2].lerp(_levels[0], merit), true, -1.0, true)
		if index == query.best:
			_canvas.draw_circle(at, 6.5 * _unit, _levels[0], false, 1.5 * _unit, true)


## Closed: the last corner is the first.
func _diamond(centre: Vector2, radius: float) -> PackedVector2Array:
	var corners := PackedVector2Array([Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT, Vector2.UP])
	return Transform2D(0.0, Vector2.ONE * radius * _unit, 0.0, centre) * corners


## Names are drawn last, and keep clear of each other and of what they name.
func _label(place: Vector2, text: String, strength: float) -> void:
	if text and Rect2(Vector2.ZERO, _canvas.size).has_point(_view * place):
		_labels.push_front({"at": _view * place, "text": text, "strength": strength})
		_taken.append(Rect2(_view * place, Vector2.ZERO).grow(4.0 * _unit))


func _paint_labels() -> void:
	var font := _canvas.get_theme_default_font()
	var font_size := roundi(_canvas.get_theme_default_font_size() * 0.8)
	for label in _labels:
		var size := font.get_string_size(label.text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
		var at := _find_room(label.at, size) + Vector2(0, font.get_ascent(font_size))
		var rim := roundi(4 * _unit)
		_canvas.draw_string_outline(font, at, label.text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, rim, _backdrop)
		var ink := _Look.text_color(label.strength)
		_canvas.draw_string(font, at, label.text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, ink)


## The corner of a free box beside [param mark]. With none free, that of the one above it.
func _find_room(mark: Vector2, size: Vector2) -> Vector2:
	var box := Rect2()
	for side: Vector2 in [Vector2.UP, Vector2.DOWN, Vector2.RIGHT, Vector2.LEFT, Vector2.UP]:
		var corner := mark + side * (size / 2.0 + Vector2.ONE * 10.0 * _unit) - size / 2.0
		box = Rect2(corner.min(_canvas.size - size).max(Vector2.ZERO), size)
		if not _taken.any(func(other: Rect2) -> bool: return other.intersects(box)):
			break
	_taken.append(box)
	return box.position
