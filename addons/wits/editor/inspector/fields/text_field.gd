@tool
extends "field.gd"
## A line of text, which is taken on Enter or when the focus leaves. An empty line is the default.

var line := LineEdit.new()

var _default: Variant
var _shown := ""


func _init(default: Variant) -> void:
	super()
	_default = default
	line.placeholder_text = _format(default)
	line.keep_editing_on_text_submit = true
	line.text_submitted.connect(submit.unbind(1))
	line.focus_exited.connect(submit)
	_add_filling(line)


func show_value(value: Variant) -> void:
	var text := _format(value)
	var is_being_typed := line.has_focus() and text == _shown
	_shown = text
	if line.text != text and not is_being_typed:
		line.text = text


## Offers what has been typed, if that is new.
func submit() -> void:
	if line.text != _shown:
		_shown = line.text
		edited.emit(_parse(line.text) if line.text else _default)


func _format(value: Variant) -> String:
	if value is String or value is StringName:
		return value
	if value is Object:
		return str(value)
	return "" if value == null else var_to_str(value).replace("\n", " ")


func _parse(text: String) -> Variant:
	return text
