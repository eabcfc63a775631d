@tool
extends Tree
## A tree's tasks as rows, with their findings and statuses. It edits nothing.
##
## Rows go by address: the child indices from the root, each after a slash, such as [code]/0/2[/code]. The root's is
## empty.

## The user has changed the selection.
signal picked

enum _Column { TASK, DETAILS }

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Parts := preload("../parts.gd")
const _Rules := preload("../rules.gd")
const _Links := preload("../saving/links.gd")
const _Slot := preload("slot.gd")

## The editor's colour and icon for each status.
const STATUS_LOOKS: Dictionary[int, Array] = {
	WitsTask.SUCCESS: [&"success_color", &"ImportCheck"],
	WitsTask.FAILURE: [&"error_color", &"ImportFail"],
	WitsTask.RUNNING: [&"accent_color", &"Play"],
}
const STATUS_OPACITY := 0.18
## Names get the width that they need, up to this share. Details get the rest.
const MOST_FOR_NAMES := 0.68
## For a row's arrow, icon, finding and margins.
const ROW_EXTRAS := 76

var _slots: Array[_Slot] = []
var _findings := []
var _statuses := {}
var _rows: Dictionary[String, TreeItem] = {}
var _folded: Dictionary[int, bool] = {}
var _is_picking := false
var _widest_name := 0.0


func _init() -> void:
	columns = _Column.size()
	select_mode = SELECT_MULTI
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	accessibility_name = "Tasks"
	set_column_expand(_Column.TASK, false)
	set_column_clip_content(_Column.TASK, true)
	set_column_clip_content(_Column.DETAILS, true)
	# A row is selected whole, so no cell is outlined.
	add_theme_stylebox_override(&"cursor", StyleBoxEmpty.new())
	add_theme_stylebox_override(&"cursor_unfocused", StyleBoxEmpty.new())
	multi_selected.connect(_on_multi_selected.unbind(3))
	resized.connect(_fit_columns)
	item_collapsed.connect(_on_item_collapsed)
	theme_changed.connect(_on_theme_changed, CONNECT_DEFERRED)


## Shows [param tree] with its subtrees opened, as it runs: a subtree's root is its child 0.
func show_tree(tree: BehaviorTreeResource) -> void:
	if tree:
		show_slots(_Slot.list(tree, true), [])
	else:
		show_slots([], [])


## [param findings] are those of [code]Rules.get_findings[/code]. The same tasks stay selected.
func show_slots(slots: Array[_Slot], findings: Array) -> void:
	_slots = slots
	_findings = findings
	_rebuild()


## Maps addresses to [constant WitsTask.RUNNING], [constant WitsTask.SUCCESS] or [constant WitsTask.FAILURE]. Rows that
## it leaves out have no status. Only those that changed are touched, so it can be called on every frame.
func show_statuses(statuses: Dictionary) -> void:
	for address: String in _statuses.merged(statuses):
		if _rows.has(address) and statuses.get(address, 0) != _statuses.get(address, 0):
			_paint_status(_rows[address], statuses.get(address, 0))
	_statuses = statuses.duplicate()


func get_row(address: String) -> TreeItem:
	return _rows.get(address)


## The selected places from the top down, but for those inside another.
func get_picked() -> Array[_Slot]:
	var slots: Array[_Slot] = []
	var row := get_next_selected(null)
	while row:
		if slots.is_empty() or not slot_in(row).is_inside(slots[-1]):
			slots.append(slot_in(row))
		row = get_next_selected(row)
	return slots


## Selects these rows, and scrolls to the last.
func pick(addresses: PackedStringArray) -> void:
	deselect_all()
	var rows := Array(addresses).map(get_row).filter(is_instance_valid)
	if rows:
		set_selected(rows[-1], _Column.TASK)
	for row: TreeItem in rows:
		if row.get_parent():
			row.get_parent().uncollapse_tree()
		row.select(_Column.TASK)
		scroll_to_item(row)
	_on_multi_selected()


func slot_in(row: TreeItem) -> _Slot:
	return row.get_metadata(_Column.TASK) if row else null


func _on_theme_changed() -> void:
	# The style for a focused selection would outline each of a row's cells.
	if get_theme_stylebox(&"selected_focus") != get_theme_stylebox(&"selected"):
		add_theme_stylebox_override(&"selected_focus", get_theme_stylebox(&"selected"))
	else:
		_rebuild()


func _rebuild() -> void:
	var was_picked := {}
	for slot in get_picked():
		was_picked[slot.task] = true
	clear()
	# Putting the selection back is no news.
	set_block_signals(true)
	_rows.clear()
	for slot in _slots:
		var row := create_item(_rows[slot.above.address] if slot.above else null)
		_rows[slot.address] = row
		_fill(row, slot)
		_paint_status(row, _statuses.get(slot.address, 0))
		if was_picked.erase(slot.task):
			if not get_selected():
				set_selected(row, _Column.TASK)
			row.select(_Column.TASK)
			row.select(_Column.DETAILS)
	set_block_signals(false)
	_mark_findings()
	_measure_names()


