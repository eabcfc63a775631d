@tool
extends "res://runner/editor_case.gd"
## What the tests of the tree editor share.

const Rules := preload("res://addons/wits/editor/rules.gd")
const COMMAND := KEY_MASK_CMD_OR_CTRL

var screen


func before_each():
	screen = EditorInterface.get_editor_main_screen().get_node("WitsTreeEditor")
	# Controls still lay out and draw. Turning that into pixels, in software, would take most of a test's time.
	RenderingServer.render_loop_enabled = false


func after_each():
	EditorInterface.inspect_object(null)
	while screen.tabs.current:
		screen.tabs.close(screen.tabs.current)
	EditorInterface.get_editor_undo_redo().clear_history()
	RenderingServer.render_loop_enabled = true


func screenshot(title: String) -> void:
	var was_rendering := RenderingServer.render_loop_enabled
	RenderingServer.render_loop_enabled = true
	EditorInterface.get_base_control().queue_redraw()
	await super(title)
	RenderingServer.render_loop_enabled = was_rendering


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
	screen.palette.search.grab_focus()
	screen.palette.search.clear()
	await type(text)
	await press(KEY_ENTER)


func inspector_row(property: String) -> EditorProperty:
	for row in controls("EditorProperty", EditorInterface.get_inspector()):
		if row.get_edited_property() == property:
			return row
	return null


func field(property: String):
	return inspector_row(property).field if inspector_row(property) else null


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


## Clicks a row of a list. With `keys`, those modifiers are held.
func click_row(tree: Tree, row: TreeItem, keys := 0, button := MOUSE_BUTTON_LEFT) -> void:
	tree.scroll_to_item(row)
	await settle()
	await click_at(tree.get_screen_position() + tree.get_item_area_rect(row, 0).get_center(), keys, button)


func click_at(at: Vector2, keys := 0, button := MOUSE_BUTTON_LEFT) -> void:
	point_at(at)
	var event := InputEventMouseButton.new()
	event.position = at
	event.button_index = button
	event.shift_pressed = keys & KEY_MASK_SHIFT != 0
	event.command_or_control_autoremap = keys & COMMAND != 0
	await _press_and_release(event)


func point_at(at: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = at
	Input.parse_input_event(motion)


## Goes through an open menu and its submenus with the keyboard.
func choose(menu: PopupMenu, titles: Array) -> void:
	var index: int = range(menu.item_count).map(menu.get_item_text).find(titles[0])
	if not assert_true(menu.visible and index >= 0 and not menu.is_item_disabled(index), titles[0]):
		menu.hide()
		return
	menu.set_focused_item(index)
	await press(KEY_ENTER if titles.size() == 1 else KEY_RIGHT)
	if titles.size() > 1:
		await choose(menu.get_item_submenu_node(index), titles.slice(1))


## The text of the tooltip that comes up when the mouse rests at a place.
func tooltip_at(at: Vector2) -> String:
	var labels := func(): return controls("Label").filter(func(it): return it.theme_type_variation == &"TooltipLabel")
	point_at(Vector2.ONE)
	await settle()
	get_tree().root.warp_mouse(at)
	point_at(at)
	return labels.call()[0].text.replace("\n", " ") if await until(func(): return labels.call().size() > 0) else ""


func picked() -> Array:
	return screen.tasks.get_picked().map(func(place): return place.address)


func dialog() -> AcceptDialog:
	return get_last_exclusive_window() as AcceptDialog


func middle_of(tree: Tree, row: TreeItem) -> Vector2:
	return tree.global_position + tree.get_item_area_rect(row, 0).get_center()


func history() -> UndoRedo:
	return EditorInterface.get_editor_undo_redo().get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY)


func from_disk(tree: BehaviorTreeResource) -> BehaviorTreeResource:
	return ResourceLoader.load(tree.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
