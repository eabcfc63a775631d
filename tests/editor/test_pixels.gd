@tool
extends "tree_case.gd"

const Setup := preload("res://addons/wits/editor/agents/setup.gd")


func spin_of(property: String) -> EditorSpinSlider:
	for row in controls("EditorProperty", EditorInterface.get_inspector()):
		if row.get_edited_property() == property:
			return controls("EditorSpinSlider", row)[0]
	return null


func inspect(object: Object, property: String) -> EditorSpinSlider:
	EditorInterface.inspect_object(object)
	await settle()
	for section in EditorInterface.get_inspector().find_children("*", "EditorInspectorSection", true, false):
		section.unfold()
	await settle()
	return spin_of(property)


func test_a_2d_agents_lengths_are_shown_and_typed_in_pixels():
	var body := await open_scene(CharacterBody2D.new())
	body.add_child(CollisionShape2D.new())
	body.get_child(0).position.y = -12
	Setup.make_agent(body, load("res://addons/wits/presets/guard.tres"), "guard")
	var sensor: WitsSensor2D = body.get_node("WitsSensor2D")
	var brain: AIBrain = body.get_node("AIBrain")
	brain.locomotion = load("res://addons/wits/presets/locomotion/platformer.tres").duplicate()
	assert_eq(sensor.position, Vector2(0, -12))
	var cases := [
		[sensor, "sight_range", 480, "px"],
		[brain.locomotion, "jump_height", 64, "px"],
		[brain, "blackboard/run_speed", 128, "px/s"]
	]
	for case in cases:
		var spin := await inspect(case[0], case[1])
		assert_eq([roundi(spin.value), spin.suffix], case.slice(2))
		spin.value = 400
		assert_eq(case[0].get(case[1]), 12.5)
	await screenshot("pixels")
	await press(COMMAND | KEY_Z)
	assert_near(spin_of("blackboard/run_speed").value, 128.0)
	var eyes := PerceptionSensor.new()
	var spin := await inspect(await open_scene(eyes), "sight_range")
	assert_eq([roundi(spin.value), spin.suffix.strip_edges()], [15, "m"])


func test_a_tree_for_a_2d_scene_has_pixels_and_cells():
	await open_scene(Node2D.new())
	screen.tabs.create(scratch_path("new.tres"))
	await settle()
	assert_true(screen.tabs.current.tree.is_2d)
	var keys := {pace = 2.0, count = 2.0, spot = {vector = [1, 0, 2]}, home = {cell = [1, 2]}}
	var tree := await open_json({kind = "move_to", to = "spot", speed = "pace", within = 0.5}, keys)
	await pick("")
	assert_eq([roundi(field("params/within").spin.value), field("params/within").spin.suffix], [16, "px"])
	field("params/within").spin.value = 24
	await settle()
	assert_eq([tree.root.params.within, field("params/within").spin.visible], ["24px", true])
	var shown = screen.blackboard.list.get_root().get_children().map(func(row): return row.get_text(1))
	assert_eq(shown, ["2.0", "1, 2", "64px", "32, 64"])
	await screenshot("pixels_in_a_tree")
	for typed in [["pace", "400"], ["count", "48px"], ["spot", "(8, -4)"], ["home", "5, 6"]]:
		screen.blackboard.set_default(typed[0], typed[1])
	assert_eq(keys.keys().map(func(key): return tree.blackboard[key]), [12.5, 1.5, Vector2(8, -4), Vector2i(5, 6)])
	await open_scene(Node3D.new())
