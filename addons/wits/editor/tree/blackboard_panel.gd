@tool
extends VBoxContainer
## The tree's keys, each with its default.

enum _Column { KEY, DEFAULT }

const _Dialogs := preload("../dialogs.gd")
const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")
const _Rules := preload("../rules.gd")
const _Document := preload("document.gd")
const _KeyRename := preload("edits/key_rename.gd")
const _Keys := preload("edits/keys.gd")

## For each type: the editor's icon, a new key's default, and how a value is typed.
const TYPES: Dictionary[String, Array] = {
	"bool": [&"bool", false, ""],
	"number": [&"float", 0.0, "1.5"],
	"string": [&"String", "", ""],
	"vector": [&"Vector3", Vector3.ZERO, "1, 0, 2, or in pixels like 64, 32"],
	"array": [&"Array", [], '[1, "two"]'],
	"node": [&"Node", null, ""],
	"cell": [&"Vector2i", Vector2i.ZERO, "3, 4"],
}
const SHARE_HELP := "Share the selected key between all brains with the same group."

var list := Tree.new()
var add_button := MenuButton.new()
var share_button := Button.new()
var remove_button := Button.new()

var _document: _Document
var _selected := ""
## The keys that are shown in pixels.
var _lengths := []


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	var bar := HBoxContainer.new()
	add_child(bar)
	var title := Label.new()
	title.text = "Blackboard"
	title.theme_type_variation = &"HeaderSmall"
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	bar.add_child(title)
	bar.add_child(_Look.dress(share_button, &"Groups", SHARE_HELP))
	share_button.toggle_mode = true
	share_button.toggled.connect(func(is_on: bool) -> void: _Keys.set_shared(_document, _selected, is_on))
	bar.add_child(_Look.dress(remove_button, &"Remove", "Remove the selected key."))
	remove_button.pressed.connect(func() -> void: _Keys.remove(_document, _selected))
	bar.add_child(_Look.dress(add_button, &"Add", "Add a key."))
	add_button.about_to_popup.connect(_fill_menu)
	add_button.get_popup().index_pressed.connect(_add_key)

	list.columns = _Column.size()
	list.hide_root = true
	list.hide_folding = true
	# Or the click that selects a cell would also edit it.
	list.allow_reselect = true
	list.size_flags_vertical = SIZE_EXPAND_FILL
	list.theme_type_variation = &"TreeSecondary"
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.accessibility_name = "Blackboard"
	for column: int in _Column.values():
		list.set_column_clip_content(column, true)
	list.set_column_expand_ratio(_Column.KEY, 2)
	list.set_column_expand_ratio(_Column.DEFAULT, 1)
	list.item_edited.connect(_on_item_edited)
	list.cell_selected.connect(_on_cell_selected)
	add_child(list)


func show_document(document: _Document) -> void:
	_document = document
	list.clear()
	list.create_item()
	var units := _Rules.get_key_units(document.tree) if _Pixels.are_shown(document.tree) else {}
	_lengths = units.keys().filter(func(key: String) -> bool: return units[key] in _Pixels.UNITS)
	var keys := document.tree.blackboard.keys()
	keys.sort_custom(func(a: Variant, b: Variant) -> bool: return str(a).naturalnocasecmp_to(str(b)) < 0)
	for key: Variant in keys:
		_add_row(str(key), document.tree.blackboard[key])
	_update_buttons()


## Delete removes the selected key, and F2 edits the selected cell. False for any other key.
func take_key(event: InputEventKey) -> bool:
	if event.keycode == KEY_DELETE and list.get_selected():
		_Keys.remove(_document, _selected)
	elif event.keycode == KEY_F2 and list.get_selected():
		list.edit_selected()
	return event.keycode in [KEY_DELETE, KEY_F2]


func rename_key(key: String, text: String) -> void:
	_KeyRename.start(_document, key, text.strip_edges())
	_document.refresh_soon()


