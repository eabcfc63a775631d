@tool
extends HBoxContainer
## The filter, the choice of source, and the buttons that control a game and open and save recordings.

const _Look := preload("../../look.gd")
const _Watch := preload("../watch.gd")

const EXTENSION := "witsrec"

var filter := LineEdit.new()
var sources := OptionButton.new()
var record := CheckButton.new()
var pause := Button.new()
var resume := Button.new()
var step := Button.new()
var status := Label.new()

var _watch: _Watch
var _for_all := CheckBox.new()
var _clear := Button.new()
var _save := Button.new()
var _files: EditorFileDialog
var _titles := []


func _init(watch: _Watch) -> void:
	_watch = watch
	filter.placeholder_text = "Filter Agents"
	filter.tooltip_text = "Keep the agents whose name, state or target holds each word."
	filter.clear_button_enabled = true
	filter.custom_minimum_size.x = _Look.px(150)
	filter.text_changed.connect(_on_filter_changed)
	sources.fit_to_longest_item = false
	sources.tooltip_text = "What the panel shows."
	sources.item_selected.connect(func(index: int) -> void: watch.show_source(watch.sources[index]))
	record.text = "Record"
	record.tooltip_text = "Record the games that the editor starts. Off, they do no work for this panel."
	record.button_pressed = watch.records
	record.toggled.connect(watch.set_records)
	for control: Control in [filter, sources, record, VSeparator.new()]:
		add_child(control)
	_add_button(pause, &"Pause", "Stop the game at the end of this frame.", _on_pause_pressed)
	_add_button(resume, &"DebugContinue", "Let the game go on.", _on_resume_pressed)
	_add_button(step, &"DebugNext", "Run until the selected agent has thought once.", watch.step)
	_add_button(_clear, &"Clear", "Remove all breakpoints.", watch.clear_breakpoints)
	_for_all.text = "Any agent"
	_for_all.tooltip_text = "Breakpoints stop the game for any agent, not only for the selected one."
	_for_all.toggled.connect(watch.set_breaks_for_all)
	add_child(_for_all)
	status.size_flags_horizontal = SIZE_EXPAND_FILL
	status.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	add_child(status)
	_add_button(Button.new(), &"Load", "Open a recording.", _ask_for_file.bind(EditorFileDialog.FILE_MODE_OPEN_FILE))
	_add_button(_save, &"Save", "Save this recording.", _ask_for_file.bind(EditorFileDialog.FILE_MODE_SAVE_FILE))
	watch.changed.connect(_refresh)


func _add_button(button: Button, icon: StringName, tooltip: String, action: Callable) -> void:
	add_child(_Look.dress(button, icon, tooltip))
	button.pressed.connect(action)


func _refresh() -> void:
	var titles := _watch.sources.map(func(source: _Watch._Source) -> String: return source.title)
	if titles != _titles:
		_titles = titles
		sources.clear()
		for title: String in titles:
			sources.add_item(title)
	sources.select(_watch.sources.find(_watch.source))
	var game := _watch.get_game()
	var is_halted := game != null and game.is_halted
	pause.disabled = not game or not _watch.records or is_halted
	resume.disabled = not is_halted
	step.disabled = not game or not _watch.records or _watch.selected == 0
	_clear.visible = not _watch.breakpoints.is_empty()
	_for_all.visible = _clear.visible
	_save.disabled = _watch.source is not _Watch._Recorded
	filter.right_icon = _Look.icon(&"Search")
	status.text = _describe(game)
	status.add_theme_color_override(
		&"font_color", _Look.color(&"warning_color") if is_halted else _Look.text_color(0.8)
	)


func _describe(game: _Watch._Game) -> String:
	if game and game.is_halted:
		return "Stopped: %s %s" % [_watch.agent.get("name", ""), game.why_halted] if game.why_halted else "Stopped"
	if game and not _watch.records:
		return "Not recording"
	var count := "1 agent" if _watch.agent_count == 1 else "%d agents" % _watch.agent_count
	return "%d of %s" % [_watch.agents.size(), count] if _watch.filter else count


func _ask_for_file(mode: int) -> void:
	if not _files:
		_files = EditorFileDialog.new()
		_files.access = EditorFileDialog.ACCESS_FILESYSTEM
		_files.add_filter("*." + EXTENSION, "Wits recordings")
		_files.file_selected.connect(_on_file_selected)
		add_child(_files)
		_files.current_dir = OS.get_user_data_dir()
	_files.set(&"file_mode", mode)
	_files.popup_file_dialog()


func _on_file_selected(path: String) -> void:
	if _files.file_mode == EditorFileDialog.FILE_MODE_SAVE_FILE:
		_watch.save(path)
	else:
		_watch.open(path)


func _on_filter_changed(text: String) -> void:
	_watch.filter = text
	_watch.mark_stale()


func _on_pause_pressed() -> void:
	_watch.get_game().send("pause")


func _on_resume_pressed() -> void:
	_watch.get_game().resume()
	_watch.go_to(INF)
