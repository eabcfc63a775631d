@tool
extends VBoxContainer
## Lays the panels out, and refreshes them while it is visible.

const AgentList := preload("panels/agent_list.gd")
const Blackboard := preload("panels/blackboard.gd")
const Choices := preload("panels/choices.gd")
const Log := preload("panels/log.gd")
const Look := preload("../look.gd")
const Map := preload("panels/map.gd")
const Memory := preload("panels/memory.gd")
const Problems := preload("panels/problems.gd")
const Tasks := preload("panels/tasks.gd")
const Timeline := preload("panels/timeline.gd")
const Toolbar := preload("panels/toolbar.gd")
const Watch := preload("watch.gd")

## After a refresh it rests for this many times as long, so that a crowd slows the panel and not the editor.
const REST := 4

var toolbar: Toolbar
var list: AgentList
var map: Map
var tasks: Tasks
var tabs := TabContainer.new()
var blackboard: Blackboard
var memory: Memory
var notes: Log
var choices: Choices
var problems: Problems
var timeline: Timeline
var why := Label.new()

var _watch: Watch
var _next_refresh := 0


func _init(watch: Watch) -> void:
	_watch = watch
	name = "Agents"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = Look.px(260)
	toolbar = Toolbar.new(watch)
	list = AgentList.new(watch)
	map = Map.new(watch)
	tasks = Tasks.new(watch)
	blackboard = Blackboard.new(watch)
	memory = Memory.new(watch)
	notes = Log.new(watch)
	choices = Choices.new(watch)
	problems = Problems.new(watch)
	timeline = Timeline.new(watch)
	for tab: Control in [tasks, blackboard, memory, choices, notes, problems]:
		tabs.add_child(tab)
		tab.visibility_changed.connect(watch.mark_stale)
	tabs.size_flags_vertical = SIZE_EXPAND_FILL
	why.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	why.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	why.max_lines_visible = 2
	why.custom_minimum_size.y = Look.px(44)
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
	why.tooltip_text = Look.wrapped(why.text)