## [param typed] is a bool, or the text in the cell. The key keeps its type.
func set_default(key: String, typed: Variant) -> void:
	var type := _Rules.get_key_type(_document.tree.blackboard.get(key))
	if key in _lengths and typed is String and typed.strip_edges().is_valid_float():
		typed = typed.strip_edges() + "px"
	var value: Variant = _parse(typed, type) if typed is String else typed
	if value == null:
		_Dialogs.tell('"%s" is no %s. Write it like %s.' % [typed, type, TYPES[type][2]])
		_document.refresh_soon()
	else:
		_Keys.set_default(_document, key, value)


func _add_row(key: String, value: Variant) -> void:
	var type := _Rules.get_key_type(value)
	var row := list.create_item()
	row.set_metadata(_Column.KEY, key)
	row.set_text(_Column.KEY, key)
	row.set_icon(_Column.KEY, _Look.icon(TYPES[type][0] if TYPES.has(type) else &"StatusError"))
	row.set_tooltip_text(_Column.KEY, "%s: %s" % [key, type])
	row.set_editable(_Column.KEY, true)
	if value is bool:
		row.set_cell_mode(_Column.DEFAULT, TreeItem.CELL_MODE_CHECK)
		row.set_checked(_Column.DEFAULT, value)
	else:
		row.set_text(_Column.DEFAULT, _Pixels.format(value) if key in _lengths and type == "number" else _format(value))
	row.set_editable(_Column.DEFAULT, TYPES.has(type) and type != "node")
	if key in _document.tree.shared_keys:
		row.add_button(_Column.DEFAULT, _Look.icon(&"Groups"), -1, false, "Shared within a group.")
	if key == _selected:
		row.select(_Column.KEY)


func _format(value: Variant) -> String:
	if value is String or value is StringName:
		return value
	if value is Vector3 and value.y == 0 and _Pixels.are_shown(_document.tree):
		value = Vector2(value.x, value.z) * _Pixels.in_a_metre()
	if value is Vector3 or value is Vector2 or value is Vector2i:
		return var_to_str(value).get_slice("(", 1).trim_suffix(")")
	return var_to_str(value).replace("\n", " ")


## Null if the text is not of that type.
func _parse(text: String, type: String) -> Variant:
	match type:
		"string":
			return text
		"number":
			var number := text.to_float() if text.strip_edges().is_valid_float() else _Pixels.parse(text)
			return null if is_nan(number) else number as Variant
		"vector", "cell":
			var parts := text.lstrip("( ").rstrip(") ")
			var made: Variant = str_to_var(
				"Vector%d%s(%s)" % [parts.count(",") + 1, "i" if type == "cell" else "", parts]
			)
			return made if _Rules.get_key_type(made) == type else null
	var parsed: Variant = str_to_var(text)
	return parsed if parsed is Array else null


func _fill_menu() -> void:
	add_button.get_popup().clear()
	for type in TYPES:
		add_button.get_popup().add_icon_item(_Look.icon(TYPES[type][0]), type.capitalize())


func _add_key(index: int) -> void:
	var default: Variant = TYPES.values()[index][1]
	_selected = _Keys.add(
		_document, Vector2.ZERO if default is Vector3 and _Pixels.are_shown(_document.tree) else default
	)
	show_document(_document)
	# The cell has no place until the list has been drawn.
	await get_tree().process_frame
	await get_tree().process_frame
	if list.get_selected():
		list.scroll_to_item(list.get_selected())
		list.edit_selected()


## Edits are deferred here, since a Tree cannot be refilled during its own input.
func _on_item_edited() -> void:
	var row := list.get_edited()
	var key: String = row.get_metadata(_Column.KEY)
	if list.get_edited_column() == _Column.KEY:
		rename_key.call_deferred(key, row.get_text(_Column.KEY))
	elif row.get_cell_mode(_Column.DEFAULT) == TreeItem.CELL_MODE_CHECK:
		set_default.call_deferred(key, row.is_checked(_Column.DEFAULT))
	else:
		set_default.call_deferred(key, row.get_text(_Column.DEFAULT))


func _on_cell_selected() -> void:
	_selected = list.get_selected().get_metadata(_Column.KEY)
	_update_buttons()


func _update_buttons() -> void:
	remove_button.disabled = not list.get_selected()
	share_button.disabled = remove_button.disabled
	share_button.set_pressed_no_signal(_selected in _document.tree.shared_keys)
