@tool
extends "field.gd"
## A dictionary whose names come from a list, such as an action's effects on keys.

const _Field := preload("field.gd")

var fields: Dictionary[String, _Field] = {}
var add_button := MenuButton.new()

var _map := {}
var _get_names: Callable
var _make_field: Callable
var _rows := VBoxContainer.new()


func _init(get_names: Callable, make_field: Callable) -> void:
	super()
	vertical = true
	_get_names = get_names
	_make_field = make_field
	add_child(_rows)
	add_button.text = "Add Key"
	add_button.flat = false
	add_button.theme_type_variation = &"Button"
	add_button.size_flags_horizontal = SIZE_SHRINK_CENTER
	add_button.theme_changed.connect(func() -> void: add_button.icon = _Look.icon(&"Add"))
	add_button.about_to_popup.connect(_offer_names)
	var menu := add_button.get_popup()
	menu.index_pressed.connect(func(index: int) -> void: _put(null, menu.get_item_text(index)))
	add_child(add_button)


func show_value(value: Variant) -> void:
	_map = value if value is Dictionary else {}
	var keys := _map.keys().map(func(key: Variant) -> String: return str(key))
	if keys != fields.keys():
		_drop_children(_rows)
		fields.clear()
		keys.map(_add_row)
	for key in fields:
		fields[key].show_value(_map.get(key))


func _add_row(key: String) -> void:
	var row := HBoxContainer.new()
	var label := Label.new()
	label.text = key
	label.clip_text = true
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	row.add_child(label)
	fields[key] = _make_field.call()
	fields[key].edited.connect(_put.bind(key))
	row.add_child(fields[key])
	var remove := _Look.dress(Button.new(), &"Remove", "Remove it.")
	remove.pressed.connect(_erase.bind(key))
	row.add_child(remove)
	_rows.add_child(row)


func _offer_names() -> void:
	var menu := add_button.get_popup()
	menu.clear()
	for key: String in _get_names.call():
		if not _map.has(key):
			menu.add_item(key)
	if menu.item_count == 0:
		menu.add_separator("No keys are left")


func _put(value: Variant, key: String) -> void:
	edited.emit(_map.merged({key: value}, true))


func _erase(key: String) -> void:
	var map := _map.duplicate()
	map.erase(key)
	edited.emit(map)
