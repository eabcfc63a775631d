@tool
extends VBoxContainer
## Every kind of task by family, and the project's own tasks, to search, double-click or drag.

## [param source] is the name of a kind, or a custom task's script.
signal chosen(source: Variant)

const _Dialogs := preload("../dialogs.gd")
const _Look := preload("../look.gd")
const _Picker := preload("../picker.gd")
const _CustomTasks := preload("custom_tasks.gd")
const _Help := preload("help.gd")
const _TaskTree := preload("task_tree.gd")

var search := LineEdit.new()
var list := Tree.new()

var _entries: Array[Dictionary] = []
var _folded: Dictionary[String, bool] = {}


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	var bar := HBoxContainer.new()
	add_child(bar)
	search.placeholder_text = "Add a Task"
	search.keep_editing_on_text_submit = true
	search.clear_button_enabled = true
	search.size_flags_horizontal = SIZE_EXPAND_FILL
	search.text_changed.connect(_fill.unbind(1))
	search.text_submitted.connect(_submit.unbind(1))
	search.gui_input.connect(_Picker.steer.bind(list, search))
	bar.add_child(search)
	var create := _Look.dress(Button.new(), &"ScriptCreate", "Write a new custom task.")
	create.pressed.connect(_Dialogs.ask_where_to_save.bind("New Custom Task", "res://new_task.gd", _CustomTasks.create))
	bar.add_child(create)

	list.hide_root = true
	list.size_flags_vertical = SIZE_EXPAND_FILL
	list.theme_type_variation = &"TreeSecondary"
	list.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	list.scroll_horizontal_enabled = false
	list.accessibility_name = "Palette"
	list.item_activated.connect(_choose)
	list.item_collapsed.connect(_on_item_collapsed)
	list.set_drag_forwarding(_drag_from_list, Callable(), Callable())
	add_child(list)

	theme_changed.connect(_refresh, CONNECT_DEFERRED)
	visibility_changed.connect(_refresh)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_refresh)


## Opens the help of the selected entry.
func open_help() -> void:
	if list.get_selected():
		_Help.open(list.get_selected().get_metadata(0))


func _refresh() -> void:
	if is_visible_in_tree():
		_entries = _CustomTasks.list_with_kinds(_CustomTasks.find())
		search.right_icon = _Look.icon(&"Search")
		_fill()


func _fill() -> void:
	var wanted := search.text.strip_edges().to_lower()
	var families: Dictionary[String, TreeItem] = {}
	var best: TreeItem
	var best_score := 0
	list.clear()
	list.create_item()
	for entry in _entries:
		var score := _score(entry, wanted)
		if score == 0:
			continue
		if not families.has(entry.family):
			families[entry.family] = _add_family(entry.family, wanted.is_empty())
		var row := list.create_item(families[entry.family])
		row.set_text(0, entry.name)
		row.set_icon(0, entry.icon)
		row.set_tooltip_text(0, _Look.wrapped(entry.help.replace("`", "")))
		row.set_metadata(0, entry.source)
		if wanted and score > best_score:
			best = row
			best_score = score
	if best:
		best.select(0)
		list.scroll_to_item(best)


## 0 hides it. Enter takes the entry with the highest score.
func _score(entry: Dictionary, wanted: String) -> int:
	var title: String = entry.name.to_lower()
	var word := wanted.replace(" ", "_")
	var about := " %s %s" % [entry.family, entry.help]
	var tests := [
		wanted.is_empty() or about.containsn(" " + wanted), word in title, title.begins_with(word), title == word
	]
	return tests.rfind(true) + 1


func _add_family(family: String, may_fold: bool) -> TreeItem:
	var row := list.create_item()
	row.set_text(0, family)
	row.set_selectable(0, false)
	row.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
	row.collapsed = may_fold and _folded.get(family, false)
	return row


func _choose() -> void:
	if list.get_selected():
		chosen.emit(list.get_selected().get_metadata(0))


## Leaves the filter ready for the next task's name.
func _submit() -> void:
	if list.get_selected():
		_choose()
		search.clear()
		_fill()


func _drag_from_list(at: Vector2) -> Variant:
	var row := list.get_item_at_position(at)
	if not row or row.get_metadata(0) == null:
		return null
	var preview := Button.new()
	preview.text = row.get_text(0)
	preview.icon = row.get_icon(0)
	set_drag_preview(preview)
	return {"type": _TaskTree.CREATE, "source": row.get_metadata(0)}


func _on_item_collapsed(row: TreeItem) -> void:
	if search.text.is_empty():
		_folded[row.get_text(0)] = row.collapsed
