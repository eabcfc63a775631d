extends "res://scenes/save/save_case.gd"


func result_of(script: String, words: Array) -> Dictionary:
	var output := run_game("res://scenes/soak/" + script, words)
	assert_false("leaked" in output or "still in use" in output, output.right(1000))
	return JSON.parse_string(output.get_slice("RESULT ", 1).get_slice("\n", 0))


func test_a_game_that_does_everything_at_random_comes_to_no_harm():
	var result := result_of("soak.gd", [1, 10_000, 4])
	assert_eq(result.faults, [])
	assert_true(result.done.size() >= 23 and result.done.loaded > 50 and result.thinks > 2000, str(result))


func test_no_damaged_save_or_snapshot_that_passes_the_checksum_makes_it_panic():
	var result := result_of("fuzz.gd", [1, 200])
	assert_eq(result.faults, [])
	assert_true(result.accepted.min() > 10, "too few got past the decoder: %s" % [result.accepted])


func test_a_task_may_free_its_body_while_a_new_tree_is_set():
	var brain := spawn(tree_of(probe("old")), false)
	var body := brain.get_parent()
	step(brain)
	body.on_exit.old = func(_task): body.free()
	brain.behavior = tree_of(probe("new"))
	assert_eq([news(), is_instance_valid(brain)], ["!old", false])
