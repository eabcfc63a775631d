@tool
extends "field.gd"
## A list whose items can be added, ordered and removed.

enum _Action { MOVE_UP, MOVE_DOWN, DUPLICATE, REMOVE }

const _Field := preload("field.gd")

const ACTION_ICONS: Array[StringName] = [&"MoveUp", &"MoveDown", &"Duplicate", &"Remove"]

var items: Array[_Field] = []
var add_button := Button.new()

var _values := []
var _make_item: Callable
var _rows := VBoxContainer.new()


## [param blank] is a new item, and [param make_item] makes the field for one.
func _init(noun: String, blank: Variant, make_item: Callable) -> void:
	super()
	vertical = true
	_make_item = make_item
	add_child(_rows)
	add_button.text = "Add " + noun if noun else "Add"
	add_button.size_flags_horizontal = SIZE_SHRINK_CENTER
	add_button.theme_changed.connect(func() -> void: add_button.icon = _Look.icon(&"Add"))
	add_button.pressed.connect(func() -> void: edited.emit(_values + [blank].duplicate(true)))
	add_child(add_button)


## It keeps its rows while their number stays, and so the focus and a drag.
func show_value(value: Variant) -> void:
	_values = Array(value) if typeof(value) >= TYPE_ARRAY else []
	if items.size() != _values.size():
		_drop_children(_rows)
		items.clear()
		for index in _values.size():
			_add_row(index)
	_rows.visible = not items.is_empty()
	for index in items.size():
		items[index].show_value(_values[index])


func act(action: _Action, index: int) -> void:
	var values := [] + _values.duplicate(true)
	var item: Variant = values.pop_at(index)
	match action:
		_Action.MOVE_UP:
			values.insert(maxi(index - 1, 0), item)
		_Action.MOVE_DOWN:
			values.insert(mini(index + 1, values.size()), item)
		_Action.DUPLICATE:
			values = values.slice(0, index) + [item] + [item].duplicate(true) + values.slice(index)
	edited.emit(values)


func _add_row(index: int) -> void:
	var item: _Field = _make_item.call()
	item.edited.connect(_on_item_edited.bind(index))
	items.append(item)
	var menu := MenuButton.new()
	menu.size_flags_vertical = SIZE_SHRINK_BEGIN
	for action: String in _Action:
		menu.get_popup().add_icon_item(_Look.icon(ACTION_ICONS[_Action[action]]), action.capitalize())
	menu.get_popup().index_pressed.connect(act.bind(index))
	var row := HBoxContainer.new()
	row.add_theme_constant_override(&"separation", 0)
	row.add_child(item)
	row.add_child(_Look.dress(menu, &"GuiTabMenuHl", "Move, duplicate or remove it."))
	var panel := PanelContainer.new()
	var style := StyleBoxFlat.new()
	style.bg_color = Color(_Look.color(&"mono_color"), 0.05)
	style.set_corner_radius_all(int(_Look.px(4)))
	style.set_content_margin_all(_Look.px(3))
	panel.add_theme_stylebox_override(&"panel", style)
	panel.add_child(row)
	_rows.add_child(panel)


func _on_item_edited(value: Variant, index: int) -> void:
	var values := [] + _values
	values[index] = value
	edited.emit(values)
