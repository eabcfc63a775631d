@tool
extends "../viewport/marks.gd"
## A query's points in the viewports, colored by score, and the markers that the user drags about to try it.

signal dragged

const _Look := preload("../look.gd")

## From the worst score to the best.
const SCORES: Array[Color] = [Color(0.35, 0.15, 0.6), Color(0.1, 0.65, 0.65), Color(1.0, 0.92, 0.2)]
const DROPPED := Color(0.62, 0.62, 0.66)
## The agent's, the target's, and any other marker's.
const MARKERS: Array[Color] = [Color(0.2, 0.5, 1.0), Color(0.95, 0.2, 0.2), Color(0.95, 0.55, 0.1)]
const MARKER_RADIUS := 10
const TIP_RADIUS := 5
const TIP_DISTANCE := 34
const POINT_RADIUS := 4
const MOST_LABELS := 150

## By name. Each has a [code]position[/code] on the ground, a [code]facing[/code] of length 1, and [code]is_node[/code].
var markers: Dictionary[String, Dictionary] = {}
## As [code]AIBrain.get_last_query[/code] has them, but the best first and the dropped last.
var points := []
var tests := PackedStringArray()
## The index of the point whose tests are spelt out, or -1.
var chosen := -1

var _held := ""
var _is_turning := false
var _hovered := -1


## A score to one decimal. It is rounded first, or one just under zero would be "-0.0".
static func describe(score: float, has_sign := false) -> String:
	var rounded := snappedf(score, 0.1)
	return ("%+.1f" if has_sign and rounded else "%.1f") % rounded


## The test that dropped a point, or an empty string.
func find_dropper(point: Dictionary) -> String:
	for index in tests.size() if point.verdict == "dropped" else 0:
		if is_nan(point.scores[index]):
			return tests[index]
	return ""


## Where the handle that turns a marker is.
func tip_of(name_of_marker: String, layer: _Layer) -> Vector2:
	var marker := markers[name_of_marker]
	var at := layer.project(marker.position)
	return at + at.direction_to(layer.project(marker.position + marker.facing * 0.1)) * _Look.px(TIP_DISTANCE)


func _input(event: InputEvent) -> void:
	# The points leave the mouse to the editor, so that the view can be moved among them.
	if event is not InputEventMouseMotion or not points or not is_shown():
		return
	var hovered := -1
	for layer in layers:
		var mouse: Vector2 = layer.make_input_local(event).position
		if layer.is_visible_in_tree() and Rect2(Vector2.ZERO, layer.size).has_point(mouse) and not _held:
			var is_near := func(point: Dictionary) -> bool:
				return layer.project(point.position).distance_to(mouse) < _Look.px(POINT_RADIUS + 3)
			hovered = points.find_custom(is_near)
	if hovered != _hovered:
		_hovered = hovered
		refresh()


func _paint(layer: _Layer) -> void:
	var passed := points.filter(func(point: Dictionary) -> bool: return point.verdict == "passed")
	var view := Rect2(Vector2.ZERO, layer.size)
	var crosses := PackedVector2Array()
	var arm := Vector2.ONE * _Look.px(3)
	for point: Dictionary in points.slice(passed.size()):
		var at := layer.project(point.position)
		if at.is_finite():
			crosses.append_array([at - arm, at + arm, at - arm.orthogonal(), at + arm.orthogonal()])
	if crosses:
		layer.draw_multiline(crosses, _Layer.SHADE, _Look.px(3))
		layer.draw_multiline(crosses, DROPPED, _Look.px(1))
	var places := passed.map(func(point: Dictionary) -> Vector2: return layer.project(point.position))
	for index in range(passed.size() - 1, -1, -1):
		if places[index].is_finite() and view.has_point(places[index]):
			var share := 1.0
			if passed[0].score > passed[-1].score:
				share = inverse_lerp(passed[-1].score, passed[0].score, passed[index].score)
			var radius := _Look.px(POINT_RADIUS * (2 if index == 0 else 1))
			layer.draw_dot(places[index], radius, _color_of(share), _Layer.INK if index == 0 else _Layer.SHADE)
	_paint_scores(layer, passed, places)
	for index in markers.size():
		_paint_marker(layer, markers.keys()[index], MARKERS[mini(index, 2)])
	var detailed := _hovered if _hovered >= 0 else chosen
	if detailed >= 0 and detailed < points.size():
		_paint_details(layer, points[detailed])


