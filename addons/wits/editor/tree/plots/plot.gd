@tool
extends Control
## A plot of some records of a task's parameter, with handles to drag. A drag changes a copy of the records, and is one
## edit when it ends. The plot's own Y goes from 0 up to 1.

signal chosen

const _Kinds := preload("../../kinds.gd")
const _Look := preload("../../look.gd")
const _Parts := preload("../../parts.gd")
const _Document := preload("../document.gd")

## The share of the range that is shown beyond each end, so that an end can be dragged outwards.
const BEYOND := 0.15
const HANDLE_RADIUS := 4
const REACH := 9

var document: _Document
var task: WitsTask
var is_marked := false
var is_running := false
var handles: Array[_Handle] = []

var _param: String
var _records: Array
var _title := ""
var _subtitle := ""
## The X at the left and the right end. It stays as it is during a drag.
var _range := Vector2(0, 1)
var _hovered := -1
var _is_held := false
var _has_moved := false


class _Handle:
	## In the plot's own units.
	var at: Vector2
	## What it sets, and to what, as in [code]midpoint: 0.5[/code].
	var text: String
	## Changes the records for a drag to a point.
	var move: Callable

	func _init(place: Vector2, words: String, action: Callable) -> void:
		at = place
		text = words
		move = action


func _init(edited: WitsTask, param: String) -> void:
	task = edited
	_param = param
	_records = _Parts.copy_of(_Kinds.records_of(task, param))
	clip_contents = true
	mouse_exited.connect(_hover.bind(Vector2.INF))


static func is_number(value: Variant) -> bool:
	return (value is int or value is float) and is_finite(value)


## [param value] as it would be typed: to the power of ten at or below [param step].
static func rounded(value: float, step: float) -> float:
	var decimals := -floori(log(step) / log(10.0) + 1e-6)
	return String.num(snappedf(value, pow(10.0, -decimals)), maxi(decimals, 0)).to_float()


static func text_of(value: Variant) -> String:
	return str(value).trim_suffix(".0")


func to_pixels(point: Vector2) -> Vector2:
	var across := (inverse_lerp(_range.x, _range.y, point.x) + BEYOND) / (1.0 + 2 * BEYOND)
	return _get_area().position + _get_area().size * Vector2(across, 1.0 - point.y)


func _ready() -> void:
	tooltip_text = _Look.wrapped(_title + "\n" + _subtitle)
	accessibility_name = tooltip_text
	_update()


## Makes [member handles], and whatever is drawn, from the records.
func _update() -> void:
	pass


func _draw_curves() -> void:
	pass


func _commit() -> void:
	document.edit("Drag Plot", task.set.bind("params/" + _param, _records))


## Undoes a drag that has not been committed.
func _revert() -> void:
	_records = _Parts.copy_of(_Kinds.records_of(task, _param))


func _draw() -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = _Look.text_color(0.06)
	style.border_color = _Look.color(&"warning_color")
	style.set_border_width_all(int(_Look.px(2)) if is_running else 0)
	style.set_corner_radius_all(int(_Look.px(4)))
	draw_style_box(style, Rect2(Vector2.ZERO, size))
	var area := _get_area()
	var pad := _Look.px(8)
	_write(_title, Vector2(pad, pad / 2), _get_ink())
	var second := handles[_hovered].text if _hovered >= 0 else _subtitle
	_write(second, Vector2(pad, pad / 2 + _line_height()), _Look.text_color(1.0 if _hovered >= 0 else 0.7))
	for quarter in 5:
		var at := to_pixels(Vector2(lerpf(_range.x, _range.y, quarter / 4.0), quarter / 4.0))
		var grid := Color(_Look.text_color(), 0.12)
		draw_line(Vector2(at.x, area.position.y), Vector2(at.x, area.end.y), grid)
		draw_line(Vector2(area.position.x, at.y), Vector2(area.end.x, at.y), grid)
	_draw_curves()
	for index in handles.size():
		var radius := _Look.px(HANDLE_RADIUS + (2 if index == _hovered else 0))
		draw_circle(to_pixels(handles[index].at), radius, _Look.color(&"base_color"), true, -1, true)
		draw_circle(to_pixels(handles[index].at), radius, _Look.text_color(), false, _Look.px(1), true)


func _input(event: InputEvent) -> void:
	if _is_held and event.is_action_pressed(&"ui_cancel"):
		_is_held = false
		_revert()
		_update()
		queue_redraw()
		accept_event()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event is InputEventMouseMotion and _is_held:
		var area := _get_area()
		var share: Vector2 = (event.position - area.position) / area.size
		var x := lerpf(_range.x, _range.y, share.x * (1.0 + 2 * BEYOND) - BEYOND)
		handles[_hovered].move.call(Vector2(x, clampf(1.0 - share.y, 0.0, 1.0)))
		_has_moved = true
		_update()
		queue_redraw()
	elif event is InputEventMouseMotion:
		_hover(event.position)
	elif click and click.button_index == MOUSE_BUTTON_LEFT and click.pressed:
		_hover(click.position)
		_is_held = _hovered >= 0
		_has_moved = false
	elif click and click.button_index == MOUSE_BUTTON_LEFT:
		if _is_held and _has_moved:
			_commit()
		_is_held = false
		chosen.emit()


func _hover(pixel: Vector2) -> void:
	if _is_held:
		return
	var least := _Look.px(REACH)
	_hovered = -1
	for index in handles.size():
		if pixel.distance_to(to_pixels(handles[index].at)) < least:
			least = pixel.distance_to(to_pixels(handles[index].at))
			_hovered = index
	mouse_default_cursor_shape = CURSOR_MOVE if _hovered >= 0 else CURSOR_ARROW
	queue_redraw()


func _get_ink() -> Color:
	return _Look.color(&"accent_color") if is_marked else _Look.family_color("Utility and fuzzy rules")


func _get_area() -> Rect2:
	var top := 2 * _line_height() + _Look.px(12)
	return Rect2(_Look.px(8), top, size.x - _Look.px(16), size.y - top - _line_height() - _Look.px(6))


## A hundredth of the range.
func _get_step() -> float:
	return absf(_range.y - _range.x) / 100.0


func _line_height() -> float:
	return get_theme_default_font_size() * 1.25


func _draw_curve(points: PackedVector2Array, color: Color) -> void:
	draw_polyline(Array(points).map(to_pixels), color, _Look.px(1) * 1.5, true)


## Writes under the axis.
func _label(x: float, text: String) -> void:
	_write(text, to_pixels(Vector2(x, 0)) + Vector2(0, _Look.px(4)), _Look.text_color(0.7), true)


func _write(text: String, at: Vector2, color: Color, is_centred := false) -> void:
	var line := TextLine.new()
	line.add_string(text, get_theme_default_font(), roundi(get_theme_default_font_size() * 0.9))
	line.width = size.x / 2 if is_centred else size.x - 2 * at.x
	if is_centred:
		at.x = clampf(at.x - line.get_size().x / 2, 2, size.x - line.get_size().x - 2)
	line.draw(get_canvas_item(), at.round(), color)
