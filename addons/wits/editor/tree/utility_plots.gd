@tool
extends ScrollContainer
## The response curves of a utility's options: one plot for each consideration.

signal chosen(option: WitsTask)

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Rules := preload("../rules.gd")

const SAMPLES := 65
const PLOT_SIZE := Vector2(200, 160)
const EMPTY := "Give an option considerations in the Inspector, and their curves appear here."

var _flow := HFlowContainer.new()


class _Plot:
	extends Button

	var option: WitsTask
	var consideration: Dictionary
	var is_marked: bool
	var scores: PackedFloat32Array

	func _draw() -> void:
		var font_size := roundi(get_theme_font_size(&"font_size") * 0.9)
		var line := font_size * 1.5
		var pad := _Look.px(8)
		var area := Rect2(pad + font_size, 2 * line + pad, size.x - 2 * pad - font_size, size.y - 3 * line - pad * 1.5)
		var ink := _Look.color(&"accent_color") if is_marked else _Look.family_color("Utility and fuzzy rules")
		var dim := _Look.text_color(0.7)
		_write(_Kinds.title_of(option), Vector2(pad, pad / 2), HORIZONTAL_ALIGNMENT_LEFT, font_size, ink)
		_write(
			str(consideration.get("input", "")), Vector2(pad, pad / 2 + line), HORIZONTAL_ALIGNMENT_LEFT, font_size, dim
		)
		_write("1", Vector2(pad, area.position.y - line / 3), HORIZONTAL_ALIGNMENT_LEFT, font_size, dim)
		_write("0", Vector2(pad, area.end.y - line * 0.7), HORIZONTAL_ALIGNMENT_LEFT, font_size, dim)
		var below := Vector2(area.position.x, area.end.y + 2)
		_write(_end("from", 0), below, HORIZONTAL_ALIGNMENT_LEFT, font_size, dim)
		_write(_end("to", 1), below, HORIZONTAL_ALIGNMENT_RIGHT, font_size, dim)
		for quarter in 5:
			var at := area.position + area.size * quarter / 4.0
			var grid := Color(_Look.text_color(), 0.12)
			draw_line(Vector2(at.x, area.position.y), Vector2(at.x, area.end.y), grid)
			draw_line(Vector2(area.position.x, at.y), Vector2(area.end.x, at.y), grid)
		var points := PackedVector2Array()
		for index in scores.size():
			points.append(area.position + area.size * Vector2(index / (scores.size() - 1.0), 1.0 - scores[index]))
		if points.size() > 1:
			draw_polyline(points, ink, _Look.px(1) * 1.5, true)

	func _end(field: String, default: int) -> String:
		return str(consideration.get(field, default)).trim_suffix(".0")

	func _write(words: String, at: Vector2, align: HorizontalAlignment, font_size: int, color: Color) -> void:
		var line := TextLine.new()
		line.add_string(words, get_theme_font(&"font"), font_size)
		line.width = size.x - at.x - _Look.px(8)
		line.alignment = align
		line.draw(get_canvas_item(), at.round(), color)


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_flow.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_flow)


## The plots of [param marked] stand out.
func show_utility(utility: WitsTask, marked: WitsTask) -> void:
	for old: Control in _flow.get_children():
		old.hide()
		old.queue_free()
	if not utility:
		return
	var count := 0
	for option: WitsTask in utility.children:
		for consideration: Dictionary in _Kinds.records_of(option, "considerations"):
			var plot := _Plot.new()
			plot.option = option
			plot.consideration = consideration
			plot.is_marked = option == marked
			plot.scores = _Rules.plot(consideration, SAMPLES)
			plot.custom_minimum_size = PLOT_SIZE * EditorInterface.get_editor_scale()
			plot.tooltip_text = "%s: %s" % [_Kinds.title_of(option), consideration.get("input", "")]
			plot.pressed.connect(chosen.emit.bind(option))
			_flow.add_child(plot)
			count += 1
	if count == 0:
		var note := _Look.note(EMPTY)
		note.size_flags_horizontal = SIZE_EXPAND_FILL
		_flow.add_child(note)
