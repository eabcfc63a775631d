extends "res://scenes/save/save_case.gd"
## The samples were taken from `scene()` 0.5 s into the windup of the guard's first blow.

const TREE := {
	kind = "sequence",
	children =
	[
		{kind = "move_to", name = "approach", to = "goal"},
		{kind = "attack", name = "strike", windup = 1.0},
		{kind = "wait", name = "rest", seconds = 100},
	]
}


func scene() -> AIBrain:
	var yard := Yard.new()
	get_tree().root.add_child(yard)
	yard.set_physics_process(false)
	var brain := yard.add_agent("guard", "sampled", Vector3(0, 0, 4), false)
	brain.profile = null
	brain.behavior = tree_of(TREE, {goal = {vector = [0, 0, 1.5]}})
	return brain


func test_a_save_of_version_1_goes_on():
	var brain := scene()
	brain.get_parent().position.z = 1.989
	await frames(3)
	var save = JSON.parse_string(FileAccess.get_file_as_string("res://samples/save_1.json"))
	assert_eq(Wits.load_state(save), OK)
	assert_eq([brain.get_state(), brain.get_target().name], [&"strike", &"Player"])
	var start := Engine.get_physics_frames()
	await brain.attacked
	assert_near((Engine.get_physics_frames() - start) / 60.0, 0.5, 0.04)


func test_a_snapshot_of_version_1_is_known_for_another_runs():
	expect_error("from another run")
	assert_eq(Wits.restore_snapshot(FileAccess.get_file_as_bytes("res://samples/snapshot_1.bin")), ERR_INVALID_DATA)
