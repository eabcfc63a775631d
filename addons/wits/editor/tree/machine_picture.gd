@tool
extends RefCounted
## The boxes, arrows and labels of a machine's graph, fitted to a size. Lengths are before the editor's scale.

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Rules := preload("../rules.gd")

const BOX_HEIGHT := 30
const BOX_WIDTHS := Vector2(76, 150)
const MARGIN := Vector2(92, 48)
## The room that each state adds to the least size.
const ROOM := Vector2(40, 22)
## How far an arrow stands aside when another runs the opposite way.
const LANE := 7
const LOOP_RADIUS := 11
const HEAD := Vector2(10, 4.5)
const LABEL_WIDTHS: Array[int] = [200, 140, 80]
## The sine of the slope from which a line is steep.
const STEEP := 0.95
const REACH := 7
## Where along its arrow a label may stand, the best first.
const LABEL_PLACES: Array[float] = [0.5, 0.3, 0.4, 0.2, 0.6, 0.7, 0.8]

var font: Font
var font_size: int
## The machine's own box is "any state".
var boxes: Dictionary[WitsTask, Rect2] = {}
var arrows: Array[_Arrow] = []

var _machine: WitsTask
var _marked: WitsTask


## All the transitions from one state to another.
class _Arrow:
	var from: WitsTask
	var to: WitsTask
	var triggers := PackedStringArray()
	var points := PackedVector2Array()
	var label := TextLine.new()
	## Empty if there was no room.
	var label_box := Rect2()


## Where the line from [param inside] towards [param outside] leaves [param box].
static func leave(box: Rect2, inside: Vector2, outside: Vector2) -> Vector2:
	var way := outside - inside
	var part := 1.0
	for axis in 2:
		if not is_zero_approx(way[axis]):
			part = minf(part, ((box.end if way[axis] > 0 else box.position)[axis] - inside[axis]) / way[axis])
	return inside + way * part


static func draw_arrow(canvas: CanvasItem, points: PackedVector2Array, color: Color) -> void:
	var tip := points[-1]
	var back := tip.direction_to(points[-2])
	var side := back.orthogonal() * _Look.px(HEAD.y)
	var base := tip + back * _Look.px(HEAD.x)
	canvas.draw_polyline(points, color, _Look.px(1), true)
	canvas.draw_primitive([tip, base + side, base - side], [color], [])
	canvas.draw_polyline([tip, base + side, base - side, tip], color, 0.5, true)


