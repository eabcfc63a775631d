extends "res://runner/case.gd"
## A short run of what `walking/many_errands.gd` runs at length, for each other way to get about.

const Errands := preload("res://scenes/walking/errands.gd")
const TIMEOUT_SECONDS := 900
const COUNT := 30


func run_level(gait: String, level_seed: int) -> void:
	var errands := Errands.new()
	errands.gait = gait
	add_child(errands)
	await errands.run(level_seed, COUNT)
	assert_eq(errands.faults, [])
	assert_eq(errands.arrived, COUNT)


func test_jumpers_among_pillars():
	await run_level("jump", 2)


func test_flyers_in_a_building():
	await run_level("fly", 4)


func test_vehicles_on_hills():
	await run_level("drive", 9)


func test_rigid_bodies_in_a_building():
	await run_level("rigid", 3)


func test_heavy_bodies_on_tiles():
	await run_level("heavy", 2)
