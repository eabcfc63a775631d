@tool
extends "res://runner/case.gd"
## What every file in `tests/editor` extends. It must be `@tool`. Its tests run inside the real editor, in a project
## that is thrown away, so they may save files under `res://scratch`.

const SCRATCH := "res://scratch"


## Lets the editor lay out and redraw.
func settle() -> void:
	for i in 3:
		await get_tree().process_frame


## Saves `root` and all under it as a scene, frees it, opens that scene and returns the root that the editor edits.
func open_scene(root: Node) -> Node:
	for node in root.find_children("*", "", true, false):
		if not node.owner:
			node.owner = root
	if root.name.is_empty():
		root.name = "Scene"
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var path := scratch_path("scene.tscn")
	ResourceSaver.save(scene, path)
	EditorInterface.open_scene_from_path(path)
	await settle()
	return EditorInterface.get_edited_scene_root()


## A path for a file of this test, which no other test has.
func scratch_path(file: String) -> String:
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	return SCRATCH.path_join("%d_%s" % [Time.get_ticks_usec(), file])


## The visible controls of a class under `parent`, or in the whole editor.
func controls(type: String, parent: Node = null) -> Array[Node]:
	var found := (parent if parent else get_tree().root).find_children("*", type, true, false)
	return found.filter(func(control): return control.is_visible_in_tree())


## Whether a row of the scene dock shows a warning that contains `text`.
func dock_warns(text: String) -> bool:
	for tree: Tree in controls("Tree"):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				if text in item.get_button_tooltip_text(0, button):
					return true
			item = item.get_next_in_tree()
	return false


## Clicks the middle of `control` with the mouse, so it must be on the screen and uncovered.
func click(control: Control, button := MOUSE_BUTTON_LEFT) -> void:
	# The toasts of an earlier test may still lie over the bottom panel.
	for toasts in EditorInterface.get_editor_toaster().get_children():
		if toasts is Control:
			toasts.mouse_behavior_recursive = Control.MOUSE_BEHAVIOR_DISABLED
	var at := control.get_screen_transform() * (control.size / 2.0)
	var motion := InputEventMouseMotion.new()
	motion.position = at
	Input.parse_input_event(motion)
	var event := InputEventMouseButton.new()
	event.position = at
	event.button_index = button
	await _press_and_release(event)


## Presses a key with its modifiers, as in `press(KEY_MASK_CMD_OR_CTRL | KEY_Z)`.
func press(keys: int) -> void:
	var event := InputEventKey.new()
	event.keycode = (keys & KEY_CODE_MASK) as Key
	event.shift_pressed = keys & KEY_MASK_SHIFT != 0
	event.alt_pressed = keys & KEY_MASK_ALT != 0
	event.command_or_control_autoremap = keys & KEY_MASK_CMD_OR_CTRL != 0
	await _press_and_release(event)


## Saves the editor's window as `screenshots/TITLE.png` in the target folder.
func screenshot(title: String) -> void:
	await settle()
	var path := OS.get_environment("WITS_SCREENSHOTS").path_join(title + ".png")
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	get_tree().root.get_texture().get_image().save_png(path)
	print(path)


## Switches to one of the editor's color presets, such as "Light" or "Default".
func use_theme(preset: String, is_light: bool) -> void:
	var settings := EditorInterface.get_editor_settings()
	# The setting has this name since Godot 4.6.
	var setting := "interface/theme/color_preset"
	settings.set_setting(setting if settings.has_setting(setting) else "interface/theme/preset", preset)
	settings.notification(EditorSettings.NOTIFICATION_EDITOR_SETTINGS_CHANGED)
	var base := func(): return EditorInterface.get_editor_theme().get_color(&"base_color", &"Editor")
	assert_true(await until(func(): return (base.call().get_luminance() > 0.5) == is_light))
	await settle()


func _press_and_release(event: InputEvent) -> void:
	for pressed in [true, false]:
		event = event.duplicate()
		event.pressed = pressed
		Input.parse_input_event(event)
	await settle()


## Real key events, which go to the control that has the focus.
func type(text: String) -> void:
	for index in text.length():
		var event := InputEventKey.new()
		event.unicode = text.unicode_at(index)
		event.pressed = true
		Input.parse_input_event(event)
	await settle()
