@tool
extends VBoxContainer
## The Check Level panel: it starts and cancels a check, and lists the faults.

const _AgentChoice := preload("agent_choice.gd")
const _LevelCheck := preload("../../check/level_check.gd")
const _LevelProcess := preload("level_process.gd")
const _Look := preload("../look.gd")
const _Marks := preload("check_marks.gd")
const _Status := preload("status.gd")

const HINT := "Select an agent to check the level for its size and locomotion, or none to check it for all."

## That of the scene in front. Empty until a check of it has ended.
var report := {}
var marks := _Marks.new()
var process := _LevelProcess.new()

var start := Button.new()
var cancel := Button.new()
var clear := Button.new()
var progress := ProgressBar.new()
var status := _Status.new()
var sight := CheckBox.new()
var patrol := _seconds_box(_LevelCheck.PATROL_SECONDS, "How long the patrols are watched, in game time.")
var wait := _seconds_box(0.0, "How long the level's scripts get to build it, if the check starts too early.")
var list := Tree.new()

var _legend := HBoxContainer.new()
## How the last check of each open scene ended, by the id of its root.
var _outcomes: Dictionary[int, _Outcome] = {}
## The root of the scene that is being checked, and what that check is doing.
var _checked := 0
var _doing := ""


class _Outcome:
	var text: String
	var tint: StringName
	var report: Dictionary
	var is_edited := false


func _init() -> void:
	name = "Check Level"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	custom_minimum_size.y = _Look.px(200)
	start.theme_changed.connect(func() -> void: start.icon = _Look.icon(&"Play"))
	start.pressed.connect(check)
	cancel.text = "Cancel"
	cancel.pressed.connect(_end.bind("The check was cancelled."))
	_Look.dress(clear, &"Clear", "Take the marks off the level").pressed.connect(_clear)
	progress.max_value = 1.0
	progress.custom_minimum_size.x = _Look.px(120)
	progress.size_flags_vertical = SIZE_SHRINK_CENTER
	sight.text = "Sight"
	sight.tooltip_text = "Paint how often the guards' patrols see each spot."
	sight.button_pressed = true
	sight.toggled.connect(_on_sight_toggled)
	patrol.prefix = "Patrol"
	wait.prefix = "Wait"
	_set_up_list()
	_set_up_legend()
	var gap := Control.new()
	gap.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(_row([start, cancel, progress, clear, gap, wait, patrol, sight]))
	add_child(_row([status, _legend]))
	add_child(list)
	add_child(marks)
	add_child(process)
	marks.pin_clicked.connect(_on_pin_clicked)
	process.received.connect(_on_received)


func _ready() -> void:
	EditorInterface.get_selection().selection_changed.connect(_update_controls)
	follow_scene()


## Checks the edited scene for the selected agents, or for all.
func check() -> void:
	var root := EditorInterface.get_edited_scene_root()
	_checked = _get_front_id()
	if not root:
		_end("Open a level first.")
		return
	_outcomes.erase(_checked)
	progress.value = 0.0
	_doing = "Starting the level"
	var paths := _AgentChoice.get_selected().map(func(brain: Node) -> String: return str(root.get_path_to(brain)))
	var seconds := patrol.value if sight.button_pressed else 0.0
	process.start({"agents": PackedStringArray(paths), "patrol_seconds": seconds, "wait": wait.value})
	follow_scene()


## Shows what belongs to the scene in front. Call it when that is another.
func follow_scene() -> void:
	if not is_instance_id_valid(_checked):
		process.stop()
	for id: int in _outcomes.keys():
		if id and not is_instance_id_valid(id):
			_outcomes.erase(id)
	var outcome: _Outcome = _outcomes.get(_get_front_id())
	report = outcome.report if outcome else {}
	marks.show_report(EditorInterface.get_edited_scene_root(), report)
	_list_faults()
	_update_status()
	_update_controls()


## Call it after an edit of the scene in front.
func note_edit() -> void:
	var outcome: _Outcome = _outcomes.get(_get_front_id())
	if outcome and outcome.report:
		outcome.is_edited = true
		_update_status()


func _on_received(message: Dictionary) -> void:
	if not is_instance_id_valid(_checked):
		follow_scene()
	elif message.has("error"):
		_end(message.error, &"error_color")
	elif message.has("share"):
		progress.value = message.share
		_doing = message.doing
		_update_status()
	else:
		_end(_summarize(message), &"" if message.faults else &"success_color", message)


func _summarize(new: Dictionary) -> String:
	var count: int = new.faults.size()
	var who: String = new.agents[0] if new.agents.size() == 1 else "%d agents" % new.agents.size()
	var faults := "No fault" if count == 0 else "1 fault" if count == 1 else "%d faults" % count
	var summary := "%s: %s in %d errands of %s." % [_name_checked(), faults, new.errands, who]
	if new.has("sight"):
		summary += " %d%% of the floor was never seen." % roundi(new.sight.never_seen * 100.0)
	return summary


