@tool
extends "../../tree/task_view.gd"
## The selected agent's tree as it ran, with a breakpoint to click on each row.

## A double click or Enter on a row of the open scene's tree, or on the recorded task with this index.
signal slot_activated(slot: _Slot)
signal recorded_activated(index: int)

const _Palette := preload("palette.gd")
const _Watch := preload("../watch.gd")

const DETAILS := &"recorded_details"
const BREAK_HELP := "Stop the game when this task is entered."

var _watch: _Watch
## The source's instance id and the tree's number in it.
var _shown := []
## For each recorded task.
var _addresses := PackedStringArray()
var _points: Array[PackedStringArray] = []
var _running := ""


func _init(watch: _Watch) -> void:
	super()
	_watch = watch
	name = "Tree"
	watch.changed.connect(_refresh)
	button_clicked.connect(_on_button_clicked.unbind(3))
	item_activated.connect(_on_item_activated, CONNECT_DEFERRED)
	_Palette.tighten(self)


## The address of the first recorded task whose path ends with [param step].
func find(step: String) -> String:
	return _addresses[_points.find_custom(func(point: PackedStringArray) -> bool: return point[1].ends_with(step))]


func _refresh() -> void:
	if not is_visible_in_tree():
		return
	var agent := _watch.agent
	if not agent.get("tree"):
		_shown = []
		_addresses.clear()
		_points.clear()
		show_statuses({})
		show_tree(agent.get("behavior"))
		return
	if _shown != [_watch.source.get_instance_id(), agent.tree]:
		_shown = [_watch.source.get_instance_id(), agent.tree]
		_show_recorded(_watch.source.get_tree(agent.tree))
	var statuses := {}
	var running := ""
	for index in mini(_addresses.size(), agent.statuses.size()):
		statuses[_addresses[index]] = agent.statuses[index]
		running = _addresses[index] if agent.statuses[index] == WitsTask.RUNNING else running
		_paint_breakpoint(index)
	show_statuses(statuses)
	if running != _running and not get_global_rect().has_point(get_global_mouse_position()):
		scroll_to_item(get_row(running), true)
	_running = running


func _show_recorded(tree: Dictionary) -> void:
	var slots: Array[_Slot] = []
	_addresses.clear()
	_points.clear()
	for task: Dictionary in tree.tasks:
		var slot := _Slot.new()
		var path: String = task.step
		slot.task = _Kinds.create(task.kind)
		slot.task.name = task.name
		slot.task.set_meta(DETAILS, task.details)
		if task.parent >= 0:
			slot.above = slots[task.parent]
			slot.address = "%s/%d" % [slot.above.address, slots.size()]
			if task.root_of.begins_with("res://") and not slot.above.task.get_meta(DETAILS):
				slot.above.task.set_meta(DETAILS, task.root_of.get_file())
			path = _points[task.parent][1] + "/" + path
		slots.append(slot)
		_addresses.append(slot.address)
		_points.append(PackedStringArray([tree.label, path]))
	show_slots(slots, [])


func _details_of(task: WitsTask) -> String:
	return task.get_meta(DETAILS) if task.has_meta(DETAILS) else super(task)


func _paint_breakpoint(index: int) -> void:
	var row := get_row(_addresses[index])
	if row.get_button_count(_Column.DETAILS) == 0:
		row.add_button(_Column.DETAILS, _Palette.dot(), -1, false, BREAK_HELP)
	var is_set := _points[index] in _watch.breakpoints
	row.set_button_color(_Column.DETAILS, 0, _Look.color(&"error_color") if is_set else Color(_Look.text_color(), 0.2))


func _on_button_clicked(row: TreeItem) -> void:
	var index := _addresses.find(slot_in(row).address)
	if index >= 0:
		_watch.toggle_breakpoint(_points[index])


func _on_item_activated() -> void:
	var slot := slot_in(get_selected())
	if slot and _shown:
		recorded_activated.emit(_addresses.find(slot.address))
	elif slot and slot.task:
		slot_activated.emit(slot)
