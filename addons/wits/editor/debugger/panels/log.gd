@tool
extends "table.gd"
## What the selected agent did and why, the latest first. A click goes to that moment.

const MOST_ROWS := 200
## By the kind of note: a change of state, a reason, a signal.
const ICONS: Array[StringName] = [&"ArrowRight", &"Info", &"Signal"]

var _notes: Array[Dictionary] = []


func _init(watch: _Watch) -> void:
	super(watch, "Log", {"Time": 1, "What happened": 5})
	allow_reselect = true
	item_selected.connect(func() -> void: _watch.go_to(_notes[get_selected().get_index()].time))


func _refresh() -> void:
	var all := _watch.source.get_notes(_watch.selected)
	var past := all.rfind_custom(func(note: Dictionary) -> bool: return note.time <= _watch.time) + 1
	var end := all.size() if all.size() - past < MOST_ROWS else past
	_notes = all.slice(maxi(end - MOST_ROWS, 0), end)
	_notes.reverse()
	var rows: Array[PackedStringArray] = []
	for note in _notes:
		rows.append(PackedStringArray(["%.2f" % note.time, note.text]))
	var items := _show_rows(rows)
	for index in items.size():
		items[index].set_icon(1, _Look.icon(ICONS[_notes[index].kind]))
		for column in columns:
			items[index].set_custom_color(column, _Look.text_color(1.0 if _notes[index].time <= _watch.time else 0.45))
	if get_selected() and _notes[get_selected().get_index()].time != _watch.time:
		deselect_all()
