extends "res://runner/case.gd"
## A short run of what `many_errands.gd` runs at length.

const Errands := preload("res://scenes/walking/errands.gd")
const BOTH_PHYSICS_ENGINES := true
const TIMEOUT_SECONDS := 900
const COUNT := 40


func run_level(level_seed: int) -> void:
	var errands := Errands.new()
	add_child(errands)
	await errands.run(level_seed, COUNT)
	assert_eq(errands.faults, [])
	assert_eq(errands.arrived, COUNT)


func test_every_errand_in_a_building_ends_in_an_arrival():
	await run_level(4)


func test_every_errand_on_hills_ends_in_an_arrival():
	await run_level(1)


func test_every_errand_on_tiles_ends_in_an_arrival():
	await run_level(2)
