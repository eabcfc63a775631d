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
const _RowPlacing := preload("row_placing.gd")
const _Slot := preload("slot.gd")

## The editor's color and icon for each status.
const STATUS_LOOKS: Dictionary[int, Array] = {
	WitsTask.SUCCESS: [&"success_color", &"ImportCheck"],
	WitsTask.FAILURE: [&"error_color", &"ImportFail"],
	WitsTask.RUNNING: [&"accent_color", &"Play"],
}
const STATUS_OPACITY := 0.18
const DISABLED_OPACITY := 0.45
## Names get the width that they need, up to this share. Details get the rest.
const MOST_FOR_NAMES := 0.68
## For a row's arrow, icon, finding and margins.
const ROW_EXTRAS := 76
## Filling a row and shaping its text takes about 0.2 ms, so a large tree gets its rows over several frames.
const ROWS_IN_A_FRAME := 150
## A tree with more tasks gets its rows in the frame after the one that reads it.
const MOST_ROWS_AT_ONCE := 500

var _slots: Array[_Slot] = []
var _findings := []
var _statuses := {}
var _rows: Dictionary[String, TreeItem] = {}
var _folded: Dictionary[int, bool] = {}
var _is_picking := false
var _widest_name := 0.0
var _stamps: Dictionary[Resource, int] = {}
## What each row that is out of date must be filled from: a stamp, whether it is disabled, its findings and its depth.
var _stale: Dictionary[_Slot, Array] = {}
## The places that have no rows yet, and the frame in which they came.
var _waiting: Array[_Slot] = []
var _waiting_since := 0
var _name_widths: Dictionary[String, float] = {}
var _kind_tooltips: Dictionary[String, String] = {}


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


func _process(_delta: float) -> void:
	if _waiting.is_empty():
		_fill_stale_rows()
	elif Engine.get_process_frames() > _waiting_since:
		_show_now(_waiting, _findings, _stamps)


## Shows [param tree] with its subtrees opened, as it runs: a subtree's root is its child 0.
func show_tree(tree: BehaviorTreeResource) -> void:
	if tree:
		show_slots(_Slot.list(tree, true), [])
	else:
		show_slots([], [])


## [param findings] are those of [code]Rules.get_findings[/code]. The same tasks stay selected. A row is left as it is
## while its task has the same entry in [param stamps].
func show_slots(slots: Array[_Slot], findings: Array, stamps: Dictionary[Resource, int] = {}) -> void:
	if stamps and slots.size() > MOST_ROWS_AT_ONCE and (_slots.is_empty() or slots[0].holder != _slots[0].holder):
		_show_now([], findings, stamps)
		_waiting = slots
		_waiting_since = Engine.get_process_frames()
		set_process(true)
	else:
		_show_now(slots, findings, stamps)


## Maps addresses to [constant WitsTask.RUNNING], [constant WitsTask.SUCCESS] or [constant WitsTask.FAILURE]. Rows that
## it leaves out have no status. Only those that changed are touched, so it can be called on every frame.
func show_statuses(statuses: Dictionary) -> void:
	for address: String in _statuses.merged(statuses):
		if _rows.has(address) and statuses.get(address, 0) != _statuses.get(address, 0):
			_paint_status(_rows[address], statuses.get(address, 0))
	_statuses = statuses.duplicate()


func get_row(address: String) -> TreeItem:
	if _waiting:
		_show_now(_waiting, _findings, _stamps)
	return _rows.get(address)


## The selected places from the top down, but for those inside another.
func get_picked() -> Array[_Slot]:
	var slots: Array[_Slot] = []
	var row := get_next_selected(null)
	while row:
		if row.visible and (slots.is_empty() or not slot_in(row).is_inside(slots[-1])):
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
		_reveal(row)
		row.select(_Column.TASK)
	if rows:
		scroll_to_item(rows[-1])
	_on_multi_selected()


func slot_in(row: TreeItem) -> _Slot:
	return row.get_metadata(_Column.TASK) if row else null


