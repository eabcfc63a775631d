@tool
extends "field.gd"
## Text of any number of lines, in a box that is no taller than the text.

var _box := TextEdit.new()


func _init() -> void:
	super()
	_box.scroll_fit_content_height = true
	_box.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_box.tab_input_mode = false
	_box.text_changed.connect(func() -> void: edited.emit(_box.text))
	_add_filling(_box)


func show_value(value: Variant) -> void:
	if _box.text != str(value):
		_box.set_block_signals(true)
		_box.text = str(value)
		_box.set_block_signals(false)
