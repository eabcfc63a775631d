@tool
extends "field.gd"

var _box := CheckBox.new()


func _init() -> void:
	super()
	_box.text = "On"
	_box.toggled.connect(edited.emit)
	_add_filling(_box)


func show_value(value: Variant) -> void:
	_box.set_pressed_no_signal(value is bool and value)