func arrange(machine: WitsTask, marked: WitsTask, size: Vector2) -> void:
	_machine = machine
	_marked = marked
	boxes.clear()
	arrows.clear()
	if not machine:
		return
	var states: Array = ([] + machine.children).filter(is_instance_valid) + [machine]
	for state: WitsTask in states:
		_add_arrows(state, states)
	var pairs := PackedInt32Array()
	for arrow in arrows:
		pairs.append_array([states.find(arrow.from), states.find(arrow.to)])
	var points := _Rules.lay_out(states.size(), pairs)
	var bounds := Rect2(points[0], Vector2.ZERO)
	for point in points:
		bounds = bounds.expand(point)
	var room := (size - 2 * MARGIN * EditorInterface.get_editor_scale()).max(Vector2.ONE) / bounds.size.max(Vector2.ONE)
	for index in states.size():
		var text_width := font.get_string_size(title_of(states[index]), HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		var width := clampf(text_width + _Look.px(24), _Look.px(BOX_WIDTHS.x), _Look.px(BOX_WIDTHS.y))
		var box_size := Vector2(width, _Look.px(BOX_HEIGHT))
		var centre := size / 2 + (points[index] - bounds.get_center()) * room
		boxes[states[index]] = Rect2((centre - box_size / 2).round(), box_size)
	_route_arrows()


func get_least_size() -> Vector2:
	return (2 * MARGIN + ROOM * boxes.size()) * EditorInterface.get_editor_scale()


func small_size() -> int:
	return roundi(font_size * 0.86)


func title_of(state: WitsTask) -> String:
	return "any state" if state == _machine else _Kinds.title_of(state)


func state_at(point: Vector2) -> WitsTask:
	for state in boxes:
		if boxes[state].has_point(point):
			return state
	return null


func arrow_at(point: Vector2) -> _Arrow:
	var nearest: _Arrow
	var least := _Look.px(REACH)
	for arrow in arrows:
		if arrow.label_box.has_point(point):
			return arrow
		for index in arrow.points.size() - 1:
			var on_it := Geometry2D.get_closest_point_to_segment(point, arrow.points[index], arrow.points[index + 1])
			if point.distance_to(on_it) < least:
				least = point.distance_to(on_it)
				nearest = arrow
	return nearest


func draw(canvas: CanvasItem) -> void:
	var accent := _Look.color(&"accent_color")
	for arrow in arrows:
		draw_arrow(canvas, arrow.points, accent if arrow.from == _marked else _Look.text_color(0.45))
	for arrow in arrows:
		if arrow.label_box.has_area():
			canvas.draw_style_box(_style(Color.TRANSPARENT, 0, 4), arrow.label_box)
			var ink := accent if arrow.from == _marked else _Look.text_color(0.85)
			arrow.label.draw(canvas.get_canvas_item(), arrow.label_box.position + Vector2(_Look.px(4), 0), ink)
	for state in boxes:
		_draw_state(canvas, state)


func _add_arrows(from: WitsTask, states: Array) -> void:
	var by_name := {}
	for transition: Dictionary in _Kinds.records_of(from, "transitions"):
		var name := str(transition.get("to"))
		var index := states.find_custom(func(state: WitsTask) -> bool: return state != _machine and state.name == name)
		if index < 0:
			continue
		if not by_name.has(name):
			by_name[name] = _Arrow.new()
			by_name[name].from = from
			by_name[name].to = states[index]
			arrows.append(by_name[name])
		var arrow: _Arrow = by_name[name]
		arrow.triggers.append(_Rules.get_trigger(transition))


func _route_arrows() -> void:
	var taken: Array[Rect2] = boxes.values()
	var sides: Dictionary[_Arrow, Vector2] = {}
	for arrow in arrows:
		sides[arrow] = _route(arrow)
		var head := arrow.points[-1].move_toward(arrow.points[-2], _Look.px(HEAD.x) / 2)
		taken.append(Rect2(head, Vector2.ZERO).grow(_Look.px(HEAD.y)))
	# The marked state's labels get the first pick of the room.
	for is_marked: bool in [true, false]:
		for arrow in arrows:
			if (arrow.from == _marked) == is_marked:
				_place_label(arrow, sides[arrow], taken)


## Returns the side on which its label should stand, or zero for across the line.
func _route(arrow: _Arrow) -> Vector2:
	var from := boxes[arrow.from]
	var to := boxes[arrow.to]
	if arrow.from == arrow.to:
		var centre := Vector2(from.get_center().x, from.position.y - _Look.px(LOOP_RADIUS) / 2)
		for degrees: int in [150, 170, 190, 210, 230, 250, 270, 290, 310, 330, 390]:
			arrow.points.append(centre + Vector2.from_angle(deg_to_rad(degrees)) * _Look.px(LOOP_RADIUS))
		return Vector2.UP
	var has_twin := arrows.any(func(other: _Arrow) -> bool: return other.from == arrow.to and other.to == arrow.from)
	var side := from.get_center().direction_to(to.get_center()).orthogonal() if has_twin else Vector2.ZERO
	var start := from.get_center() + side * _Look.px(LANE)
	var end := to.get_center() + side * _Look.px(LANE)
	arrow.points = [leave(from, start, end), leave(to.grow(_Look.px(2)), end, start)]
	return side


func _place_label(arrow: _Arrow, side: Vector2, taken: Array[Rect2]) -> void:
	arrow.label.add_string(" | ".join(arrow.triggers), font, small_size())
	var whole := arrow.label.get_size()
	for width in LABEL_WIDTHS:
		arrow.label.width = _Look.px(width)
		var size := Vector2(minf(whole.x, arrow.label.width) + _Look.px(8), whole.y)
		# Beside a steep line it stands clear. Across a slanting one it would stray too far for that.
		var gap := (size.x if absf(side.x) > STEEP else size.y) / 2 + _Look.px(2)
		if arrow.from == arrow.to:
			gap += _Look.px(LOOP_RADIUS) * 1.6
		# Of two that run side by side, each label keeps to its own tail.
		for place: float in LABEL_PLACES.slice(0 if side == Vector2.ZERO else 1) + [0.5]:
			var centre := arrow.points[0].lerp(arrow.points[-1], place) + side * gap
			var box := Rect2((centre - size / 2).round(), size)
			if not taken.any(func(other: Rect2) -> bool: return other.intersects(box)):
				arrow.label_box = box
				taken.append(box)
				return


func _draw_state(canvas: CanvasItem, state: WitsTask) -> void:
	var box := boxes[state]
	var ending: Variant = state.params.get("end")
	var edge := _Look.text_color(0.4) if state == _machine else _Look.family_color("State machines")
	if ending:
		edge = _Look.color(&"error_color" if str(ending) == "failure" else &"success_color")
		canvas.draw_style_box(_style(edge, 1, 9), box.grow(_Look.px(3)))
	if state == _marked:
		edge = _Look.color(&"accent_color")
	var style := _style(edge, 2 if state == _marked else 1, 15 if state == _machine else 6)
	style.bg_color = style.bg_color.lerp(edge, 0.15)
	canvas.draw_style_box(style, box)
	var title := TextLine.new()
	title.add_string(title_of(state), font, font_size)
	title.width = box.size.x - _Look.px(12)
	title.alignment = HORIZONTAL_ALIGNMENT_CENTER
	var at := box.position + Vector2(_Look.px(6), (box.size.y - title.get_size().y) / 2)
	title.draw(canvas.get_canvas_item(), at.round(), _Look.text_color(0.7 if state == _machine else 1.0))
	if state != _machine and state == boxes.keys()[0]:
		var entry := Vector2(box.position.x, box.get_center().y)
		var start := entry - Vector2(_Look.px(22), 0)
		canvas.draw_circle(start, _Look.px(4), edge, true, -1, true)
		draw_arrow(canvas, [start, entry], edge)


func _style(edge: Color, width: int, radius: int) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = _Look.color(&"base_color")
	style.border_color = edge
	style.set_border_width_all(int(_Look.px(width)))
	style.set_corner_radius_all(int(_Look.px(radius)))
	return style
