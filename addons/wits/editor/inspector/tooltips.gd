@tool
extends Control
## Gives tooltips to an object's rows in the Inspector, which has them only for what is in the class reference.

const _Look := preload("../look.gd")

var _object: Object
var _texts: Dictionary[String, String]


## [param texts] are by property. Add it to the Inspector after the object's rows.
func _init(object: Object, texts: Dictionary[String, String]) -> void:
	_object = object
	_texts = texts
	hide()


func _ready() -> void:
	for row: EditorProperty in get_parent().find_children("*", "EditorProperty", true, false):
		if row.get_edited_object() == _object and _texts.has(row.get_edited_property()):
			_cover(row, _Look.wrapped(_texts[row.get_edited_property()]))


## A row makes its tooltip from the class reference whatever its text is, so a control lies over its label.
func _cover(row: EditorProperty, text: String) -> void:
	var cover := Control.new()
	cover.tooltip_text = text
	cover.tooltip_auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	cover.mouse_filter = MOUSE_FILTER_PASS
	cover.size = row.size
	row.resized.connect(func() -> void: cover.size = row.size)
	row.accessibility_description = text
	# The row would lay a control out as its editor, and leaves other nodes alone.
	var holder := Node2D.new()
	holder.add_child(cover)
	row.add_child(holder, false, INTERNAL_MODE_FRONT)
	for editor in row.get_children():
		if editor is Control and editor.tooltip_text.is_empty():
			editor.tooltip_text = text
