@tool
extends "tree_case.gd"
## What the tests of saving and reloading share.

const WAIT := {kind = "wait", seconds = 1.0}
const HEALER := "extends WitsTask\n@export var amount := 1.0\n@export var falloff: Curve\nfunc _tick(_d):\n\treturn 1\n"

var guard
var questions


func before_each():
	super()
	guard = part("Guard")
	questions = part("Questions")


func after_each():
	assert_eq(dialog(), null, "no question is left open")
	while dialog():
		dialog().hide()
		await settle()
	for file in guard.get_held_back():
		file.note_saved()
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await settle()
	super()


## Tells the editor of new files. A full scan soon after the start crashes its thread that reads scripts' help.
func announce(paths: Array) -> void:
	var files := EditorInterface.get_resource_filesystem()
	if not files.get_filesystem_path(SCRATCH):
		files.scan_sources()
		assert_true(await until(func(): return files.get_filesystem_path(SCRATCH) and not files.is_scanning()))
	for path in paths:
		EditorInterface.get_resource_filesystem().update_file(path)
	# Its progress dialog runs frames of its own, and no file may be saved from within them.
	await seconds(0.3)


## Saves a resource, which then has that file.
func stored(resource: Resource, file: String) -> Resource:
	var path := scratch_path(file)
	ResourceSaver.save(resource, path)
	resource.take_over_path(path)
	return resource


func tree_of(root: Dictionary, blackboard := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


func brain_with(properties: Dictionary, title := "Brain") -> AIBrain:
	var brain := AIBrain.new()
	brain.name = title
	for property in properties:
		brain.set(property, properties[property])
	return brain


func text_of(path: String) -> String:
	return FileAccess.get_file_as_string(path)


## Writes a file as another program would.
func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## Changes a file, and tells the editor as a scan would. A scan goes by whole seconds.
func change_on_disk(path: String, old: String, new: String) -> void:
	assert_true(old in text_of(path), old)
	write(path, text_of(path).replace(old, new))
	EditorInterface.get_resource_filesystem().resources_reload.emit([path])
	await settle()


## The steps of the FileSystem dock's Delete, without the system's trash.
func delete_in_dock(resource: Resource) -> void:
	var path := resource.resource_path
	EditorInterface.get_file_system_dock().resource_removed.emit(resource)
	resource.resource_path = ""
	DirAccess.remove_absolute(path)
	EditorInterface.get_resource_filesystem().update_file(path)
	await settle()


## An edit as the Inspector makes it.
func set_in_inspector(object: Object, property: String, value) -> void:
	var undo := EditorInterface.get_editor_undo_redo()
	undo.create_action("Set " + property, UndoRedo.MERGE_DISABLE, object)
	undo.add_do_property(object, property, value)
	undo.add_undo_property(object, property, object.get(property))
	undo.commit_action()
	await settle()


func set_seconds(address: String, value: float) -> void:
	await pick(address)
	field("params/seconds").edited.emit(value)
	await settle()


## Saves the scene and every edited resource. After a real Ctrl+S, the test would go on inside the progress dialog.
func save_everything() -> void:
	EditorInterface.save_scene()
	await settle()


func question() -> String:
	return dialog().dialog_text if dialog() else ""


func answer(title: String, parent: Node = dialog()) -> void:
	var buttons: Array = parent.find_children("*", "Button", true, false) if parent else []
	buttons = buttons.filter(func(button): return button.text == title and button.is_visible_in_tree())
	if assert_eq(buttons.size(), 1, title):
		buttons[0].pressed.emit()
	await settle()


func choose_file(path: String) -> void:
	var chooser = dialog()
	chooser.hide()
	chooser.file_selected.emit(path)
	await settle()


func banner_text(parent: Node = screen.banner) -> String:
	return "\n".join(controls("Label", parent).map(func(label): return label.text))
