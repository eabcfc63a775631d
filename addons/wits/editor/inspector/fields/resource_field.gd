@tool
extends "field.gd"
## A resource inside a record, such as a consideration's curve.

var _picker := EditorResourcePicker.new()


func _init(type: String) -> void:
	super()
	_picker.base_type = type
	_picker.resource_changed.connect(edited.emit)
	_picker.resource_selected.connect(_inspect.unbind(1), CONNECT_DEFERRED)
	_add_filling(_picker)


func show_value(value: Variant) -> void:
	_picker.edited_resource = value if value is Resource and value.is_class(_picker.base_type) else null


func _inspect(resource: Resource) -> void:
	EditorInterface.edit_resource(resource)
