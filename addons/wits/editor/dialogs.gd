@tool
extends RefCounted
## Questions to the user. Each dialog frees itself.

const _Look := preload("look.gd")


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


static func pop_up(dialog: AcceptDialog) -> void:
	_adopt(dialog)
	dialog.popup_centered(Vector2i(int(_Look.px(400)), 0))


## Saves a resource as a file of its own, or says why it could not.
static func save(resource: Resource, path: String) -> bool:
	var is_new_folder := not DirAccess.dir_exists_absolute(path.get_base_dir())
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var error := ResourceSaver.save(resource, path, ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS)
	if error != OK:
		tell("%s could not be saved: %s." % [path, error_string(error)], EditorToaster.SEVERITY_ERROR)
		return false
	if resource.resource_path != path:
		resource.take_over_path(path)
	# The editor notices a saved file only in a folder that it knows.
	if is_new_folder:
		EditorInterface.get_resource_filesystem().scan()
	return true


static func _adopt(dialog: AcceptDialog) -> void:
	EditorInterface.get_base_control().add_child(dialog)
	dialog.visibility_changed.connect(
		func() -> void:
			if not dialog.visible:
				dialog.queue_free()
	)
