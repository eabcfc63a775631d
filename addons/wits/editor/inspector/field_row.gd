@tool
extends EditorProperty
## A row of the Inspector that holds one of Wits' fields. Its object must have a [code]changed[/code] signal.

const _Field := preload("fields/field.gd")

var field: _Field


func _init(editor: _Field, is_below: bool) -> void:
	field = editor
	add_child(field)
	if is_below:
		set_bottom_editor(field)


func _ready() -> void:
	get_edited_object().changed.connect(update_property)
	# Parameters are what a task is opened for, so their section starts open.
	var section := get_parent().get_parent()
	if section.is_class("EditorInspectorSection"):
		section.call_deferred(&"unfold")


func _update_property() -> void:
	field.show_value(get_edited_object().get(get_edited_property()))
