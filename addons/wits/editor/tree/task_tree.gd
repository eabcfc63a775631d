@tool
extends "task_view.gd"
## The rows of the tree that is being edited, which take tasks, scripts and trees by drag and drop.

const _Document := preload("document.gd")
const _Structure := preload("edits/structure.gd")

## Drag data: [code]{"type": MOVE, "slots": Array[Slot]}[/code].
const MOVE := "wits_tasks"
## Drag data: [code]{"type": CREATE, "source": a kind's name or a script}[/code].
const CREATE := "wits_kind"
const HINT := "Double-click a task in the palette, or drag one here."

var document: _Document


func _init() -> void:
	super()
	allow_rmb_select = true
	allow_search = false
	draw.connect(_draw_hint)
	# An edit can bring up the graph or the findings, which take room from the rows.
	resized.connect(ensure_cursor_is_visible, CONNECT_DEFERRED)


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
		_Structure.wrap_in(document, slot, tasks[0])


func _get_drag_data(at: Vector2) -> Variant:
	var slots := get_picked()
	if slots.is_empty() or not get_item_at_position(at):
		return null
	var preview := Label.new()
	preview.text = ", ".join(_Structure.tasks_in(slots).map(_Kinds.title_of))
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
	return slot != null and section == 0 and tasks.size() == 1 and _Structure.can_wrap(slot, tasks[0])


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
