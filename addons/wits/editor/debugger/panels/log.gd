@tool
extends "table.gd"
## What the selected agent did and why, the latest first. It keeps to the moment shown, and a click goes to another.

const MOST_ROWS := 200
## By the kind of note: a change of state, a reason, a signal.
const ICONS: Array[StringName] = [&"ArrowRight", &"Info", &"Signal"]
const KIND_HELP: PackedStringArray = ["Show changes of state.", "Show the reasons that tasks gave.", "Show signals."]

## The filter and the buttons for the kinds, to be put beside the table.
var bar := HBoxContainer.new()
var filter := LineEdit.new()
var kinds: Array[Button] = []

var _notes: Array[Dictionary] = []
## The last entry at or before the moment shown.
var _current := {}
var _is_refreshing := false


func _init(watch: _Watch) -> void:
	super(watch, "Log", {"Time": 0, "What happened": 1})
	column_titles_visible = false
	set_column_custom_minimum_width(0, int(_Look.px(58)))
	allow_reselect = true
	item_selected.connect(_on_item_selected)
	filter.placeholder_text = "Filter Log"
	filter.tooltip_text = "Keep the entries that hold each word. A word after a minus leaves entries out."
	filter.clear_button_enabled = true
	filter.size_flags_horizontal = SIZE_EXPAND_FILL
	filter.text_changed.connect(watch.mark_stale.unbind(1))
	bar.add_child(filter)
	for kind in ICONS.size():
		kinds.append(_Look.dress(Button.new(), ICONS[kind], KIND_HELP[kind]))
		kinds[kind].toggle_mode = true
		kinds[kind].button_pressed = true
		kinds[kind].toggled.connect(watch.mark_stale.unbind(1))
		bar.add_child(kinds[kind])


func _refresh() -> void:
	var all := _watch.source.get_notes(_watch.selected).filter(_passes.bind(filter.text.split(" ", false)))
	var past := all.rfind_custom(func(note: Dictionary) -> bool: return note.time <= _watch.time) + 1
	var end := mini(maxi(past + (MOST_ROWS >> 1), MOST_ROWS), all.size())
	_notes.assign(all.slice(maxi(end - MOST_ROWS, 0), end))
	_notes.reverse()
	var rows: Array[PackedStringArray] = []
	for note in _notes:
		rows.append(PackedStringArray(["%.2f" % note.time, note.text]))
	var items := _show_rows(rows)
	for index in items.size():
		items[index].set_icon(1, _Look.icon(ICONS[_notes[index].kind]))
		items[index].set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
		for column in columns:
			items[index].set_custom_color(column, _Look.text_color(1.0 if index >= end - past else 0.45))
	_mark(items, end - past)
	filter.right_icon = _Look.icon(&"Search")


## Selects the current entry, and scrolls to it if it is another than before. Before the first there is none.
func _mark(items: Array[TreeItem], index: int) -> void:
	var current: Dictionary = _notes[index] if index < _notes.size() else {}
	_is_refreshing = true
	if not current:
		deselect_all()
	elif not get_selected() or _notes[get_selected().get_index()].time != current.time or current != _current:
		items[index].select(0)
	_is_refreshing = false
	var is_read := _watch.is_following and get_global_rect().has_point(get_global_mouse_position())
	if current != _current and items and not is_read:
		# Wrapped rows get their heights as they are drawn.
		_scroll_to.call_deferred(mini(index, items.size() - 1))
	_current = current


func _scroll_to(index: int) -> void:
	if index < get_root().get_child_count():
		scroll_to_item(get_root().get_child(index))


func _passes(note: Dictionary, words: PackedStringArray) -> bool:
	for word in words:
		var is_unwanted := word.begins_with("-") and word != "-"
		if note.text.containsn(word.substr(1) if is_unwanted else word) == is_unwanted:
			return false
	return kinds[note.kind].button_pressed


func _on_item_selected() -> void:
	if not _is_refreshing:
		_watch.go_to(_notes[get_selected().get_index()].time)