## The best first, and none over another or under a marker.
func _paint_scores(layer: _Layer, passed: Array, places: Array) -> void:
	var taken: Array[Rect2] = []
	for title in markers:
		var at := layer.project(markers[title].position)
		if at.is_finite():
			taken.append(_label_of(title, layer).merge(Rect2(at, Vector2.ZERO).grow(_Look.px(MARKER_RADIUS))))
			var tip := tip_of(title, layer)
			taken.append(Rect2(tip if tip.is_finite() else at, Vector2.ZERO).grow(_Look.px(TIP_RADIUS)))
	for index in passed.size():
		if taken.size() == MOST_LABELS:
			break
		if not places[index].is_finite() or not Rect2(Vector2.ZERO, layer.size).has_point(places[index]):
			continue
		var text := describe(passed[index].score)
		if index == 0:
			taken.append(Rect2(places[0], Vector2.ZERO).grow(_Look.px(POINT_RADIUS * 2)))
			layer.draw_label_beside(places[0], _Look.px(POINT_RADIUS * 2 + 3), "Best " + text, taken, SCORES[2])
			continue
		var room := Rect2(Vector2.ZERO, layer.measure_label(text))
		room.position = places[index] + Vector2(-room.size.x / 2.0, _Look.px(POINT_RADIUS + 3))
		if not taken.any(room.grow(_Look.px(6)).intersects):
			taken.append(room)
			layer.draw_label(room.position, text)


func _paint_marker(layer: _Layer, title: String, color: Color) -> void:
	var at := layer.project(markers[title].position)
	var tip := tip_of(title, layer) if at.is_finite() else at
	if tip.is_finite():
		layer.draw_line(at, tip, _Layer.INK, _Look.px(2), true)
		layer.draw_dot(tip, _Look.px(TIP_RADIUS), color, _Layer.INK)
		layer.draw_dot(at, _Look.px(MARKER_RADIUS), color, _Layer.INK)
		layer.draw_label(_label_of(title, layer).position, title)


## Over or under the marker, on the side that its handle is not.
func _label_of(title: String, layer: _Layer) -> Rect2:
	var at := layer.project(markers[title].position)
	var room := layer.measure_label(title)
	var rise := _Look.px(MARKER_RADIUS + 4)
	return Rect2(at + Vector2(-room.x / 2.0, rise if tip_of(title, layer).y < at.y else -rise - room.y), room)


func _paint_details(layer: _Layer, point: Dictionary) -> void:
	var at := layer.project(point.position)
	if not at.is_finite():
		return
	var dropper := find_dropper(point)
	var lines := PackedStringArray(["Dropped by " + dropper if dropper else "Score " + describe(point.score)])
	for index in tests.size():
		if not is_nan(point.scores[index]):
			lines.append("%s  %s" % [tests[index], describe(point.scores[index], true)])
	var text := "\n".join(lines)
	var corner := (at + Vector2.ONE * _Look.px(12)).min(layer.size - layer.measure_label(text)).max(Vector2.ZERO)
	layer.draw_circle(at, _Look.px(POINT_RADIUS * 3), _Layer.INK, false, _Look.px(2), true)
	layer.draw_rect(Rect2(corner, layer.measure_label(text)), Color(_Layer.SHADE, 1.0))
	layer.draw_label(corner, text)


func _color_of(share: float) -> Color:
	return SCORES[0].lerp(SCORES[1], share * 2.0) if share < 0.5 else SCORES[1].lerp(SCORES[2], share * 2.0 - 1.0)


func _grabs(point: Vector2, layer: _Layer) -> bool:
	return not _handle_at(point, layer).is_empty()


func _on_mouse(event: InputEvent, layer: _Layer) -> void:
	var click := event as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_LEFT:
		var handle := _handle_at(click.position, layer) if click.pressed else []
		_held = handle[0] if handle else ""
		_is_turning = handle[1] if handle else false
	elif event is InputEventMouseMotion and markers.has(_held):
		var marker := markers[_held]
		var place: Variant = layer.unproject(event.position, marker.position, not _is_turning)
		if place == null or place.is_equal_approx(marker.position):
			return
		if _is_turning:
			marker.facing = marker.position.direction_to(place)
		else:
			marker.position = place
		refresh()
		dragged.emit()


## A marker's name and whether it is its tip, or nothing.
func _handle_at(point: Vector2, layer: _Layer) -> Array:
	for title in markers:
		var at := layer.project(markers[title].position)
		if at.is_finite() and point.distance_to(at) < _Look.px(MARKER_RADIUS + 2):
			return [title, false]
		if at.is_finite() and point.distance_to(tip_of(title, layer)) < _Look.px(TIP_RADIUS + 3):
			return [title, true]
	return []
