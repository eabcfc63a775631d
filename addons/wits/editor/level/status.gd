@tool
extends Label
## A panel's line of news.

const _Look := preload("../look.gd")

## One of the editor's colors, such as [code]error_color[/code], or empty for that of plain text.
var tint := &"":
	set(value):
		tint = value
		_recolor()


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	max_lines_visible = 4
	custom_minimum_size.x = _Look.px(200)
	theme_changed.connect(_recolor, CONNECT_DEFERRED)


func _recolor() -> void:
	var color := _Look.color(tint) if tint else _Look.text_color()
	# An override is itself a change of theme.
	if color != get_theme_color(&"font_color"):
		add_theme_color_override(&"font_color", color)
