@tool
extends "tree_case.gd"
## What the tests of Check Level and of the query preview share.

const Level := preload("check_levels.gd")
const TIMEOUT_SECONDS := 600

var tools


func before_each():
	super()
	tools = part("LevelTools")


func after_each():
	tools.query.preview.button_pressed = false
	tools.plugin.hide_bottom_panel()
	super()


## Opens the level with its guard selected, and with all of it in the viewport above `panel`.
func open_level(level: Level, panel: Control) -> Node:
	var root := await open_scene(level.root)
	EditorInterface.set_main_screen_editor("2D" if level.is_flat else "3D")
	tools.plugin.make_bottom_panel_item_visible(panel)
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(root.get_node("Guard"))
	await settle()
	await frame_level(level)
	return root


func frame_level(level: Level) -> void:
	var layer = tools.check.marks.layers[-1 if level.is_flat else 0]
	if level.is_flat:
		var zoom: Node = controls("EditorZoomWidget", layer.get_parent())[0]
		zoom.emit_signal(&"zoom_changed", 0.55)
		layer.look_at_place(Vector2.ZERO)
	else:
		var view := Transform3D(Basis.IDENTITY, Vector3(0, 17, 10)).looking_at(Vector3(0, 0, 1))
		EditorInterface.get_editor_viewport_3d().get_camera_3d().global_transform = view
	await settle()


## Waits in real time, and leaves the processor to the level's game meanwhile.
func wait_for_game(condition: Callable) -> bool:
	var end := Time.get_ticks_msec() + 200_000
	while not condition.call() and Time.get_ticks_msec() < end:
		OS.delay_msec(50)
		await get_tree().process_frame
	return assert_true(condition.call(), "it did not happen")


func click_place(point: Vector2, is_double := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = point
	event.button_index = MOUSE_BUTTON_LEFT
	event.double_click = is_double
	await rest_mouse(point)
	await _press_and_release(event)


func rest_mouse(point: Vector2) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = point
	Input.parse_input_event(motion)
	await settle()


## Takes a picture as it is, and one in the light theme in a window of 1366x768.
func photograph_level(title: String, level: Level, panel: Control) -> void:
	await screenshot(title + "_dark")
	var window := get_tree().root
	var before := window.size
	window.size = Vector2i(1366, 768)
	await use_theme("Light", true)
	await frame_level(level)
	assert_true(panel.get_global_rect().end.x <= 1366 and panel.get_global_rect().end.y <= 768)
	await screenshot(title + "_light")
	window.size = before
	await use_theme("Default", false)
	await frame_level(level)
