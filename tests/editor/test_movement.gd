@tool
extends "res://runner/editor_case.gd"


func block(size: Vector3, at: Vector3) -> CSGBox3D:
	var box := CSGBox3D.new()
	box.size = size
	box.position = at
	return box


func test_a_level_that_was_changed_is_warned_of_on_saving_until_it_is_baked_again():
	var level := NavigationRegion3D.new()
	level.navigation_mesh = NavigationMesh.new()
	level.add_child(block(Vector3(12, 1, 12), Vector3.DOWN / 2), true)
	level.add_child(block(Vector3(1, 3, 1), Vector3(3, 1.5, 3)), true)
	var guard := Node3D.new()
	guard.add_child(NavigationAgent3D.new(), true)
	guard.add_child(AIBrain.new(), true)
	guard.get_child(1).behavior = load("res://addons/wits/presets/guard.tres")
	level.add_child(guard, true)
	level = await open_scene(level)
	assert_true(await until(dock_warns.bind("no baked navigation mesh")))
	level.bake_navigation_mesh(false)
	EditorInterface.save_scene()
	assert_true(await until(func(): return not dock_warns("no baked navigation mesh")))
	assert_false(await until(dock_warns.bind("a fresh bake"), 1.5))
	level.get_child(1).position.x = -3
	EditorInterface.save_scene()
	assert_true(await until(dock_warns.bind("a fresh bake")))
	level.bake_navigation_mesh(true)
	assert_true(await until(func(): return not dock_warns("a fresh bake")))