func _show_now(slots: Array[_Slot], findings: Array, stamps: Dictionary[Resource, int]) -> void:
	_waiting = []
	var statuses := _statuses
	show_statuses({})
	# Putting the selection back is no news.
	set_block_signals(true)
	if not is_same(slots, _slots) or _rows.is_empty():
		_place_rows(slots)
	_findings = findings
	_stamps = stamps
	_find_stale_rows()
	_fill_stale_rows()
	set_block_signals(false)
	show_statuses(statuses)


func _reveal(row: TreeItem) -> void:
	while row:
		row.visible = true
		row = row.get_parent()
		if row:
			row.collapsed = false


func _on_theme_changed() -> void:
	# The style for a focused selection would outline each of a row's cells.
	if get_theme_stylebox(&"selected_focus") != get_theme_stylebox(&"selected"):
		add_theme_stylebox_override(&"selected_focus", get_theme_stylebox(&"selected"))
	else:
		_name_widths.clear()
		for row: TreeItem in _rows.values():
			row.set_metadata(_Column.DETAILS, [])
		show_slots(_waiting if _waiting else _slots, _findings, _stamps)


func _place_rows(slots: Array[_Slot]) -> void:
	var was_picked := {}
	for slot in get_picked():
		was_picked[slot.task] = true
	if was_picked:
		deselect_all()
	if slots.is_empty() or _slots.is_empty() or slots[0].task != _slots[0].task:
		_widest_name = 0.0
	_slots = slots
	_rows = _RowPlacing.place(self, slots, _rows.values())
	for slot in slots:
		var row := _rows[slot.address]
		if slot.task and _folded.get(slot.task.get_instance_id()):
			row.collapsed = true
		if was_picked.erase(slot.task):
			if not get_selected():
				set_selected(row, _Column.TASK)
			row.select(_Column.TASK)
			row.select(_Column.DETAILS)


## The metadata of a row's details is what the row was filled from.
func _find_stale_rows() -> void:
	var findings := {}
	for finding: Dictionary in _findings:
		findings.get_or_add(finding.address, []).append(finding)
	var disabled: Dictionary[_Slot, bool] = {}
	_stale.clear()
	for slot in _slots:
		var is_disabled := disabled.has(slot.above) or (slot.task != null and not slot.task.task_enabled)
		if is_disabled:
			disabled[slot] = true
		var source := [_stamps.get(slot.task), is_disabled, findings.get(slot.address), slot.depth]
		if source[0] == null or source != _rows[slot.address].get_metadata(_Column.DETAILS):
			_stale[slot] = source


## It starts at the top of what is in view. With no stamps, it fills them all.
func _fill_stale_rows() -> void:
	var slots := _stale.keys()
	if _stamps and slots.size() > ROWS_IN_A_FRAME:
		var top := maxi(
			_slots.find(slot_in(get_item_at_position(get_theme_stylebox(&"panel").get_offset() + Vector2.ONE))) - 1, 0
		)
		var ordered := _slots.slice(top) + _slots.slice(0, top)
		slots = ordered.filter(func(slot: _Slot) -> bool: return _stale.has(slot)).slice(0, ROWS_IN_A_FRAME)
	for slot: _Slot in slots:
		var row := _rows[slot.address]
		var source := _stale[slot]
		_stale.erase(slot)
		_fill(row, slot.task, source[1])
		_mark_findings(row, source[2] if source[2] else [])
		# What it says of a script or another file can change while the task does not.
		row.set_metadata(_Column.DETAILS, [] if _files_of(slot.task) else source)
		var indent := slot.address.count("/") * get_theme_constant(&"item_margin")
		_widest_name = maxf(_widest_name, _width_of(row.get_text(_Column.TASK)) + indent)
	_fit_columns()
	set_process(not _stale.is_empty())


func _width_of(title: String) -> float:
	if not _name_widths.has(title):
		var font := get_theme_font(&"bold", &"EditorFonts")
		_name_widths[title] = (
			font.get_string_size(title, HORIZONTAL_ALIGNMENT_LEFT, -1, get_theme_font_size(&"font_size")).x
		)
	return _name_widths[title]


func _fit_columns() -> void:
	set_column_custom_minimum_width(
		_Column.TASK, int(minf(_widest_name + _Look.px(ROW_EXTRAS), size.x * MOST_FOR_NAMES))
	)


