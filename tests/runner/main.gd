extends SceneTree
## Where a headless test run starts. Use `cargo xtask test`, which lists the tests and reads the results.

const Suite := preload("res://runner/suite.gd")


func _initialize() -> void:
	await physics_frame
	if OS.has_feature("godot_physics") and "Jolt" in root.world_3d.direct_space_state.get_class():
		push_error('Add 3d/physics_engine.godot_physics="GodotPhysics3D" under [physics] in project.godot.')
	_ignore_the_machines_speed()
	var suite := Suite.new()
	suite.name = "Suite"
	root.add_child(suite)
	await suite.run()
	quit()


## Frames run as fast as they can, so work that is measured in wall time would take any number of them.
func _ignore_the_machines_speed() -> void:
	Engine.get_singleton(&"Wits").deterministic = true
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(root.world_3d.navigation_map, false)
	NavigationServer2D.map_set_use_async_iterations(root.world_2d.navigation_map, false)
