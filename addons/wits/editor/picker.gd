@tool
extends ConfirmationDialog
## A dialog for choosing one entry of a grouped list, with a filter that keeps the keyboard.

const _Look := preload("look.gd")

const SIZE := Vector2(520, 520)

var search := LineEdit.new()
var list := Tree.new()

var _entries: Array[Dictionary]


## An entry has a [code]group[/code], a [code]text[/code], an [code]icon[/code] and the [code]value[/code] that
## [param then] is called with.
func _init(heading: String, entries: Array[Dictionary], then: Callable) -> void:
	_entries = entries
	title = heading
	search.placeholder_text = "Filter"
	search.accessibility_name = search.placeholder_text
	search.right_icon = _Look.icon(&"Search")
	search.keep_editing_on_text_submit = true
	search.text_changed.connect(_fill.unbind(1))
	search.gui_input.connect(steer.bind(list, search))
	list.hide_root = true
	list.scroll_horizontal_enabled = false
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.accessibility_name = heading
	list.item_activated.connect(get_ok_button().pressed.emit)
	var box := VBoxContainer.new()
	box.add_child(search)
	box.add_child(list)
	add_child(box)
	register_text_enter(search)
	about_to_popup.connect(search.grab_focus, CONNECT_DEFERRED)
	confirmed.connect(_choose.bind(then))
	_fill()


## Lets the up and down keys in [param line] move the selection of [param rows], past its headings.
static func steer(event: InputEvent, rows: Tree, line: LineEdit) -> void:
	var is_down := event.is_action_pressed(&"ui_down", true)
	if not is_down and not event.is_action_pressed(&"ui_up", true):
		return
	line.accept_event()
	var row := rows.get_selected() if rows.get_selected() else rows.get_root()
	while row:
		row = row.get_next_visible() if is_down else row.get_prev_visible()
		if row and row.is_selectable(0):
			row.select(0)
			rows.scroll_to_item(row)
			return


func _fill() -> void:
	var groups: Dictionary[String, TreeItem] = {}
	var words := Array(search.text.split(" ", false))
	list.clear()
	list.create_item()
	for entry in _entries:
		if not words.all(func(word: String) -> bool: return entry.text.containsn(word)):
			continue
		if not groups.has(entry.group):
			groups[entry.group] = list.create_item()
			groups[entry.group].set_text(0, entry.group)
			groups[entry.group].set_selectable(0, false)
			groups[entry.group].set_custom_font(0, EditorInterface.get_editor_theme().get_font(&"bold", &"EditorFonts"))
		var row := groups[entry.group].create_child()
		row.set_text(0, entry.text)
		row.set_icon(0, entry.icon)
		row.set_metadata(0, entry.value)
		if not list.get_selected():
			row.select(0)
	get_ok_button().disabled = not list.get_selected()


func _choose(then: Callable) -> void:
	if list.get_selected() and then.is_valid():
		then.call_deferred(list.get_selected().get_metadata(0))
