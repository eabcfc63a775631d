@tool
extends "res://runner/editor_case.gd"
## What the tests of the tree editor share.

const Rules := preload("res://addons/wits/editor/rules.gd")
const COMMAND := KEY_MASK_CMD_OR_CTRL

var screen


func before_each():
	screen = EditorInterface.get_editor_main_screen().get_node("WitsTreeEditor")


func after_each():
	EditorInterface.inspect_object(null)
	while screen.tabs.current:
		screen.tabs.close(screen.tabs.current)
	EditorInterface.get_editor_undo_redo().clear_history()


func part(title: String) -> Node:
	return get_tree().root.find_children("*", "WitsEditorPlugin", true, false)[0].get_node(title)


func open_copy(tree: BehaviorTreeResource, file := "tree.tres") -> BehaviorTreeResource:
	var path := scratch_path(file)
	ResourceSaver.save(tree.duplicate(true), path)
	EditorInterface.edit_resource(load(path))
	await settle()
	return screen.tabs.current.tree


func open_preset(preset: String) -> BehaviorTreeResource:
	return await open_copy(load("res://addons/wits/presets/%s.tres" % preset), preset + ".tres")


func open_json(root: Dictionary, blackboard := {}) -> BehaviorTreeResource:
	var text := JSON.stringify({wits = 1, blackboard = blackboard, root = root})
	return await open_copy(BehaviorTreeResource.from_json(text))


func pick(address: String) -> void:
	screen.tasks.pick([address])
	await settle()
	screen.tasks.grab_focus()


func slot(address: String):
	return screen.tasks.slot_in(screen.tasks.get_row(address))


## The tree's shape, as in `sequence(wait, check)`.
func outline(task: WitsTask) -> String:
	var title := task.name if task.name else task.kind
	return "%s(%s)" % [title, ", ".join(([] + task.children).map(outline))] if task.children else title


## Types into the palette's filter, and presses Enter.
func add_from_palette(text: String) -> void:
	screen.palette.search.text = text
	screen.palette.search.text_changed.emit(text)
	screen.palette.search.text_submitted.emit(text)
	await settle()


func field(property: String):
	for row in controls("EditorProperty", EditorInterface.get_inspector()):
		if row.get_edited_property() == property:
			return row.field
	return null


## Real key events, which go to the control that has the focus.
func type(text: String) -> void:
	for index in text.length():
		var event := InputEventKey.new()
		event.unicode = text.unicode_at(index)
		event.pressed = true
		Input.parse_input_event(event)
	await settle()


func enter(line: LineEdit, text: String) -> void:
	line.text = text
	line.text_submitted.emit(text)
	await settle()


## Drags with the mouse between two places in the editor's window.
func drag(from: Vector2, to: Vector2) -> void:
	for step in 4:
		var motion := InputEventMouseMotion.new()
		motion.position = from.lerp(to, step / 3.0)
		motion.relative = (to - from) / 3.0
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT if step > 0 else 0
		# A drop goes to where the system's pointer is.
		get_tree().root.warp_mouse(motion.position)
		Input.parse_input_event(motion)
		if step in [0, 3]:
			var button := InputEventMouseButton.new()
			button.position = motion.position
			button.button_index = MOUSE_BUTTON_LEFT
			button.pressed = step == 0
			Input.parse_input_event(button)
		Input.flush_buffered_events()
	await settle()


func middle_of(tree: Tree, row: TreeItem) -> Vector2:
	return tree.global_position + tree.get_item_area_rect(row, 0).get_center()


func history() -> UndoRedo:
	return EditorInterface.get_editor_undo_redo().get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)


func from_disk(tree: BehaviorTreeResource) -> BehaviorTreeResource:
	return ResourceLoader.load(tree.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
