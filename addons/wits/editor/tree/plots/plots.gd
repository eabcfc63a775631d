@tool
extends ScrollContainer
## The plots of a task: one for each consideration of a utility's options, or for each variable of a fuzzy task.

signal chosen(task: WitsTask)

const _Kinds := preload("../../kinds.gd")
const _Look := preload("../../look.gd")
const _Document := preload("../document.gd")
const _Plot := preload("plot.gd")
const _Response := preload("response.gd")
const _Sets := preload("sets.gd")

const EMPTY: Dictionary[String, String] = {
	"utility": "Give an option considerations in the Inspector, and their curves appear here.",
	"fuzzy": "Give it inputs and outputs in the Inspector, and their sets appear here.",
}

var shown: Array[_Plot] = []

var _flow := HFlowContainer.new()
var _statuses := {}


func _init() -> void:
	size_flags_vertical = SIZE_EXPAND_FILL
	custom_minimum_size.y = _Look.px(90)
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_flow.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_flow)


func show_task(document: _Document, task: WitsTask) -> void:
	for old: Control in _flow.get_children():
		old.hide()
		old.queue_free()
	shown.clear()
	if not task:
		return
	if task.kind == "fuzzy":
		_add_sets(task)
	else:
		_add_responses(task)
	for plot in shown:
		plot.document = document
		plot.chosen.connect(chosen.emit.bind(plot.task))
		_flow.add_child(plot)
	show_statuses(_statuses)
	if shown.is_empty():
		var note := _Look.note(EMPTY[task.kind])
		note.size_flags_horizontal = SIZE_EXPAND_FILL
		_flow.add_child(note)


## Makes the plots of an option stand out.
func mark(option: WitsTask) -> void:
	for plot in shown:
		plot.is_marked = plot.task == option
		plot.queue_redraw()


func show_statuses(statuses: Dictionary) -> void:
	_statuses = statuses
	for plot in shown:
		plot.is_running = statuses.get(plot.task) == WitsTask.RUNNING
		plot.queue_redraw()


func _add_responses(utility: WitsTask) -> void:
	for option: WitsTask in utility.children:
		for index in _Kinds.records_of(option, _Response.PARAM).size():
			shown.append(_Response.new(option, index))


func _add_sets(fuzzy: WitsTask) -> void:
	for param: String in ["inputs", "outputs"]:
		var by_variable := {}
		var records := _Kinds.records_of(fuzzy, param)
		for index in records.size():
			var variable: Variant = (
				records[index].get("input", "") if param == "inputs" else fuzzy.params.get("key", "")
			)
			by_variable.get_or_add(str(variable), []).append(index)
		for variable: String in by_variable:
			shown.append(_Sets.new(fuzzy, param, variable, by_variable[variable]))
