@tool
extends VBoxContainer
## The Query panel: it tries one of the selected agent's queries in the level, again after each drag and each edit.

const _AgentChoice := preload("agent_choice.gd")
const _LevelProcess := preload("level_process.gd")
const _Look := preload("../look.gd")
const _Marks := preload("query_marks.gd")
const _Pixels := preload("../pixels.gd")
const _QuerySource := preload("query_source.gd")
const _QueryTrial := preload("../../check/query_trial.gd")
const _Status := preload("status.gd")

const HINT := "Select an agent in a level, to see where its queries would send it."
## The level is played afresh once its edits have paused for this long.
const PAUSE_SECONDS := 0.6
const MOST_ROWS := 100
## Meters ahead of the agent at which the first other marker starts, and to the side between the rest.
const AHEAD := 8.0
const ASIDE := 3.0

var marks := _Marks.new()
var process := _LevelProcess.new()
## The seconds that the level's scripts get to build it.
var wait := 0.0

var preview := Button.new()
var queries := OptionButton.new()
var open := Button.new()
var status := _Status.new()
var table := Tree.new()

var _brain: AIBrain
var _sources: Array[_QuerySource] = []
## A query that was opened from its file, or null.
var _opened: WitsQuery
var _pause := Timer.new()
## The query as the game has it.
var _sent := PackedByteArray()
## One question is out at a time, so a fast drag builds up no queue.
var _is_asking := false
var _must_ask_again := false


func _init() -> void:
	name = "Query"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = _Look.px(200)
	preview.toggle_mode = true
	preview.text = "Preview"
	preview.theme_changed.connect(func() -> void: preview.icon = _Look.icon(&"GuiVisibilityVisible"))
	preview.toggled.connect(_restart.unbind(1))
	queries.accessibility_name = "Query"
	queries.fit_to_longest_item = false
	queries.clip_text = true
	queries.custom_minimum_size.x = _Look.px(220)
	queries.item_selected.connect(_ask.unbind(1))
	_Look.dress(open, &"Load", "Try a WitsQuery from a file").pressed.connect(_ask_for_file)
	var bar := HBoxContainer.new()
	for control: Control in [preview, queries, open, status]:
		control.size_flags_vertical = SIZE_SHRINK_CENTER
		bar.add_child(control)
	table.accessibility_name = "Points"
	table.hide_root = true
	table.hide_folding = true
	table.select_mode = Tree.SELECT_ROW
	table.size_flags_vertical = SIZE_EXPAND_FILL
	table.item_selected.connect(_on_row_selected)
	_pause.one_shot = true
	_pause.timeout.connect(_restart)
	for child: Node in [bar, table, marks, process, _pause]:
		add_child(child)
	marks.dragged.connect(_ask)
	process.received.connect(_on_received)


func _ready() -> void:
	EditorInterface.get_selection().selection_changed.connect(follow_selection)
	follow_selection()


## Whether what it shows is the answer to the latest drag or edit.
func is_up_to_date() -> bool:
	return process.is_running() and not _is_asking and _pause.is_stopped()


## Takes the selected agent, and keeps the last one while anything else in its scene is selected.
func follow_selection() -> void:
	var selected := _AgentChoice.get_selected()
	var brain: AIBrain = selected[0] if selected else _brain if _has_agent() else null
	if brain and is_instance_valid(_brain) and brain == _brain:
		return
	_brain = brain
	_opened = null
	marks.markers.clear()
	_list_queries()
	_restart()


## Call it after any edit. [param is_of_scene] if the level itself may have changed.
func note_edit(is_of_scene: bool) -> void:
	if not _has_agent():
		follow_selection()
	elif is_visible_in_tree() or preview.button_pressed:
		_list_queries()
		if is_of_scene and preview.button_pressed:
			_pause.start(PAUSE_SECONDS)
		_ask()


func open_file(path: String) -> void:
	if path and _has_agent():
		_opened = load(path) as WitsQuery
		_list_queries()
		queries.select(_sources.size() - 1)
		preview.button_pressed = true
		_ask()


func _has_agent() -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return is_instance_valid(_brain) and root != null and root.is_ancestor_of(_brain)


func _ask_for_file() -> void:
	EditorInterface.popup_quick_open(open_file, [&"WitsQuery"])


func _list_queries() -> void:
	var before := _sources[queries.selected].resource if queries.selected >= 0 else null
	_sources.clear()
	if _has_agent():
		_sources = _QuerySource.list(_brain)
		if _opened:
			_sources.append(_QuerySource.of_query(_opened, _opened.resource_path.get_file(), _brain))
	queries.clear()
	for source in _sources:
		queries.add_item(source.title)
		if source.resource == before:
			queries.select(queries.item_count - 1)
	open.disabled = not _has_agent()
	queries.disabled = _sources.is_empty()
	preview.disabled = _sources.is_empty()
	if not _sources:
		preview.button_pressed = false


