@tool
extends "plot.gd"
## The fuzzy sets of one variable, with a handle on each corner.

const SIZE := Vector2(250, 150)
## The degree of membership at each point of a shape.
const HEIGHTS: Dictionary[String, Array] = {
	"triangle": [0, 1, 0],
	"trapezoid": [0, 1, 1, 0],
	"left_shoulder": [1, 0],
	"right_shoulder": [0, 1],
}
## Steps of this around the color wheel keep any few hues well apart.
const HUE_STEP := 0.382

## Those of the records that are drawn. A set whose points do not fit its shape is left to the findings.
var _indices: Array


func _init(fuzzy: WitsTask, param: String, variable: String, indices: Array) -> void:
	super(fuzzy, param)
	_indices = indices.filter(_is_sound)
	_title = variable if param == "inputs" else "→ " + variable
	custom_minimum_size = SIZE * EditorInterface.get_editor_scale()
	var points := []
	for index: int in _indices:
		points.append_array(_records[index].points)
	if points and Vector2(points.min(), points.max()).is_finite() and points.min() < points.max():
		_range = Vector2(points.min(), points.max())


func _update() -> void:
	handles.clear()
	for index: int in _indices:
		var corners := _corners_of(index)
		for place in corners.size():
			var text := "%s: %s" % [_records[index].get("name", ""), ", ".join(_records[index].points.map(text_of))]
			handles.append(_Handle.new(corners[place], text, _move.bind(index, place)))


func _draw_curves() -> void:
	var beyond := (_range.y - _range.x) * BEYOND
	for order in _indices.size():
		var corners := _corners_of(_indices[order])
		var ink := _get_ink()
		ink.h = fposmod(ink.h + order * HUE_STEP, 1.0)
		if corners[0].y == 1:
			corners.insert(0, Vector2(minf(_range.x - beyond, corners[0].x), 1))
		if corners[-1].y == 1:
			corners.append(Vector2(maxf(_range.y + beyond, corners[-1].x), 1))
		_draw_curve(corners, ink)
		var tops := Array(corners).filter(func(corner: Vector2) -> bool: return corner.y == 1)
		# The names share their line with the text of the handle that the mouse is on.
		if _hovered < 0:
			var above := to_pixels((tops[0] + tops[-1]) / 2) - Vector2(0, _line_height() + _Look.px(5))
			_write(str(_records[_indices[order]].get("name", "")), above, ink, true)
	for quarter in 5:
		var x := lerpf(_range.x, _range.y, quarter / 4.0)
		_label(x, text_of(rounded(x, _get_step())))


func _heights_of(index: int) -> Array:
	var shape: Variant = _records[index].get("shape")
	return HEIGHTS.get(str(shape) if shape else "triangle", [])


func _is_sound(index: int) -> bool:
	var points: Variant = _records[index].get("points")
	return points is Array and points and points.size() == _heights_of(index).size() and points.all(is_number)


func _corners_of(index: int) -> PackedVector2Array:
	var corners := PackedVector2Array()
	for place: int in _records[index].points.size():
		corners.append(Vector2(_records[index].points[place], _heights_of(index)[place]))
	return corners


## A corner stops at its neighbors, and the set keeps some width.
func _move(to: Vector2, index: int, place: int) -> void:
	var points := []
	points.assign(_records[index].points)
	var low: float = points[place - 1] if place > 0 else -INF
	var high: float = points[place + 1] if place + 1 < points.size() else INF
	points[place] = clampf(rounded(to.x, _get_step()), low, high)
	if points[0] < points[-1]:
		_records[index].points = points
