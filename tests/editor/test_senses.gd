@tool
extends "res://runner/editor_case.gd"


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


func test_eyes_on_the_floor_are_warned_of_until_they_are_raised():
	var guard := CharacterBody3D.new()
	guard.add_child(PerceptionSensor.new(), true)
	var eyes: PerceptionSensor = (await open_scene(guard)).get_child(0)
	EditorInterface.edit_node(eyes)
	assert_true(await until(dock_warns.bind("eyes are on the floor")))
	await screenshot("sensor")
	eyes.position.y = 1.6
	assert_true(await until(func(): return not dock_warns("eyes are on the floor")))
