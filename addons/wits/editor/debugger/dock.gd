@tool
extends VBoxContainer
## Lays the panels out, and refreshes them while it is visible or a tree is lit from it.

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
const LEAST_HEIGHT := 290

var toolbar: _Toolbar
var list: _AgentList
var map: _Map
var tasks: _Tasks
var tabs := TabContainer.new()
var blackboard: _Blackboard
var facts: _Blackboard
var memory: _Memory
var notes: _Log
var choices: _Choices
var problems: _Problems
var timeline: _Timeline
var why := Label.new()
## Says whether something else shows the watch, so that it is refreshed while the panel is hidden too.
var is_needed: Callable

var _watch: _Watch
var _next_refresh := 0


func _init(watch: _Watch) -> void:
	_watch = watch
	name = "Agents"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = _Look.px(LEAST_HEIGHT)
	toolbar = _Toolbar.new(watch)
	list = _AgentList.new(watch)
	map = _Map.new(watch)
	tasks = _Tasks.new(watch)
	blackboard = _Blackboard.new(watch, "values")
	facts = _Blackboard.new(watch, "facts")
	memory = _Memory.new(watch)
	notes = _Log.new(watch)
	choices = _Choices.new(watch)
	problems = _Problems.new(watch)
	timeline = _Timeline.new(watch)
	var values := _split(blackboard, facts, 1.0)
	values.name = "Blackboard"
	var filtered_log := VBoxContainer.new()
	filtered_log.add_child(notes.bar)
	filtered_log.add_child(notes)
	filtered_log.name = "Log"
	for tab: Control in [tasks, values, memory, choices, filtered_log, problems]:
		tabs.add_child(tab)
		tab.visibility_changed.connect(watch.mark_stale)
	tabs.clip_tabs = false
	tabs.add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())
	why.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	why.mouse_filter = MOUSE_FILTER_PASS
	add_theme_constant_override(&"separation", 0)
	add_child(toolbar)
	add_child(why)
	add_child(_split(_split(list, map, 1.4), tabs, 1.3))
	add_child(timeline)
	watch.changed.connect(_on_changed)
	facts.visibility_changed.connect(watch.mark_stale)
	visibility_changed.connect(watch.mark_stale)
	theme_changed.connect(watch.mark_stale)


func _process(_delta: float) -> void:
	var started := Time.get_ticks_msec()
	if _watch.is_stale and started >= _next_refresh and (is_visible_in_tree() or is_needed.call()):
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
	for tab: Control in [memory, choices, notes.get_parent(), problems]:
		var is_hidden := is_scene != (tab == problems)
		if is_hidden and tab.visible:
			tasks.show()
		tabs.set_tab_hidden(tab.get_index(false), is_hidden)
	var agent := _watch.agent
	facts.visible = not agent.get("facts", []).is_empty()
	if agent:
		var reason := _watch.source.add_failure_reason(agent.get("why", ""), _watch.selected, _watch.time)
		why.text = agent.name + ("  ·  " + reason if reason else "")
	else:
		why.text = (
			"The selected agent is not there at this moment." if _watch.selected != 0 else "No agent is selected."
		)
	why.tooltip_text = _Look.wrapped(why.text)
