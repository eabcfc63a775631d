@tool
extends RefCounted
## Questions to the user. Each dialog frees itself.

const _Look := preload("look.gd")

const TEXT_WIDTH := 520
const LIST_HEIGHT := 220


static func tell(text: String, severity := EditorToaster.SEVERITY_WARNING) -> void:
	EditorInterface.get_editor_toaster().push_toast(text, severity)


## Calls [param then] with a path to write to, which has the extension of [param suggestion].
static func ask_where_to_save(title: String, suggestion: String, then: Callable) -> void:
	var dialog := EditorFileDialog.new()
	dialog.title = title
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.add_filter("*." + suggestion.get_extension())
	dialog.file_selected.connect(then)
	_adopt(dialog)
	dialog.current_path = suggestion
	dialog.popup_file_dialog()


static func ask_for_text(title: String, text: String, then: Callable) -> void:
	var dialog := ConfirmationDialog.new()
	var line := LineEdit.new()
	dialog.title = title
	line.text = text
	dialog.add_child(line)
	dialog.register_text_enter(line)
	dialog.confirmed.connect(func() -> void: then.call(line.text))
	pop_up(dialog)
	line.grab_focus()
	line.select_all()


## The first of [param answers] is the default. Closing the dialog calls none.
static func ask(text: String, answers: Dictionary[String, Callable]) -> ConfirmationDialog:
	var dialog := ConfirmationDialog.new()
	dialog.title = "Wits"
	dialog.dialog_text = text
	dialog.dialog_autowrap = true
	dialog.get_label().custom_minimum_size.x = _Look.px(TEXT_WIDTH)
	dialog.ok_button_text = answers.keys()[0]
	# An answer may open another dialog, which needs this one closed.
	dialog.confirmed.connect(answers.values()[0], CONNECT_DEFERRED)
	for title: String in answers.keys().slice(1):
		var button := dialog.add_button(title, true)
		button.pressed.connect(dialog.hide)
		button.pressed.connect(answers[title], CONNECT_DEFERRED)
	pop_up(dialog)
	return dialog


## [param lists] are lines under their headings. One with no lines is left out.
static func ask_with_lists(
	title: String, text: String, verb: String, lists: Dictionary[String, PackedStringArray], then: Callable
) -> void:
	var dialog := ConfirmationDialog.new()
	dialog.title = title
	dialog.ok_button_text = verb
	var label := _Look.note(text)
	label.modulate.a = 1.0
	label.custom_minimum_size.x = _Look.px(TEXT_WIDTH)
	var rows := Tree.new()
	rows.hide_root = true
	rows.scroll_horizontal_enabled = false
	rows.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	rows.custom_minimum_size.y = _Look.px(LIST_HEIGHT)
	rows.size_flags_vertical = Control.SIZE_EXPAND_FILL
	rows.create_item()
	for heading in lists:
		if lists[heading]:
			var group := rows.create_item()
			group.set_text(0, heading)
			for line in lists[heading]:
				var row := group.create_child()
				row.set_text(0, line)
				row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
	var box := VBoxContainer.new()
	box.add_child(label)
	box.add_child(rows)
	dialog.add_child(box)
	dialog.confirmed.connect(then)
	pop_up(dialog)


## [param size] is before the editor's scale.
static func pop_up(dialog: AcceptDialog, size := Vector2(400, 0)) -> void:
	_adopt(dialog)
	dialog.popup_centered_clamped(Vector2i(size * EditorInterface.get_editor_scale()), 0.9)


static func _adopt(dialog: AcceptDialog) -> void:
	EditorInterface.get_base_control().add_child(dialog)
	dialog.visibility_changed.connect(
		func() -> void:
			if not dialog.visible:
				# The editor moves its one progress dialog into whichever is open, and crashes if it is freed there.
				for progress in dialog.find_children("*", "ProgressDialog", false, false):
					progress.reparent(dialog.get_tree().root)
				dialog.queue_free()
	)
