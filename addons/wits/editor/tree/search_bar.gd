@tool
extends HBoxContainer
## Marks the tasks that match what is typed, steps through them, and hides the others. It is hidden until it is opened.

const _Look := preload("../look.gd")
const _Search := preload("search.gd")
const _Slot := preload("slot.gd")
const _TaskTree := preload("task_tree.gd")

const HELP := """Finds words in names, kinds, comments, conditions and parameters.
key:NAME finds a key's uses, kind:NAME a kind, and is:disabled what is turned off."""

var line := LineEdit.new()
var count := Label.new()
var filter_button := Button.new()

var _view: _TaskTree
var _search := _Search.new()
## The instance id of the document that was searched last.
var _searched := 0
var _found: Array[_Slot] = []


func _init(view: _TaskTree) -> void:
	_view = view
	hide()
	line.placeholder_text = "Find Tasks"
	line.accessibility_name = line.placeholder_text
	line.tooltip_text = HELP
	line.keep_editing_on_text_submit = true
	line.size_flags_horizontal = SIZE_EXPAND_FILL
	line.text_changed.connect(_start.unbind(1))
	line.gui_input.connect(_on_line_input)
	add_child(line)
	add_child(count)
	_add_button(Button.new(), &"MoveUp", "Previous match (Shift+Enter or Shift+F3).", step.bind(-1))
	_add_button(Button.new(), &"MoveDown", "Next match (Enter or F3).", step.bind(1))
	_add_button(filter_button, &"AnimationFilter", "Hide the tasks that do not match.", _start)
	_add_button(Button.new(), &"Close", "Close (Escape).", close)
	filter_button.toggle_mode = true
	filter_button.button_pressed = true
	view.picked.connect(_show_count)


## With no [param query], it offers the last.
func open(query := "") -> void:
	show()
	if query:
		line.text = query
	line.grab_focus()
	line.edit()
	line.select_all()
	_start()


func open_uses(key: String) -> void:
	open(_Search.KEY + key)


func close() -> void:
	hide()
	_search.forget()
	_found = []
	_view.show_matches([], false)
	_view.grab_focus()
	_view.ensure_cursor_is_visible.call_deferred()


## Searches again after an edit. The selected tasks stay in view, even if they no longer match.
func refresh() -> void:
	if visible and _view.document:
		# A subtree may have been edited in its own tab meanwhile.
		if _searched != _view.document.get_instance_id():
			_searched = _view.document.get_instance_id()
			_search.forget()
		_found = _search.find(_view.document, line.text)
		_view.show_matches(_found, filter_button.button_pressed and not line.text.strip_edges().is_empty())
		_show_count()


## Selects the next match (1) or the previous (-1) from the selected task, and goes round at the ends.
func step(direction: int) -> void:
	if not visible:
		open()
	if _found.is_empty():
		return
	var slots := _view.document.slots
	var picked := _view.get_picked()
	var from := slots.find(picked[0]) if picked else -1 if direction > 0 else 0
	var matches: Dictionary[_Slot, bool] = {}
	for slot in _found:
		matches[slot] = true
	for distance in range(1, slots.size() + 1):
		var slot := slots[posmod(from + distance * direction, slots.size())]
		if matches.has(slot):
			_view.pick([slot.address])
			return


func _start() -> void:
	if line.text.strip_edges():
		_view.deselect_all()
	refresh()
	if _found:
		_view.scroll_to_item(_view.get_row(_found[0].address))


func _show_count() -> void:
	var picked := _view.get_picked()
	var place := _found.find(picked[0]) if picked.size() == 1 else -1
	var total := "1 match" if _found.size() == 1 else "%d matches" % _found.size()
	count.text = "%d of %d" % [place + 1, _found.size()] if place >= 0 else total
	count.visible = not line.text.strip_edges().is_empty()
	count.add_theme_color_override(&"font_color", _Look.text_color(0.75) if _found else _Look.color(&"error_color"))


func _add_button(button: Button, icon: StringName, tooltip: String, action: Callable) -> void:
	_Look.dress(button, icon, tooltip).pressed.connect(action)
	add_child(button)


func _on_line_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed:
		return
	match key.keycode:
		KEY_ENTER, KEY_KP_ENTER, KEY_DOWN, KEY_UP:
			step(-1 if key.shift_pressed or key.keycode == KEY_UP else 1)
		KEY_TAB when not key.shift_pressed:
			_view.grab_focus()
		_:
			return
	line.accept_event()
