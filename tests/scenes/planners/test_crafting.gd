extends "res://scenes/save/save_case.gd"
## A crowd of GOAP crafters, and searches that are under way when the game is saved.

const Workshop := preload("res://bench/planners/workshop.gd")

const DETERMINISTIC := true


func crafters(count: int, kinds: int) -> Array:
	var behavior := Workshop.behavior(1)
	var brains := range(count).map(func(_index): return spawn(behavior))
	for index in count:
		brains[index].id = "crafter%d" % index
		Workshop.equip(brains[index], index % kinds)
	return brains


## Everyone's state in each frame, while their keys keep changing.
func play(brains: Array) -> Array:
	var lines := []
	for frame in 60:
		Workshop.equip(brains[frame % brains.size()], 0)
		await frames(1)
		lines.append(" | ".join(brains.map(func(brain): return brain.get_state())))
	return lines


func test_two_hundred_crafters_set_to_work_and_make_the_product():
	var brains := crafters(200, 1)
	assert_true(await until(func(): return brains.all(Workshop.is_at_work), 0.25))
	assert_true(await until(func(): return brains.all(func(it): return it.get_value(Workshop.PRODUCT) == 1), 20.0))


func test_searches_go_on_exactly_after_a_snapshot_and_after_a_save():
	var brains := crafters(60, 30)
	await frames(3)
	assert_false(brains.all(Workshop.is_at_work), "some are still searching")
	var snapshot := Wits.take_snapshot()
	var state = through_json(Wits.save_state())
	var expected := await play(brains)
	assert_eq(Wits.restore_snapshot(snapshot), OK)
	assert_same_lines(await play(brains), expected, "snapshot")
	assert_eq(Wits.load_state(state), OK)
	assert_same_lines(await play(brains), expected, "save")
