@tool
extends Control
## The selected agent's states and notes along the recorded time. Dragging scrubs, and the wheel zooms.

const _Look := preload("../../look.gd")
const _Palette := preload("palette.gd")
const _Watch := preload("../watch.gd")

## Seconds.
const SHORTEST_VIEW := 2.0
const KEY_STEP := 0.1
const RULER_STEPS: Array[float] = [0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 1800, 7200]
const ZOOM_STEP := 1.3
## The share of the height that the states take. The ruler has the rest.
const BAND := 0.6

var _watch: _Watch
var _states: Array[Dictionary] = []
var _notes: Array[Dictionary] = []
## Each state's name, in the order of first appearance, so that it keeps its color.
var _names: Dictionary[String, int] = {}
## The seconds that are in view.
var _from := 0.0
var _length := SHORTEST_VIEW
var _zoomed_length := INF
var _is_dragging := false


func _init(watch: _Watch) -> void:
	_watch = watch
	accessibility_name = "Timeline"
	size_flags_horizontal = SIZE_EXPAND_FILL
	custom_minimum_size.y = _Look.px(36)
	focus_mode = FOCUS_ALL
	clip_contents = true
	mouse_default_cursor_shape = CURSOR_HSIZE
	watch.changed.connect(_refresh)
	visibility_changed.connect(_refresh)


func _gui_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		_is_dragging = button.pressed
	if button and button.pressed and button.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		var factor := 1.0 / ZOOM_STEP if button.button_index == MOUSE_BUTTON_WHEEL_UP else ZOOM_STEP
		var length := maxf(_length * factor, SHORTEST_VIEW)
		_from = _watch.time - (_watch.time - _from) * length / _length
		_zoomed_length = length if length < _watch.source.get_end() - _watch.source.get_start() else INF
		_refresh()
	elif event is InputEventMouse and _is_dragging:
		_watch.go_to(_time_at(event.position.x))
	elif event.is_action_pressed(&"ui_left", true) or event.is_action_pressed(&"ui_right", true):
		_watch.go_to(_watch.time + (-KEY_STEP if event.is_action(&"ui_left") else KEY_STEP))
	else:
		return
	accept_event()


func _get_tooltip(at: Vector2) -> String:
	var index := _states.rfind_custom(func(state: Dictionary) -> bool: return state.time <= _time_at(at.x))
	return _Look.wrapped("%.2f s: %s" % [_states[index].time, _states[index].why]) if index >= 0 else ""


func _draw() -> void:
	var font := get_theme_default_font()
	var font_size := roundi(get_theme_default_font_size() * 0.85)
	var band := roundf(size.y * BAND)
	var margin := _Look.px(4)
	draw_rect(Rect2(0, 0, size.x, band), _Palette.backdrop())
	for index in _states.size():
		var state := _states[index]
		var left := maxf(_x_of(state.time), 0.0)
		var right := minf(
			_x_of(_states[index + 1].time if index + 1 < _states.size() else _watch.source.get_end()), size.x
		)
		if right > left and state.name:
			draw_rect(Rect2(left, 0, maxf(right - left - 1.0, 1.0), band), _Palette.state(_names[state.name]))
			if font.get_string_size(state.name, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x < right - left - 2 * margin:
				var at := Vector2(left + margin, (band + font_size * 0.7) / 2.0)
				draw_string(font, at, state.name, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, _Look.text_color(1.1))
	for note in _notes:
		if note.kind != 0:
			draw_rect(Rect2(_x_of(note.time), band - margin, _Look.px(2), margin), _Look.text_color())
	var fitting := RULER_STEPS.filter(func(step: float) -> bool: return step / _length * size.x > _Look.px(60))
	var interval: float = fitting[0] if fitting else _length
	for tick in range(ceili(_from / interval), floori((_from + _length) / interval) + 1):
		var x := _x_of(tick * interval)
		var label := String.num(tick * interval).trim_suffix(".0") + " s"
		var faint := _Look.text_color(0.65)
		draw_line(Vector2(x, band), Vector2(x, band + margin), faint)
		draw_string(
			font, Vector2(x + margin, size.y - margin / 2.0), label, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, faint
		)
	var cursor := clampf(_x_of(_watch.time), 1.0, size.x - 1.0)
	draw_line(Vector2(cursor, 0), Vector2(cursor, size.y), _Look.color(&"accent_color"), _Look.px(2))


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var source := _watch.source
	_states = source.get_states(_watch.selected)
	_notes = source.get_notes(_watch.selected)
	for state in _states:
		_names.get_or_add(state.name, _names.size())
	# The time under the mouse must not drift while the game adds more.
	if not _is_dragging:
		_length = clampf(source.get_end() - source.get_start(), SHORTEST_VIEW, _zoomed_length)
	_from = clampf(_from, _watch.time - _length, _watch.time)
	_from = maxf(minf(_from, source.get_end() - _length), source.get_start())
	queue_redraw()


func _x_of(time: float) -> float:
	return (time - _from) / _length * size.x


func _time_at(x: float) -> float:
	return _from + x / size.x * _length
