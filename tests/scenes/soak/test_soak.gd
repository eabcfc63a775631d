extends "res://scenes/save/save_case.gd"


func result_of(script: String, words: Array) -> Dictionary:
	var output := run_game("res://scenes/soak/" + script, words)
	assert_false("leaked" in output or "still in use" in output, output.right(1000))
	return JSON.parse_string(output.get_slice("RESULT ", 1).get_slice("\n", 0))


func test_a_game_that_does_everything_at_random_comes_to_no_harm():
	var result := result_of("soak.gd", [1, 10_000, 4])
	assert_eq(result.faults, [])
	assert_true(
		result.done.size() >= 27 and result.cast.size() >= 12 and result.done.loaded > 50 and result.thinks > 2000,
		str(result)
	)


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


func test_no_method_or_property_minds_typed_containers_or_odd_numbers():
	var result := result_of("sweep.gd", [])
	assert_eq(result.faults, [])
	assert_true(result.classes.size() > 20 and result.calls > 2000, str(result))


func test_typed_and_untyped_containers_and_a_mask_of_minus_one_are_taken_as_meant():
	var keys: Dictionary[String, float] = {"health": 5.0}
	var leaves: Array[Resource] = [WitsTask.new()]
	var tree := BehaviorTreeResource.new()
	tree.set_blackboard(keys)
	tree.root = WitsTask.new()
	tree.root.call(&"set_children", leaves)
	expect_error("children[1] is no WitsTask")
	tree.root.set(&"children", [WitsTask.new(), 3])
	assert_eq([tree.blackboard, tree.root.children], [{"health": 5.0}, leaves])
	var eyes: PerceptionSensor = Yard.named(PerceptionSensor.new(), "Eyes", self)
	eyes.occlusion_mask = -1
	assert_eq(eyes.occlusion_mask, 0xFFFFFFFF)


func test_a_handler_may_free_the_body_when_a_key_is_set_as_a_property():
	var brain := spawn(tree_of({kind = "wait"}, {health = 1}))
	var body := brain.get_parent()
	brain.value_changed.connect(func(_key, _value): body.free())
	expect_error("while a signal is being emitted")
	brain.set(&"blackboard/health", 0)
	assert_false(is_instance_valid(body))