func _fill(row: TreeItem, task: WitsTask, is_disabled: bool) -> void:
	var kind := _Kinds.kind_of(task)
	var opacity := DISABLED_OPACITY if is_disabled else 1.0
	if row.get_button_count(_Column.TASK) + row.get_button_count(_Column.DETAILS) > 0:
		row.clear_buttons()
	row.set_text(_Column.TASK, _Kinds.title_of(task))
	row.set_icon(_Column.TASK, _Kinds.icon_of(kind))
	row.set_icon_modulate(_Column.TASK, Color(Color.WHITE, opacity))
	row.set_custom_color(_Column.TASK, _Look.text_color(opacity))
	if not task:
		return
	var details := _details_of(task)
	if not _kind_tooltips.has(kind):
		_kind_tooltips[kind] = _Look.wrapped("%s: %s" % [kind, _Kinds.named(kind).help.replace("`", "")])
	row.set_text(_Column.DETAILS, details)
	row.set_custom_color(_Column.DETAILS, _Look.text_color(minf(opacity, 0.7)))
	row.set_tooltip_text(_Column.TASK, _kind_tooltips[kind])
	row.set_tooltip_text(_Column.DETAILS, _Look.wrapped(details))
	row.set_custom_font(_Column.TASK, get_theme_font(&"bold", &"EditorFonts") if task.name else null)
	if task.comment:
		row.add_button(
			_Column.DETAILS, _Look.glyph("bark", _Look.text_color(0.6)), -1, false, _Look.wrapped(task.comment)
		)


func _details_of(task: WitsTask) -> String:
	var parts := PackedStringArray() if task.task_enabled else PackedStringArray(["disabled"])
	var kind := _Kinds.kind_of(task)
	var script := _Kinds.script_of(task)
	for held in _files_of(task):
		if _Links.is_missing(held):
			parts.append("missing: " + _Links.path_of(held))
		elif held == script and _Rules.has_errors(script):
			parts.append("syntax error in " + script.resource_path.get_file())
	if kind == "subtree" and _Kinds.subtree_of(task):
		parts.append(_Kinds.tree_title(_Kinds.subtree_of(task)))
	elif task.name and _Kinds.named(kind).parents.is_empty():
		parts.append(_Kinds.script_title(script) if script else kind)
	var description := _Kinds.describe(task) if script else ""
	var summary := _Rules.get_summary(_with_renames_only(task) if kind == "subtree" else task)
	if summary:
		parts.append(summary)
	if description:
		parts.append(description)
	elif task.get_script():
		var exports := _Kinds.exports_of(task)
		for export: String in exports:
			parts.append("%s: %s" % [export, exports[export]])
	return "  ·  ".join(parts)


## A stand-in for a subtree task, whose map leaves out the keys that have the same name on both sides.
func _with_renames_only(task: WitsTask) -> WitsTask:
	if task.params.get("map") is not Dictionary:
		return task
	var params: Dictionary = task.params.duplicate()
	params.map = {}
	for key: Variant in task.params.map:
		if str(key) != str(task.params.map[key]):
			params.map[key] = task.params.map[key]
	if params.map.is_empty():
		params.erase("map")
	var shown := _Kinds.create(task.kind)
	shown.condition = task.condition
	shown.params = params
	return shown


## The resources that it holds, but for its children.
func _files_of(task: WitsTask) -> Array[Resource]:
	var may_hold := func(value: Variant) -> bool: return typeof(value) >= TYPE_OBJECT
	if not task or not (_Kinds.has_script(task) or task.params.values().any(may_hold)):
		return []
	return _Parts.held_by(task).filter(func(held: Resource) -> bool: return held is not WitsTask)


func _mark_findings(row: TreeItem, findings: Array) -> void:
	if findings:
		var is_error := findings.any(func(finding: Dictionary) -> bool: return finding.is_error)
		var messages := findings.map(func(finding: Dictionary) -> String: return _Look.wrapped(finding.message))
		var icon := _Look.icon(&"StatusError" if is_error else &"NodeWarning")
		row.add_button(_Column.TASK, icon, -1, false, "\n\n".join(messages))
		row.set_custom_color(_Column.TASK, _Look.color(&"error_color" if is_error else &"warning_color"))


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
