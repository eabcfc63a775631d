@tool
extends Control
## The selected agent's space from above. A click selects, a drag pans and the wheel zooms.

const _Look := preload("../../look.gd")
const _Painter := preload("map_painter.gd")
const _Watch := preload("../watch.gd")

const ZOOM_STEP := 1.2
## Pixels for a meter.
const LEAST_ZOOM := 0.02
const MOST_ZOOM := 400.0
## Meters around what is fitted into view.
const MARGIN := 1.5
const MARGIN_WITHOUT_OUTLINE := 16.0
const CLICK_RADIUS := 14.0

var _watch: _Watch
var _agents: Array[Dictionary] = []
var _scenery := {}
var _fit := Button.new()
## The source and space that [member _bounds] are for. Those only grow, so that the view keeps still.
var _place := []
var _bounds := Rect2()
## From meters to pixels. It fits the bounds until the user moves it.
var _view := Transform2D()
var _dragged := 0.0


func _init(watch: _Watch) -> void:
	_watch = watch
	accessibility_name = "Map"
	clip_contents = true
	custom_minimum_size.x = _Look.px(120)
	add_child(_Look.dress(_fit, &"CenterView", "Show the whole level."))
	_fit.hide()
	_fit.pressed.connect(_fit.hide)
	_fit.pressed.connect(queue_redraw)
	watch.changed.connect(_refresh)


## Where a place is in this control.
func to_pixels(place: Vector2) -> Vector2:
	return _view * place


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var space: int = _watch.agent.get("space", _watch.agents[0].space if _watch.agents else 0)
	_agents = _watch.agents.filter(
		func(agent: Dictionary) -> bool: return agent.space == space and agent.position.is_finite()
	)
	_scenery = _watch.source.get_scenery(space, _watch.time)
	var outline: PackedVector2Array = _scenery.get("outline", [])
	var place := [_watch.source.get_instance_id(), space, outline.size()]
	if place.slice(0, 2) != _place.slice(0, 2):
		_fit.hide()
	if place != _place or _watch.source == _watch.open_scene:
		_place = place
		_bounds = Rect2()
		for corner in outline:
			_include(corner, MARGIN)
	for agent in _agents:
		_include(agent.position, MARGIN if outline else MARGIN_WITHOUT_OUTLINE)
	queue_redraw()


func _include(place: Vector2, margin: float) -> void:
	if place.is_finite():
		var around := Rect2(place, Vector2.ZERO).grow(margin)
		_bounds = _bounds.merge(around) if _bounds.has_area() else around


func _draw() -> void:
	if not _fit.visible and _bounds.has_area():
		var fitting := size / _bounds.size
		var zoom := clampf(minf(fitting.x, fitting.y), LEAST_ZOOM, MOST_ZOOM)
		_view = Transform2D(0.0, Vector2(zoom, zoom), 0.0, size / 2.0 - _bounds.get_center() * zoom)
	var painter := _Painter.new(self, _view)
	painter.paint(_scenery, _agents, _watch.agent)
	if _watch.agent_count == 0:
		var is_scene := _watch.source == _watch.open_scene
		painter.caption("This scene has no AIBrain." if is_scene else "No agent has been recorded.")


func _gui_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.pressed and button.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		_zoom(ZOOM_STEP if button.button_index == MOUSE_BUTTON_WHEEL_UP else 1.0 / ZOOM_STEP, button.position)
	elif button and button.button_index == MOUSE_BUTTON_LEFT:
		var agent := _nearest(_agents, button.position)
		if agent and not button.pressed and _dragged < _Look.px(4):
			_watch.select(agent.id)
		_dragged = 0.0
	elif event is InputEventMouseMotion and event.button_mask != 0:
		_dragged += event.relative.length()
		if _dragged >= _Look.px(4):
			_move_to(_view.translated(event.relative))
	elif event is InputEventMagnifyGesture:
		_zoom(event.factor, event.position)
	elif event is InputEventPanGesture:
		_zoom(pow(ZOOM_STEP, -event.delta.y), event.position)


func _get_tooltip(at: Vector2) -> String:
	var agent := _nearest(_agents, at)
	if agent:
		return "%s\n%s" % [agent.name, agent.state] if agent.state else agent.name
	var query: Dictionary = _watch.agent.get("query", {})
	var point := _nearest(query.get("points", []), at)
	if not point:
		return ""
	var lines := PackedStringArray()
	lines.append("Dropped by " + point.dropped_by if point.dropped_by else "Score %.2f" % point.score)
	for index in mini(point.scores.size(), query.tests.size()):
		lines.append("%s: %.2f" % [query.tests[index], point.scores[index]])
	return "\n".join(lines)


func _nearest(things: Array, at: Vector2) -> Dictionary:
	var nearest := {}
	var least := _Look.px(CLICK_RADIUS)
	for thing: Dictionary in things:
		var distance := at.distance_to(to_pixels(thing.position))
		if distance < least:
			least = distance
			nearest = thing
	return nearest


func _zoom(factor: float, around: Vector2) -> void:
	var allowed := clampf(_view.x.x * factor, LEAST_ZOOM, MOST_ZOOM) / _view.x.x
	_move_to(_view.translated(-around).scaled(Vector2(allowed, allowed)).translated(around))


func _move_to(view: Transform2D) -> void:
	_view = view
	_fit.show()
	queue_redraw()
