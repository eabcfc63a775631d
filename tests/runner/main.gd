extends SceneTree
## Where a headless test run starts. Use `cargo xtask test`, which lists the tests and reads the results.

const Maps := preload("res://runner/maps.gd")
const Pacer := preload("res://runner/pacer.gd")
const Suite := preload("res://runner/suite.gd")


func _initialize() -> void:
	await physics_frame
	if OS.has_feature("godot_physics") and "Jolt" in root.get(&"world_3d").direct_space_state.get_class():
		push_error('Add 3d/physics_engine.godot_physics="GodotPhysics3D" under [physics] in project.godot.')
	root.add_child(Pacer.new())
	await _wait_for_the_first_maps()
	var suite := Suite.new()
	suite.name = "Suite"
	root.add_child(suite)
	await suite.run()
	quit()


## A map that is being built when its thread is turned off never changes again, and a test may turn it off at once.
func _wait_for_the_first_maps() -> void:
	var maps := Maps.of(root)
	for server in maps:
		while server.map_get_iteration_id(maps[server]) == 0:
			await physics_frame