func _measure_names() -> void:
	var font := get_theme_font(&"bold", &"EditorFonts")
	_widest_name = 0.0
	for address in _rows:
		var title := _rows[address].get_text(_Column.TASK)
		var text := font.get_string_size(title, HORIZONTAL_ALIGNMENT_LEFT, -1, get_theme_font_size(&"font_size"))
		_widest_name = maxf(_widest_name, text.x + address.count("/") * get_theme_constant(&"item_margin"))
	_fit_columns()


func _fit_columns() -> void:
	set_column_custom_minimum_width(
		_Column.TASK, int(minf(_widest_name + _Look.px(ROW_EXTRAS), size.x * MOST_FOR_NAMES))
	)


func _fill(row: TreeItem, slot: _Slot) -> void:
	var task := slot.task
	var kind := _Kinds.kind_of(task)
	row.set_metadata(_Column.TASK, slot)
	row.set_text(_Column.TASK, _Kinds.title_of(task))
	row.set_icon(_Column.TASK, _Kinds.icon_of(kind))
	if not task:
		return
	var details := _details_of(task)
	row.collapsed = _folded.get(task.get_instance_id(), false)
	row.set_text(_Column.DETAILS, details)
	row.set_custom_color(_Column.DETAILS, _Look.text_color(0.7))
	row.set_tooltip_text(_Column.TASK, _Look.wrapped("%s: %s" % [kind, _Kinds.named(kind).help]))
	row.set_tooltip_text(_Column.DETAILS, _Look.wrapped(details))
	if task.name:
		row.set_custom_font(_Column.TASK, get_theme_font(&"bold", &"EditorFonts"))
	if task.comment:
		row.add_button(
			_Column.DETAILS, _Look.glyph("bark", _Look.text_color(0.6)), -1, false, _Look.wrapped(task.comment)
		)


func _details_of(task: WitsTask) -> String:
	var parts := PackedStringArray()
	var kind := _Kinds.kind_of(task)
	for held in _Parts.held_by(task):
		if _Links.is_missing(held):
			parts.append("missing: " + _Links.path_of(held))
	if _Kinds.subtree_of(task):
		parts.append(_Kinds.file_title(_Kinds.subtree_of(task)))
	elif task.name and _Kinds.named(kind).parents.is_empty():
		parts.append(_Kinds.script_title(_Kinds.script_of(task)) if _Kinds.script_of(task) else kind)
	var summary := _Rules.get_summary(task)
	if summary:
		parts.append(summary)
	for export in _Kinds.exports_of(task):
		parts.append("%s: %s" % [export, task.get(export)])
	return "  ·  ".join(parts)


func _mark_findings() -> void:
	var by_address := {}
	for finding: Dictionary in _findings:
		if finding.address != null and _rows.has(finding.address):
			by_address.get_or_add(finding.address, []).append(finding)
	for address: String in by_address:
		var found: Array = by_address[address]
		var is_error := found.any(func(finding: Dictionary) -> bool: return finding.is_error)
		var messages := found.map(func(finding: Dictionary) -> String: return _Look.wrapped(finding.message))
		var icon := _Look.icon(&"StatusError" if is_error else &"NodeWarning")
		_rows[address].add_button(_Column.TASK, icon, -1, false, "\n\n".join(messages))
		_rows[address].set_custom_color(_Column.TASK, _Look.color(&"error_color" if is_error else &"warning_color"))


func _paint_status(row: TreeItem, status: int) -> void:
	var look: Array = STATUS_LOOKS.get(status, [])
	row.set_icon(_Column.DETAILS, _Look.icon(look[1]) if look else null)
	for column in columns:
		if look:
			row.set_custom_bg_color(column, Color(_Look.color(look[0]), STATUS_OPACITY))
		else:
			row.clear_custom_bg_color(column)


func _on_item_collapsed(row: TreeItem) -> void:
	if slot_in(row) and slot_in(row).task:
		_folded[slot_in(row).task.get_instance_id()] = row.collapsed


## One click changes several cells, and listeners may rebuild the rows, which Tree forbids during its input.
func _on_multi_selected() -> void:
	if not _is_picking:
		_is_picking = true
		_finish_picking.call_deferred()


func _finish_picking() -> void:
	var row := get_next_selected(null)
	while row:
		for column in columns:
			if not row.is_selected(column):
				row.select(column)
		row = get_next_selected(row)
	_is_picking = false
	picked.emit()
