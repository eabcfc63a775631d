@tool
extends VBoxContainer
## The tree's keys by group, each with its default. The Inspector shows the rest of the selected key.

## The user wants to see the tasks that use a key.
signal uses_wanted(key: String)

enum _Column { KEY, DEFAULT }

const _Dialogs := preload("../dialogs.gd")
const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")
const _Rules := preload("../rules.gd")
const _Document := preload("document.gd")
const _InspectedKey := preload("inspected_key.gd")
const _KeyTypes := preload("key_types.gd")
const _KeyRename := preload("edits/key_rename.gd")
const _Keys := preload("edits/keys.gd")

const SHARE_HELP := "Share the selected key between all brains with the same group."
const SWATCH_SIZE := 12

var list := Tree.new()
var add_button := MenuButton.new()
var find_button := Button.new()
var share_button := Button.new()
var remove_button := Button.new()
var inspected := _InspectedKey.new()

var _document: _Document
var _selected := ""
## The name that the selected key had before a rename, or is about to get.
var _other_name := ""
## The keys that are shown in pixels.
var _lengths := []
var _folded: Dictionary[String, bool] = {}


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	var bar := HBoxContainer.new()
	bar.add_theme_constant_override(&"separation", 0)
	add_child(bar)
	var title := Label.new()
	title.text = "Blackboard"
	title.theme_type_variation = &"HeaderSmall"
	title.size_flags_horizontal = SIZE_EXPAND_FILL
	bar.add_child(title)
	bar.add_child(_Look.dress(find_button, &"Search", "Show where the selected key is used."))
	find_button.pressed.connect(func() -> void: uses_wanted.emit(_selected))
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
	list.item_collapsed.connect(func(row: TreeItem) -> void: _folded[row.get_text(_Column.KEY)] = row.collapsed)
	add_child(list)
	inspected.rename_wanted.connect(func(new_name: String) -> void: rename_key(_selected, new_name))


func show_document(document: _Document) -> void:
	_document = document
	var tree := document.tree
	if not tree.blackboard.has(_selected) and tree.blackboard.has(_other_name):
		var gone := _selected
		_selected = _other_name
		_other_name = gone
	var units := _Rules.get_key_units(tree) if _Pixels.are_shown(tree) else {}
	var is_length := func(key: String) -> bool:
		return units[key] in _Pixels.UNITS and _KeyTypes.type_of(tree, key) == "number"
	_lengths = units.keys().filter(is_length)
	# Putting the selection back is no news.
	list.set_block_signals(true)
	_fill()
	list.set_block_signals(false)
	_update_buttons()
	if tree.blackboard.has(_selected):
		inspected.show_key(document, _selected, _selected in _lengths)
	elif EditorInterface.get_inspector().get_edited_object() == inspected:
		EditorInterface.inspect_object(tree, "", true)


## Lets go of the last document.
func forget() -> void:
	if EditorInterface.get_inspector().get_edited_object() == inspected:
		EditorInterface.inspect_object(null)
	_document = null
	inspected.show_key(null, "", false)


## Delete removes the selected key, F2 edits the selected cell, and Ctrl+F finds its uses. False for any other key.
func take_key(event: InputEventKey) -> bool:
	if event.keycode == KEY_DELETE and _has_selection():
		_Keys.remove(_document, _selected)
	elif event.keycode == KEY_F2 and list.get_selected():
		list.edit_selected()
	elif event.keycode == KEY_F and event.is_command_or_control_pressed() and _has_selection():
		uses_wanted.emit(_selected)
		return true
	return event.keycode in [KEY_DELETE, KEY_F2]


## Null if there is no such key.
func get_row(key: String) -> TreeItem:
	var row := list.get_root()
	while row and row.get_metadata(_Column.KEY) != key:
		row = row.get_next_in_tree()
	return row


func rename_key(key: String, text: String) -> void:
	_other_name = text.strip_edges()
	_KeyRename.start(_document, key, text.strip_edges())
	_document.refresh_soon()


## [param typed] is a bool, or the text in the cell. The key keeps its type.
func set_default(key: String, typed: Variant) -> void:
	var type := _KeyTypes.type_of(_document.tree, key)
	var parsed := _KeyTypes.parse(typed, type) if typed is String else [typed]
	if type == "number":
		var metres := _Pixels.parse(typed.strip_edges() + ("px" if parsed and key in _lengths else ""))
		parsed = parsed if is_nan(metres) else [metres]
	if parsed.is_empty():
		_Dialogs.tell('"%s" is no %s. Write it like %s.' % [typed, type, _KeyTypes.TYPES[type][2]])
		_document.refresh_soon()
	else:
		_Keys.set_default(_document, key, parsed[0])


