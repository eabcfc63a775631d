@tool
extends RefCounted
## Real mouse events at places in the editor's window, for gestures that a test looks at half-way.


static func move(to: Vector2, is_held := false) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = to
	motion.global_position = to
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT if is_held else 0
	Input.parse_input_event(motion)
	Input.flush_buffered_events()


static func button(at: Vector2, is_pressed: bool, index := MOUSE_BUTTON_LEFT, is_double := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = at
	event.global_position = at
	event.button_index = index
	event.pressed = is_pressed
	event.double_click = is_double
	Input.parse_input_event(event)
	Input.flush_buffered_events()


static func click(at: Vector2, index := MOUSE_BUTTON_LEFT, is_double := false) -> void:
	move(at)
	button(at, true, index, is_double)
	button(at, false, index)


## The editor redraws between the two clicks, as it does for a person.
static func double_click(at: Vector2) -> void:
	click(at)
	await Engine.get_main_loop().process_frame
	click(at, MOUSE_BUTTON_LEFT, true)
	for frame in 3:
		await Engine.get_main_loop().process_frame


## Leaves the button down.
static func pull(from: Vector2, to: Vector2) -> void:
	move(from)
	button(from, true)
	move(from.lerp(to, 0.5), true)
	move(to, true)
