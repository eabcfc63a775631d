@tool
extends "task_view.gd"
## The rows of the tree that is being edited, which take tasks, scripts and trees by drag and drop.

const _Document := preload("document.gd")
const _Structure := preload("edits/structure.gd")

## Drag data: [code]{"type": MOVE, "slots": Array[Slot]}[/code].
const MOVE := "wits_tasks"
## Drag data: [code]{"type": CREATE, "source": a kind's name or a script}[/code].
const CREATE := "wits_kind"
const HINT := "Type a task's name, double-click one in the palette, or drag one here."
const MATCH_OPACITY := 0.16

var document: _Document

## By the row's instance id.
var _matches: Dictionary[int, bool] = {}
var _is_filtered := false


func _init() -> void:
	super()
	allow_rmb_select = true
	allow_search = false
	draw.connect(_draw_hint)
	# An edit can bring up the graph or the findings, which take room from the rows.
	resized.connect(ensure_cursor_is_visible, CONNECT_DEFERRED)


## Marks [param matches]. With [param filters] it hides all but those, the selection and their ancestors.
func show_matches(matches: Array[_Slot], filters: bool) -> void:
	var old := _matches
	_matches = {}
	for slot in matches:
		_matches[get_row(slot.address).get_instance_id()] = true
	for id: int in old.merged(_matches):
		if old.has(id) != _matches.has(id) and is_instance_id_valid(id):
			var row: TreeItem = instance_from_id(id)
			_paint_status(row, _statuses.get(slot_in(row).address, 0))
	if filters or _is_filtered:
		_is_filtered = filters
		_filter(matches + get_picked())


## Selects the matches of a search, or else the selected task and its siblings.
func pick_all() -> void:
	var picked_now := get_picked()
	var parent: _Slot = picked_now[0].above if picked_now and picked_now[0].above else _slots[0] if _slots else null
	var is_wanted := func(slot: _Slot) -> bool:
		return (
			_matches.has(get_row(slot.address).get_instance_id()) if _matches or _is_filtered else slot.above == parent
		)
	pick(_slots.filter(is_wanted).map(func(slot: _Slot) -> String: return slot.address))


## [param section] is -1 above [param slot], 0 on it and 1 below it. With no slot, it is the end of the root.
func can_drop(data: Variant, slot: _Slot, section: int) -> bool:
	if not document or data is not Dictionary:
		return false
	var target := _target(slot, section)
	if data.get("type") == MOVE:
		return target != null and target.task != null and _Structure.can_move(data.slots, target)
	var tasks := _tasks_from(data)
	if tasks.is_empty():
		return false
	var holder: Resource = document.tree if not target else target.task
	return (holder != null and _Structure.fits(holder, tasks.map(_Kinds.kind_of))) or _wraps(tasks, slot, section)


func drop(data: Dictionary, slot: _Slot, section: int) -> void:
	var target := _target(slot, section)
	var holder: Resource = document.tree if not target else target.task
	var index := _Slot.children_of(holder).size() if holder else 0
	if slot and target != slot:
		index = slot.index + maxi(section, 0)
	elif slot and section > 0:
		index = 0
	var tasks := _tasks_from(data)
	if data.type == MOVE:
		_Structure.move(document, data.slots, holder, index)
	elif holder and _Structure.fits(holder, tasks.map(_Kinds.kind_of)):
		_Structure.insert(document, tasks, holder, index)
	else:
		_Structure.wrap_in(document, [slot], tasks[0])


func _get_drag_data(at: Vector2) -> Variant:
	var slots := get_picked()
	if slots.is_empty() or not get_item_at_position(at):
		return null
	var preview := Label.new()
	preview.text = _Kinds.title_of(slots[0].task) + (" and %d more" % (slots.size() - 1) if slots.size() > 1 else "")
	set_drag_preview(preview)
	return {"type": MOVE, "slots": slots}


func _can_drop_data(at: Vector2, data: Variant) -> bool:
	drop_mode_flags = DROP_MODE_ON_ITEM | DROP_MODE_INBETWEEN
	var can := can_drop(data, slot_in(get_item_at_position(at)), get_drop_section_at_position(at))
	if not can:
		drop_mode_flags = DROP_MODE_DISABLED
	return can


func _drop_data(at: Vector2, data: Variant) -> void:
	drop(data, slot_in(get_item_at_position(at)), get_drop_section_at_position(at))


func _paint_status(row: TreeItem, status: int) -> void:
	super(row, status)
	if not STATUS_LOOKS.has(status) and _matches.has(row.get_instance_id()):
		row.set_custom_bg_color(_Column.TASK, Color(_Look.color(&"warning_color"), MATCH_OPACITY))


## The folds that this opens close again when the filter is off, unless they hold the selection.
func _filter(kept: Array[_Slot]) -> void:
	var shown: Dictionary[_Slot, bool] = {}
	var opened: Dictionary[_Slot, bool] = {}
	for slot in kept:
		shown[slot] = true
		while slot.above and not opened.has(slot.above):
			slot = slot.above
			opened[slot] = true
	set_block_signals(true)
	for slot in _slots:
		var row := get_row(slot.address)
		row.visible = not _is_filtered or shown.has(slot) or opened.has(slot)
		row.collapsed = slot.task != null and not opened.has(slot) and _folded.get(slot.task.get_instance_id(), false)
	set_block_signals(false)


## The task that would become the parent. Null for the tree itself.
func _target(slot: _Slot, section: int) -> _Slot:
	if not slot:
		return null if document.slots.is_empty() else document.slots[0]
	var row := get_row(slot.address)
	# The line below an open task is the line above its first child.
	var leads_inside := section > 0 and row.get_child_count() > 0 and not row.collapsed
	return slot if section == 0 or leads_inside else slot.above


## A task that takes children, dropped on one that has no room, goes around it.
func _wraps(tasks: Array, slot: _Slot, section: int) -> bool:
	return slot != null and section == 0 and tasks.size() == 1 and _Structure.can_wrap([slot], tasks[0])


func _tasks_from(data: Dictionary) -> Array:
	if data.get("type") == CREATE:
		return [_Kinds.create(data.source)]
	var tasks := []
	for path: String in data.get("files", []):
		var type := EditorInterface.get_resource_filesystem().get_file_type(path)
		if type == "BehaviorTreeResource" and path != document.tree.resource_path:
			tasks.append(_Kinds.create("subtree"))
			tasks[-1].params = {"tree": load(path)}
		elif type == "GDScript" and (load(path) as Script).get_instance_base_type() == &"WitsTask":
			tasks.append(_Kinds.create(load(path)))
	return tasks


func _draw_hint() -> void:
	if not get_root():
		var font := get_theme_font(&"font")
		var at := Vector2(0, size.y / 2)
		var font_size := get_theme_font_size(&"font_size")
		draw_string(font, at, HINT, HORIZONTAL_ALIGNMENT_CENTER, size.x, font_size, _Look.text_color(0.6))
