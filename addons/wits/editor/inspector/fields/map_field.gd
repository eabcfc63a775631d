@tool
extends "field.gd"
## A dictionary whose names come from a list, such as an action's effects on keys.

const _Field := preload("field.gd")

var fields: Dictionary[String, _Field] = {}
var add_button := MenuButton.new()

var _map := {}
var _get_names: Callable
var _make_field: Callable
var _ask_for_key: Callable
var _rows := VBoxContainer.new()


## [param make_field] makes the field for a name. [param ask_for_key] is as in a choice field.
func _init(get_names: Callable, make_field: Callable, ask_for_key := Callable()) -> void:
	super()
	_ask_for_key = ask_for_key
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
	add_button.get_popup().index_pressed.connect(_on_name_chosen)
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
	fields[key] = _make_field.call(key)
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
	if _ask_for_key:
		menu.add_icon_item(_Look.icon(&"Add"), NEW_KEY)
	elif menu.item_count == 0:
		menu.add_separator("No keys are left")


func _on_name_chosen(index: int) -> void:
	var menu := add_button.get_popup()
	if _ask_for_key and index == menu.item_count - 1:
		_ask_for_key.call_deferred(_add)
	else:
		_add(menu.get_item_text(index))


func _add(key: String) -> void:
	_put(null, key)


func _put(value: Variant, key: String) -> void:
	edited.emit(_map.merged({key: value}, true))


func _erase(key: String) -> void:
	var map := _map.duplicate()
	map.erase(key)
	edited.emit(map)
