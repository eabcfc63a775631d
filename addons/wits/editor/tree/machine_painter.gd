@tool
extends RefCounted
## Draws a machine's picture.

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Picture := preload("machine_picture.gd")

const HEAD := Vector2(9, 4)
## Text that would be smaller than this many pixels is left out.
const LEAST_TEXT := 5

## From the graph's lengths to the canvas's pixels.
var view := Transform2D()
## The selected state, which stands out with its ways out.
var marked: WitsTask
## Of the agent that is watched: each task's status, and for a state that runs the one that ran before it.
var statuses := {}
var came_from := {}

var _canvas: CanvasItem
var _picture: _Picture


func _init(canvas: CanvasItem, picture: _Picture) -> void:
	_canvas = canvas
	_picture = picture


func draw() -> void:
	var taken := get_taken_arrow()
	for arrow in _picture.arrows:
		draw_arrow(arrow.points, _ink_of(arrow, taken, 0.5), 2.0 if arrow == taken else 1.0)
	for arrow in _picture.arrows:
		var box := view * arrow.label_box
		_canvas.draw_style_box(_style(Color(_ink_of(arrow, taken, 0.5), 0.6), 1, 4), box)
		box = box.grow_individual(0, -_zoomed(_Picture.LABEL_MARGIN.y), 0, -_zoomed(_Picture.LABEL_MARGIN.y))
		box.size.y /= arrow.lines.size()
		for line in arrow.lines:
			_write(line, box, _Picture.LABEL_SCALE, _ink_of(arrow, taken, 0.95), false)
			box.position.y += box.size.y
	for state in _picture.boxes:
		_draw_state(state)


## The arrow by which the agent entered the state that it is in. Null too if it may have been either of two.
func get_taken_arrow() -> _Picture._Arrow:
	for state in _picture.boxes:
		if came_from.has(state):
			var ways := [
				_picture.arrow_between(came_from[state], state), _picture.arrow_between(_picture.machine, state)
			]
			ways.erase(null)
			return ways[0] if ways.size() == 1 else null
	return null


func is_running(state: WitsTask) -> bool:
	return state != _picture.machine and statuses.get(state) == WitsTask.RUNNING


func draw_arrow(points: PackedVector2Array, color: Color, width := 1.0) -> void:
	points = view * points
	var tip := points[-1]
	var back := tip.direction_to(points[-2])
	var side := back.orthogonal() * _zoomed(HEAD.y)
	var base := tip + back * _zoomed(HEAD.x)
	_canvas.draw_polyline(points, color, _Look.px(width) * 0.8, true)
	_canvas.draw_primitive([tip, base + side, base - side], [color], [])
	_canvas.draw_polyline([tip, base + side, base - side, tip], color, 0.5, true)


func _ink_of(arrow: _Picture._Arrow, taken: _Picture._Arrow, opacity: float) -> Color:
	if not arrow.from.task_enabled or not arrow.to.task_enabled:
		return _Look.text_color(opacity * 0.4)
	if arrow == taken:
		return _Look.color(&"warning_color")
	return _Look.color(&"accent_color") if arrow.from == marked else _Look.text_color(opacity)


func _draw_state(state: WitsTask) -> void:
	var is_any := state == _picture.machine
	var box := view * _picture.boxes[state]
	var ending: Variant = state.params.get("end")
	var ink := _Look.text_color(0.4 if not state.task_enabled else 0.7 if is_any else 1.1)
	var edge := _Look.text_color(0.4) if is_any or not state.task_enabled else _Look.family_color("State machines")
	if ending:
		edge = _Look.color(&"error_color" if str(ending) == "failure" else &"success_color")
		_canvas.draw_style_box(_style(edge, 1, 9), box.grow(_zoomed(3)))
	if state == marked:
		edge = _Look.color(&"accent_color")
	var style := _style(edge, 2 if state == marked else 1, 15 if is_any else 6)
	style.bg_color = style.bg_color.lerp(edge, 0.15)
	if _picture.nested.has(state):
		_canvas.draw_style_box(style, Rect2(box.position + Vector2(_zoomed(3), -_zoomed(3)), box.size))
	if is_running(state):
		style.bg_color = _Look.color(&"base_color").lerp(_Look.color(&"warning_color"), 0.45)
		style.shadow_color = Color(_Look.color(&"warning_color"), 0.6)
		style.shadow_size = int(_Look.px(6))
	_canvas.draw_style_box(style, box)
	if _picture.nested.has(state):
		box.size.x -= _zoomed(_Picture.SIGN_WIDTH)
		var icon := Rect2(Vector2(box.end.x - _zoomed(4), box.get_center().y - _zoomed(8)), Vector2.ONE * _zoomed(16))
		_canvas.draw_texture_rect(_Kinds.icon_of("machine"), icon, false)
	_write(_picture.title_of(state), box.grow(-_zoomed(4)), 1.0, ink, true)
	if state == _picture.first:
		var entry := Vector2(_picture.boxes[state].position.x, _picture.boxes[state].get_center().y)
		_canvas.draw_circle(view * (entry - Vector2(22, 0)), _zoomed(4), edge, true, -1, true)
		draw_arrow([entry - Vector2(22, 0), entry], edge)


## In the middle of [param box]. The font is scaled and not the canvas, which would blur it.
func _write(text: String, box: Rect2, scale: float, color: Color, is_trimmed: bool) -> void:
	var size := floori(_zoomed(_picture.font_size * scale) + 0.25)
	if size >= LEAST_TEXT:
		var line := TextLine.new()
		line.add_string(text, _picture.font, size)
		if is_trimmed:
			line.width = box.size.x
		line.draw(_canvas.get_canvas_item(), (box.get_center() - line.get_size() / 2).round(), color)


func _zoomed(length: float) -> float:
	return length * view.x.x


func _style(edge: Color, width: int, radius: int) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = _Look.color(&"base_color")
	style.border_color = edge
	style.set_border_width_all(int(_Look.px(width)))
	style.set_corner_radius_all(int(_zoomed(radius)))
	return style
