@tool
extends VBoxContainer
## Lays the panels out, and refreshes them while it is visible.

const _AgentList := preload("panels/agent_list.gd")
const _Blackboard := preload("panels/blackboard.gd")
const _Choices := preload("panels/choices.gd")
const _Log := preload("panels/log.gd")
const _Look := preload("../look.gd")
const _Map := preload("panels/map.gd")
const _Memory := preload("panels/memory.gd")
const _Problems := preload("panels/problems.gd")
const _Tasks := preload("panels/tasks.gd")
const _Timeline := preload("panels/timeline.gd")
const _Toolbar := preload("panels/toolbar.gd")
const _Watch := preload("watch.gd")

## After a refresh it rests for this many times as long, so that a crowd slows the panel and not the editor.
const REST := 4

var toolbar: _Toolbar
var list: _AgentList
var map: _Map
var tasks: _Tasks
var tabs := TabContainer.new()
var blackboard: _Blackboard
var memory: _Memory
var notes: _Log
var choices: _Choices
var problems: _Problems
var timeline: _Timeline
var why := Label.new()

var _watch: _Watch
var _next_refresh := 0


func _init(watch: _Watch) -> void:
	_watch = watch
	name = "Agents"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = _Look.px(260)
	toolbar = _Toolbar.new(watch)
	list = _AgentList.new(watch)
	map = _Map.new(watch)
	tasks = _Tasks.new(watch)
	blackboard = _Blackboard.new(watch)
	memory = _Memory.new(watch)
	notes = _Log.new(watch)
	choices = _Choices.new(watch)
	problems = _Problems.new(watch)
	timeline = _Timeline.new(watch)
	for tab: Control in [tasks, blackboard, memory, choices, notes, problems]:
		tabs.add_child(tab)
		tab.visibility_changed.connect(watch.mark_stale)
	tabs.size_flags_vertical = SIZE_EXPAND_FILL
	why.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	why.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	why.max_lines_visible = 2
	why.custom_minimum_size.y = _Look.px(44)
	why.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	why.mouse_filter = MOUSE_FILTER_PASS
	var details := VBoxContainer.new()
	details.add_child(why)
	details.add_child(tabs)
	add_child(toolbar)
	add_child(_split(list, _split(map, details, 0.6), 0.5))
	add_child(timeline)
	watch.changed.connect(_on_changed)
	visibility_changed.connect(watch.mark_stale)
	theme_changed.connect(watch.mark_stale)


func _process(_delta: float) -> void:
	var started := Time.get_ticks_msec()
	if _watch.is_stale and is_visible_in_tree() and started >= _next_refresh:
		_watch.refresh()
		_next_refresh = Time.get_ticks_msec() + (Time.get_ticks_msec() - started) * REST


func _split(left: Control, right: Control, ratio: float) -> Control:
	var split := HSplitContainer.new()
	split.size_flags_vertical = SIZE_EXPAND_FILL
	left.size_flags_stretch_ratio = ratio
	for side: Control in [left, right]:
		side.size_flags_horizontal = SIZE_EXPAND_FILL
		split.add_child(side)
	return split


func _on_changed() -> void:
	var is_scene := _watch.source == _watch.open_scene
	for tab: Control in [memory, choices, notes, problems]:
		var is_hidden := is_scene != (tab == problems)
		if is_hidden and tab.visible:
			tasks.show()
		tabs.set_tab_hidden(tab.get_index(false), is_hidden)
	var agent := _watch.agent
	if agent:
		why.text = agent.name + ("  ·  " + agent.why if agent.get("why") else "")
	else:
		why.text = (
			"The selected agent is not there at this moment." if _watch.selected != 0 else "No agent is selected."
		)
	why.tooltip_text = _Look.wrapped(why.text)