func _restart() -> void:
	process.stop()
	_pause.stop()
	_sent = []
	_is_asking = false
	var root := EditorInterface.get_edited_scene_root()
	if preview.button_pressed and _sources and _has_agent():
		_say("Starting the level...")
		marks.attach(root, _brain.get_parent() is Node2D)
		process.start({"brain": root.get_path_to(_brain), "wait": wait})
		_ask()
		return
	marks.attach(null)
	_show_points({})
	if not _has_agent():
		_say(HINT)
	elif _sources:
		_say("Press Preview to try this query as %s." % _brain.get_parent().name)
	else:
		_say("%s has no find_position or take_cover task. Add one, or open a WitsQuery." % _brain.get_parent().name)


func _ask() -> void:
	_must_ask_again = _is_asking
	if _is_asking or not process.is_running() or not _sources or not _has_agent():
		return
	var source := _sources[queries.selected]
	var tree := source.make_tree()
	for finding in tree.validate():
		if finding.severity == "error":
			_show_points({})
			_say("The query has an error: " + finding.message, &"error_color")
			return
	_place_markers(_QuerySource.find_place_keys(tree))
	var request := {"markers": marks.markers.duplicate(true)}
	var bytes := var_to_bytes_with_objects(tree)
	if bytes != _sent:
		_sent = bytes
		request.merge({"tree": bytes, "sources": source.sources})
	_is_asking = true
	process.send(request)


## Keeps the markers that are still wanted where they are.
func _place_markers(keys: Dictionary[String, bool]) -> void:
	var body := _brain.get_parent()
	var wanted: Dictionary[String, bool] = {_QueryTrial.AGENT: true, _QueryTrial.TARGET: true}
	wanted.merge(keys)
	var markers: Dictionary[String, Dictionary] = {}
	for title in wanted:
		var offset := Vector2(AHEAD, ASIDE * (markers.size() - 1)) if markers else Vector2.ZERO
		var marker := {}
		if body is Node2D:
			marker.facing = Vector2.from_angle(body.global_rotation)
			marker.position = body.global_position + offset.rotated(body.global_rotation) * _Pixels.in_a_metre()
		else:
			var ahead: Vector3 = -body.global_basis.z.slide(Vector3.UP)
			marker.facing = Vector3.FORWARD if ahead.is_zero_approx() else ahead.normalized()
			marker.position = (
				body.global_position + marker.facing * offset.x + marker.facing.cross(Vector3.UP) * offset.y
			)
			if not marks.markers.has(title):
				var top: Vector3 = marker.position + Vector3.UP * 0.5
				var ground: Variant = marks.get_main_layer().find_floor(top, top + Vector3.DOWN * 4.0)
				marker.position = ground if ground != null else marker.position
		if markers:
			marker.facing = -marker.facing
		markers[title] = marks.markers.get(title, marker)
		markers[title].is_node = wanted[title]
	marks.markers = markers
	marks.refresh()


func _on_received(message: Dictionary) -> void:
	_is_asking = false
	if message.has("error"):
		preview.button_pressed = false
		_say(message.error, &"error_color")
		return
	var answer: Dictionary = message.answer
	_show_points(answer)
	var passed := marks.points.filter(func(point: Dictionary) -> bool: return point.verdict == "passed").size()
	if message.problem:
		_say(message.problem, &"error_color")
	elif answer.has("reason"):
		_say("The query did not run: %s." % answer.reason, &"warning_color")
	elif not marks.points:
		_say("The query has no points here. Drag the agent nearer to the mesh or to cover.", &"warning_color")
	else:
		var counts := [passed, marks.points.size(), _brain.get_parent().name if _has_agent() else &""]
		_say("%d of %d points pass for %s. Drag the markers." % counts, &"" if passed else &"warning_color")
	if _must_ask_again:
		_ask()


func _show_points(answer: Dictionary) -> void:
	var points: Array = answer.get("points", [])
	var best: int = answer.get("best", -1)
	var ranks := []
	for index in points.size():
		ranks.append([index != best, points[index].verdict != "passed", -points[index].score, index])
	ranks.sort()
	marks.points = ranks.map(func(rank: Array) -> Dictionary: return points[rank[-1]])
	marks.tests = answer.get("tests", PackedStringArray())
	marks.chosen = -1
	marks.refresh()
	table.clear()
	table.columns = 2 + marks.tests.size()
	table.column_titles_visible = not points.is_empty()
	var titles := PackedStringArray(["Point", "Score"]) + marks.tests
	for column in table.columns:
		table.set_column_title(column, titles[column])
		table.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		table.set_column_custom_minimum_width(column, int(_Look.px(150 if column == 0 else 0)))
	table.create_item()
	for point: Dictionary in marks.points.slice(0, MOST_ROWS):
		var row := table.create_item()
		var place: Variant = point.position
		row.set_text(0, "%.0v" % place.snappedf(1.0) if place is Vector2 else "%.1v" % place.snappedf(0.1))
		row.set_text(1, _Marks.describe(point.score) if point.verdict == "passed" else "dropped")
		for index in marks.tests.size():
			var is_dropper := is_nan(point.scores[index]) and not (index > 0 and is_nan(point.scores[index - 1]))
			row.set_text(
				2 + index,
				(
					"fails"
					if is_dropper
					else "" if is_nan(point.scores[index]) else _Marks.describe(point.scores[index], true)
				)
			)


func _on_row_selected() -> void:
	marks.chosen = table.get_selected().get_index()
	marks.refresh()


func _say(text: String, tint := &"") -> void:
	status.text = text
	status.tint = tint
