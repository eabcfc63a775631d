extends "res://scenes/planners/planners_case.gd"

const PLACES := {
	axe_rack = Vector3(4, 0, 0), tree = Vector3(0, 0, 5), brushwood = Vector3(-4, 0, 0), stockpile = Vector3(0, 0, -4)
}


func test_it_fetches_the_axe_rests_when_spent_and_puts_the_axe_back_when_there_is_enough():
	spawn("worker", PLACES.merged({wood_wanted = 2, energy = 30}))
	await reaches(&"idle", 60)
	var one_load := ["chop", "chopping", "deliver"]
	assert_eq(states, ["fetch_axe"] + one_load + ["rest"] + one_load + ["return_axe", "idle"])
	assert_eq(reasons()[0], "supply: fetch_axe → chop → deliver (cost 4)")
	assert_eq(["wood", "energy", "has_axe", "axe_in_rack"].map(brain.get_value), [2.0, 75.0, false, true])
	assert_at(PLACES.axe_rack)


func test_it_gathers_brushwood_when_its_axe_is_taken_and_chops_again_once_that_is_back():
	spawn("worker", PLACES)
	await reaches(&"chopping")
	brain.set_value(&"has_axe", false)
	await reaches(&"gather", 0.2)
	assert_eq(reasons().back(), "supply: gather → deliver (cost 9)")
	await reaches(&"gathering")
	assert_at(PLACES.brushwood)
	brain.set_value(&"axe_in_rack", true)
	await reaches(&"fetch_axe")
	assert_eq(brain.get_value(&"wood"), 1.0)
	await reaches(&"chopping")


func test_it_turns_back_when_the_axe_leaves_the_rack_while_it_is_on_the_way():
	spawn("worker", PLACES)
	await seconds(0.5)
	brain.set_value(&"axe_in_rack", false)
	await seconds(0.2)
	assert_eq(states, ["fetch_axe", "gather"])


func test_it_gathers_when_the_tree_is_out_of_reach():
	spawn("worker", PLACES.merged({tree = Vector3(0, 0, 30), has_axe = true}, true))
	await reaches(&"deliver", 60)
	assert_eq(states, ["chop", "gather", "gathering", "deliver"])


func test_with_no_places_it_idles():
	spawn("worker", {})
	await seconds(3)
	assert_eq(states, ["idle"])
	assert_eq(reasons(), ["supply: no plan"])
