extends "res://scenes/save/save_case.gd"

const DETERMINISTIC := true
const NEEDS_EDITOR := ["test_two_processes_give_the_same_hash_for_every_preset_under_different_loads"]


func test_two_processes_give_the_same_hash_for_every_preset_under_different_loads():
	# The budget is too small for the yard, so that turns are late.
	var job := {seed = 7, frames = 3000, rounds = 1, budget = 12, hindered = false}
	var quiet: Dictionary = elsewhere("play", job)
	var busy: Dictionary = elsewhere("play", job.merged({hindered = true, strays = 1000}, true))
	assert_eq(busy.hash, quiet.hash)
	assert_true(quiet.counts.attacked > 15 and quiet.counts.arrived > 15, str(quiet.counts))


func test_another_seed_gives_another_run_and_the_same_seed_the_same():
	var runs := []
	for world_seed in [1, 2, 1]:
		Wits.seed = world_seed
		runs.append(await _lines(false))
	assert_ne(runs[1], runs[0])
	assert_same_lines(runs[2], runs[0], "played again")


func test_an_agent_far_away_changes_nothing_for_the_others():
	Wits.budget_usec = 0
	var alone := await _lines(false)
	assert_same_lines(await _lines(true), alone, "with a far agent")


func test_a_seed_that_comes_from_an_automatic_name_gets_one_warning():
	Wits.seed = 8081
	expect_warning("its seed comes from an automatic node name")
	var brains := [spawn(tree_of({kind = "wait"})), spawn(tree_of({kind = "wait"}))]
	assert_ne(brains[0].random_float(), brains[1].random_float())


func _lines(with_far_agent: bool) -> PackedStringArray:
	var far: AIBrain
	if with_far_agent:
		far = spawn(tree_of({kind = "wait", seconds = "random(0, 0.2)"}))
		far.get_parent().position.x = 5000
		far.get_parent().add_child(PerceptionSensor.new())
	var yard := new_yard(1)
	await frames(400)
	var lines := yard.lines
	lines.append(str(yard.brains.map(func(brain): return brain.random_float())))
	yard.free()
	await frames(2)
	return lines
