@tool
extends VBoxContainer
## The graph or the plots of the task around the selection. It turns what the user does on them into edits.

## A right click on a state, at this place on the screen.
signal menu_wanted(at: Vector2)
## Whether the diagram should have the room of the rows and the side panels too.
signal expanded(is_on: bool)

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Document := preload("document.gd")
const _MachineGraph := preload("machine_graph.gd")
const _Plots := preload("plots/plots.gd")
const _Slot := preload("slot.gd")
const _States := preload("edits/states.gd")

const KINDS: PackedStringArray = ["machine", "utility", "fuzzy"]
const GRAPH_HINT := "Drag a state to move it, or onto another to wire them. Double-click to add one."
const PLOT_HINT := "Drag the dots."

var graph := _MachineGraph.new()
var plots := _Plots.new()
var out_button := Button.new()
var arrange_button := Button.new()
var fit_button := Button.new()
var expand_button := Button.new()
var title := Label.new()

var _document: _Document
var _shown: _Slot
var _hint := Label.new()


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	add_theme_constant_override(&"separation", 0)
	var bar := HBoxContainer.new()
	bar.add_child(_Look.dress(out_button, &"MoveUp", "Show the machine that this one is in."))
	for label: Label in [title, _hint]:
		label.size_flags_horizontal = SIZE_EXPAND_FILL
		label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		label.mouse_filter = MOUSE_FILTER_PASS
		bar.add_child(label)
	title.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_hint.size_flags_stretch_ratio = 3.0
	_hint.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_hint.modulate.a = 0.6
	bar.add_child(_Look.dress(arrange_button, &"GridLayout", "Arrange the states automatically."))
	bar.add_child(_Look.dress(fit_button, &"CenterView", "Show the whole graph."))
	bar.add_child(
		_Look.dress(expand_button, &"DistractionFree", "Hide the rows and the palette, to give this more room.")
	)
	for child: Control in [bar, graph, plots]:
		add_child(child)
	expand_button.toggle_mode = true
	expand_button.toggled.connect(expanded.emit)
	out_button.pressed.connect(_go_out)
	arrange_button.pressed.connect(_arrange)
	fit_button.pressed.connect(graph.fit)
	graph.view_changed.connect(func() -> void: fit_button.disabled = graph.is_fitted)
	graph.chosen.connect(_point_at)
	graph.opened.connect(_open)
	graph.menu_wanted.connect(menu_wanted.emit)
	graph.moved.connect(func(centres: Dictionary) -> void: _States.place(_document, centres))
	graph.state_wanted.connect(
		func(at: Vector2, centres: Dictionary) -> void: _States.add(_document, _shown.task, at, centres)
	)
	graph.wired.connect(func(from: WitsTask, to: WitsTask) -> void: _States.add_transition(_document, from, to))
	graph.unwired.connect(func(from: WitsTask, to: WitsTask) -> void: _States.remove_transitions(_document, from, to))
	plots.chosen.connect(_point_at)


## Draws the nearest machine, utility or fuzzy task at or above [param slot], or at the root if that is null.
func show_around(document: _Document, slot: _Slot, was_edited: bool) -> void:
	var inner: WitsTask
	if not slot and not document.slots.is_empty():
		slot = document.slots[0]
	while slot and _Kinds.kind_of(slot.task) not in KINDS:
		inner = slot.task
		slot = slot.above
	if was_edited or slot != _shown:
		_document = document
		_show(slot)
	graph.mark(inner)
	plots.mark(inner)


## [param statuses] maps tasks to their statuses, and [param came_from] each running state to the one before it.
func show_statuses(statuses: Dictionary, came_from: Dictionary) -> void:
	if statuses != graph.painter.statuses or came_from != graph.painter.came_from:
		graph.painter.statuses = statuses
		graph.painter.came_from = came_from
		graph.queue_redraw()
		plots.show_statuses(statuses)


func _show(slot: _Slot) -> void:
	_shown = slot
	visible = slot != null
	expand_button.button_pressed = expand_button.button_pressed and visible
	graph.visible = visible and slot.task.kind == "machine"
	plots.visible = visible and not graph.visible
	graph.show_machine(slot.task if graph.visible else null)
	plots.show_task(_document, slot.task if plots.visible else null)
	out_button.visible = _state_around(slot) != null or _get_calling_state() != null
	arrange_button.visible = graph.visible
	arrange_button.disabled = not graph.picture.has_stored_positions()
	fit_button.visible = graph.visible
	title.text = _trail_to(slot) if slot else ""
	if _get_calling_state():
		title.text = _Kinds.title_of(_get_calling_state()) + " › " + title.text
	title.tooltip_text = title.text
	_hint.text = GRAPH_HINT if graph.visible else PLOT_HINT
	_hint.tooltip_text = _hint.text


func _state_around(slot: _Slot) -> _Slot:
	var outer := slot.above if slot else null
	while outer and _Kinds.kind_of(outer.task) != "state":
		outer = outer.above
	return outer


func _trail_to(slot: _Slot) -> String:
	var outer := _state_around(slot)
	return (_trail_to(outer) + " › " if outer else "") + _Kinds.title_of(slot.task)


func _point_at(task: WitsTask) -> void:
	_document.pointed_at.emit([task])


## A machine in a subtree is shown in that tree's own tab.
func _open(state: WitsTask) -> void:
	var machine: _Slot = graph.picture.nested[state]
	var root := machine
	while root.holder is WitsTask:
		root = root.above
	if root.above:
		var way_out: Array[WeakRef] = [weakref(_document.tree), weakref(state)]
		EditorInterface.edit_resource(root.holder)
		_document.way_out = way_out
		_show(_shown)
	_point_at(machine.task)


func _go_out() -> void:
	var state := _state_around(_shown).task if _state_around(_shown) else _get_calling_state()
	if state and not _state_around(_shown):
		EditorInterface.edit_resource(_document.way_out[0].get_ref())
	_point_at(state)


## The state of another tree that this tab was opened from, while both are there.
func _get_calling_state() -> WitsTask:
	var way_out := _document.way_out
	return way_out[1].get_ref() if way_out and way_out[0].get_ref() else null


func _arrange() -> void:
	_States.arrange(_document, graph.picture.boxes.keys())
	graph.fit()