func _list_faults() -> void:
	list.clear()
	list.create_item()
	for fault: Dictionary in report.get("faults", []):
		var row := list.create_item()
		var titles := PackedStringArray(fault.cuts_off.map(func(goal: Dictionary) -> String: return goal.title))
		row.set_text(0, "%d  %s" % [row.get_index() + 1, _Marks.TITLES[fault.kind]])
		row.set_text(1, fault.message + (" It cuts off: %s." % ", ".join(titles) if titles else ""))
		row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
		var place: Variant = _Marks.to_place(fault.position).snappedf(0.1)
		for column in list.columns:
			row.set_tooltip_text(column, _Look.wrapped("At %.1v, for %s." % [place, ", ".join(fault.agents)]))


## Stops the check, and keeps how it ended for its scene.
func _end(text: String, tint := &"", new_report := {}) -> void:
	process.stop()
	var outcome := _Outcome.new()
	outcome.text = text
	outcome.tint = tint
	outcome.report = new_report
	_outcomes[_checked] = outcome
	follow_scene()


func _clear() -> void:
	_outcomes.erase(_get_front_id())
	follow_scene()


func _get_front_id() -> int:
	var root := EditorInterface.get_edited_scene_root()
	return root.get_instance_id() if root else 0


## By its file, if it has been saved.
func _name_checked() -> String:
	var root: Node = instance_from_id(_checked)
	return root.scene_file_path.get_file() if root.scene_file_path else str(root.name)


func _update_status() -> void:
	var outcome: _Outcome = _outcomes.get(_get_front_id())
	status.tint = outcome.tint if outcome else &""
	if outcome:
		status.text = outcome.text + (" The scene was edited since." if outcome.is_edited else "")
	else:
		status.text = "%s: %s..." % [_name_checked(), _doing] if process.is_running() else HINT


func _update_controls() -> void:
	var brains := _AgentChoice.get_selected()
	start.text = "Check for All Agents"
	if brains:
		start.text = (
			"Check for %s" % (brains[0].get_parent().name if brains.size() == 1 else "%d Agents" % brains.size())
		)
	start.visible = not process.is_running()
	cancel.visible = process.is_running()
	progress.visible = process.is_running()
	clear.visible = not report.is_empty()
	_legend.visible = report.has("sight") and sight.button_pressed


func _on_sight_toggled(is_on: bool) -> void:
	marks.shows_sight = is_on
	marks.refresh()
	patrol.editable = is_on
	_update_controls()


func _on_pin_clicked(index: int) -> void:
	list.get_root().get_child(index).select(0)
	list.ensure_cursor_is_visible()


func _on_row_selected() -> void:
	marks.chosen = list.get_selected().get_index()
	marks.refresh()


func _on_row_activated() -> void:
	if marks.is_shown() and marks.chosen >= 0:
		EditorInterface.set_main_screen_editor("2D" if marks.get_main_layer().is_flat else "3D")
		marks.get_main_layer().look_at_place(_Marks.to_place(report.faults[marks.chosen].position))


func _set_up_list() -> void:
	list.accessibility_name = "Faults"
	list.hide_root = true
	list.hide_folding = true
	list.columns = 2
	list.select_mode = Tree.SELECT_ROW
	list.scroll_horizontal_enabled = false
	list.size_flags_vertical = SIZE_EXPAND_FILL
	list.set_column_expand(0, false)
	list.set_column_custom_minimum_width(0, int(_Look.px(140)))
	list.item_selected.connect(_on_row_selected)
	list.item_activated.connect(_on_row_activated)


func _set_up_legend() -> void:
	var never := ColorRect.new()
	never.color = _Marks.NEVER_SEEN
	var ramp := TextureRect.new()
	ramp.texture = GradientTexture1D.new()
	ramp.texture.gradient = Gradient.new()
	ramp.texture.gradient.offsets = [0.0, 0.5, 1.0]
	ramp.texture.gradient.colors = _Marks.SEEN
	ramp.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	for part: Variant in [never, "never seen", ramp, "always"]:
		var control: Control = Label.new() if part is String else part
		if part is String:
			control.text = part
		else:
			control.custom_minimum_size = Vector2(_Look.px(12 if part == never else 60), _Look.px(12))
		control.size_flags_vertical = SIZE_SHRINK_CENTER
		_legend.add_child(control)


func _row(controls: Array[Control]) -> HBoxContainer:
	var row := HBoxContainer.new()
	controls.map(row.add_child)
	return row


static func _seconds_box(seconds: float, tooltip: String) -> SpinBox:
	var box := SpinBox.new()
	box.max_value = 3600.0
	box.value = seconds
	box.suffix = "s"
	box.tooltip_text = tooltip
	box.accessibility_name = tooltip
	box.custom_minimum_size.x = _Look.px(125)
	return box
