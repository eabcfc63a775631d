extends "res://runner/case.gd"
## Goes through the levels and the menus with the keys.

const LEVELS := ["guard_level", "arena", "squad_war", "top_down", "horde", "castle", "platformer", "roguelike"]


func before_each():
	get_tree().change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await frames(5)


func after_each():
	get_tree().unload_current_scene()


func press(code: Key):
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = code
		event.physical_keycode = code
		event.pressed = pressed
		Input.parse_input_event(event)
		await frames(3)


func level() -> String:
	return get_tree().current_scene.scene_file_path.get_file().get_basename()


func hud() -> Node:
	return get_tree().current_scene.get_node("Hud")


func test_it_opens_on_the_guards_and_the_number_keys_reach_each_level():
	assert_eq(level(), "guard_level")
	for index in [7, 6, 5, 4, 3, 2, 1, 0]:
		await press(KEY_1 + index)
		assert_eq(level(), LEVELS[index])
		if hud().overlay:
			await press(KEY_TAB)
			assert_true(hud().overlay.visible)


func test_escape_pauses_and_escape_or_enter_resumes():
	for resume in [KEY_ESCAPE, KEY_ENTER]:
		await press(KEY_ESCAPE)
		assert_true(get_tree().paused and hud().get_node("%Menu").visible)
		await press(resume)
		assert_false(get_tree().paused or hud().get_node("%Menu").visible)


func test_a_win_offers_the_next_level():
	for next in LEVELS.slice(1) + [LEVELS[0]]:
		hud().win("Won")
		await seconds(1.0)
		await press(KEY_ENTER)
		assert_eq([level(), get_tree().paused], [next, false])


func test_a_loss_ignores_keys_for_a_moment_and_then_offers_another_try():
	hud().lose("Lost")
	for key in [KEY_SPACE, KEY_ESCAPE]:
		await press(key)
	assert_eq([hud().verdict, get_tree().paused], ["Lost", true])
	await seconds(1.0)
	await press(KEY_ENTER)
	assert_eq([level(), hud().verdict, get_tree().paused], ["guard_level", "", false])


func test_r_restarts():
	hud().show_health(10.0)
	await press(KEY_R)
	assert_eq(hud().get_node("%Health").value, 100.0)
