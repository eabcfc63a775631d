extends "res://runner/case.gd"
## A short run of what `walking/many_errands.gd` runs at length, in side views and on grids.

const Errands := preload("res://scenes/flat/errands.gd")
const TIMEOUT_SECONDS := 2000
const COUNT := 30


func run_levels(gait: String, seeds: Array) -> void:
	for level_seed in seeds:
		var errands := Errands.new()
		errands.gait = gait
		add_child(errands)
		await errands.run(level_seed, COUNT)
		assert_eq([errands.faults, errands.arrived], [[], COUNT])
		errands.free()


func test_platformers_with_and_without_moving_platforms():
	await run_levels("platform", [1, 2, 3])


func test_grids_of_each_shape():
	await run_levels("grid", [0, 1, 2, 3])