func _fill() -> void:
	var tree := _document.tree
	var keys := tree.blackboard.keys().map(func(key: Variant) -> String: return str(key))
	keys.sort_custom(func(a: String, b: String) -> bool: return a.naturalnocasecmp_to(b) < 0)
	var groups := _Keys.get_groups(tree)
	list.clear()
	list.hide_folding = groups.is_empty()
	list.create_item()
	for group in PackedStringArray([""]) + groups:
		var parent := _add_group(group) if group else list.get_root()
		for key: String in keys:
			if _KeyTypes.detail_of(tree, key, "group") == group:
				_add_row(parent, key)


func _add_group(group: String) -> TreeItem:
	var row := list.create_item()
	row.set_text(_Column.KEY, group)
	row.set_metadata(_Column.DEFAULT, group)
	row.set_custom_font(_Column.KEY, get_theme_font(&"bold", &"EditorFonts"))
	row.set_editable(_Column.KEY, true)
	row.set_selectable(_Column.DEFAULT, false)
	row.collapsed = _folded.get(group, false)
	return row


func _add_row(parent: TreeItem, key: String) -> void:
	var tree := _document.tree
	var value: Variant = tree.blackboard.get(key)
	var type := _KeyTypes.type_of(tree, key)
	var row := list.create_item(parent)
	row.set_metadata(_Column.KEY, key)
	row.set_text(_Column.KEY, key)
	row.set_icon(_Column.KEY, _KeyTypes.icon_of(type))
	row.set_tooltip_text(_Column.KEY, _Look.wrapped(_KeyTypes.describe(tree, key)))
	row.set_editable(_Column.KEY, true)
	if type == "bool":
		row.set_cell_mode(_Column.DEFAULT, TreeItem.CELL_MODE_CHECK)
		row.set_checked(_Column.DEFAULT, value is bool and value)
	elif key in _lengths:
		row.set_text(_Column.DEFAULT, _Pixels.format(value))
	else:
		if value is Vector3 and value.y == 0 and type == "vector" and _Pixels.are_shown(tree):
			value = Vector2(value.x, value.z) * _Pixels.in_a_metre()
		row.set_text(_Column.DEFAULT, _KeyTypes.format(value, type))
	if value is Color:
		var swatch := Image.create_empty(
			int(_Look.px(SWATCH_SIZE)), int(_Look.px(SWATCH_SIZE)), false, Image.FORMAT_RGBA8
		)
		swatch.fill(value)
		row.set_icon(_Column.DEFAULT, ImageTexture.create_from_image(swatch))
	var is_text := type not in ["node", "resource"] and value is not Resource
	row.set_editable(_Column.DEFAULT, _KeyTypes.TYPES.has(type) and is_text)
	if key in tree.shared_keys:
		row.add_button(_Column.DEFAULT, _Look.icon(&"Groups"), -1, false, "Shared within a group.")
	if key == _selected:
		row.select(_Column.KEY)


func _fill_menu() -> void:
	add_button.get_popup().clear()
	for type in _KeyTypes.TYPES:
		add_button.get_popup().add_icon_item(_KeyTypes.icon_of(type), type.capitalize())


## It joins the selected key's group.
func _add_key(index: int) -> void:
	var group := _KeyTypes.detail_of(_document.tree, _selected, "group")
	_folded.erase(group)
	_selected = _Keys.add(_document, _KeyTypes.TYPES.keys()[index], group)
	show_document(_document)
	_inspect()
	# The cell has no place until the list has been drawn.
	await get_tree().process_frame
	await get_tree().process_frame
	if list.get_selected():
		list.scroll_to_item(list.get_selected())
		list.edit_selected()


## Edits are deferred here, since a Tree cannot be refilled during its own input.
func _on_item_edited() -> void:
	var row := list.get_edited()
	var key: Variant = row.get_metadata(_Column.KEY)
	if key == null:
		_Keys.rename_group.call_deferred(_document, row.get_metadata(_Column.DEFAULT), row.get_text(_Column.KEY))
	elif list.get_edited_column() == _Column.KEY:
		rename_key.call_deferred(key, row.get_text(_Column.KEY))
	elif row.get_cell_mode(_Column.DEFAULT) == TreeItem.CELL_MODE_CHECK:
		set_default.call_deferred(key, row.is_checked(_Column.DEFAULT))
	else:
		set_default.call_deferred(key, row.get_text(_Column.DEFAULT))


func _on_cell_selected() -> void:
	var key: Variant = list.get_selected().get_metadata(_Column.KEY)
	if key != _selected:
		_selected = key if key else ""
		_other_name = ""
	_update_buttons()
	_inspect.call_deferred()


func _inspect() -> void:
	if _has_selection():
		inspected.show_key(_document, _selected, _selected in _lengths)
		EditorInterface.inspect_object(inspected, "", true)


func _has_selection() -> bool:
	return _document != null and _document.tree.blackboard.has(_selected)


func _update_buttons() -> void:
	for button: Button in [find_button, share_button, remove_button]:
		button.disabled = not _has_selection()
	share_button.set_pressed_no_signal(_selected in _document.tree.shared_keys)
