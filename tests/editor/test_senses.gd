@tool
extends "res://runner/editor_case.gd"


func test_eyes_on_the_floor_are_warned_of_until_they_are_raised():
	var guard := CharacterBody3D.new()
	guard.add_child(PerceptionSensor.new(), true)
	var eyes: PerceptionSensor = (await open_scene(guard)).get_child(0)
	EditorInterface.edit_node(eyes)
	assert_true(await until(dock_warns.bind("eyes are on the floor")))
	await screenshot("sensor")
	eyes.position.y = 1.6
	assert_true(await until(func(): return not dock_warns("eyes are on the floor")))
