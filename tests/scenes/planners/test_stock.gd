extends "res://scenes/save/save_case.gd"
## Workers who saw logs from a shared pile.

const SAW := {
	kind = "action",
	name = "saw",
	condition = "logs >= 2",
	effects = {logs = "logs - 2", planks = "planks + 1"},
	children = [{kind = "wait", seconds = 10}]
}
const PLANNER := {kind = "goap", goals = [{wants = "planks >= 1"}], children = [SAW]}

var sawyer := tree_of(
	{kind = "selector", children = [PLANNER, {kind = "wait", name = "idle", seconds = 0.1}]},
	{logs = 0, planks = 0},
	{shared_keys = ["logs"], key_details = {logs = {type = "int"}}}
)


func hire(id: String, parent: Node = self, group := &"mill") -> AIBrain:
	var brain := make(sawyer)
	brain.id = id
	brain.group = group
	parent.add_child(brain.get_parent())
	return brain


func crew(logs: int) -> Array:
	var brains := range(5).map(func(index): return hire("worker%d" % index))
	brains[0].set_value(&"logs", logs)
	return brains


## The ids of those who saw, once all have had time to plan again.
func sawing(brains: Array) -> Array:
	await seconds(1.5)
	var is_sawing := func(it): return is_instance_valid(it) and it.is_inside_tree() and it.is_in_state(&"saw")
	return brains.filter(is_sawing).map(func(brain): return brain.id)


func test_five_workers_do_not_saw_the_same_two_logs():
	var brains := crew(2)
	assert_eq((await sawing(brains)).size(), 1)
	assert_eq(brains[4].get_value(&"logs"), 2)
	await seconds(10.0)
	assert_eq(brains[4].get_value(&"logs"), 0)
	assert_eq(brains.reduce(func(sum, brain): return sum + brain.get_value(&"planks"), 0.0), 1.0)


func test_another_takes_over_from_one_who_is_freed_or_leaves_the_scene():
	var brains := crew(2)
	var gone := []
	for stop in [func(body): body.free(), func(body): remove_child(body)]:
		var ids := await sawing(brains)
		assert_eq(ids.size(), 1)
		var worker: AIBrain = brains.pop_at(brains.find_custom(func(brain): return brain.id == ids[0]))
		gone.append(worker.get_parent())
		stop.call(gone[-1])
	assert_eq((await sawing(brains)).size(), 1)
	gone[-1].free()


func test_a_load_brings_back_the_reservations_of_its_time():
	var brains := crew(5)
	var before = through_json(Wits.save_state())
	var busy := await sawing(brains)
	var during = through_json(Wits.save_state())
	assert_eq(Wits.load_state(before), OK)
	assert_eq((await sawing(brains)).size(), 2)
	brains.map(func(brain): brain.get_parent().free())
	brains = crew(0)
	assert_eq(Wits.load_state(during), OK)
	assert_eq(await sawing(brains), busy)
	assert_eq(busy.size(), 2)


func test_the_pile_outlives_its_workers_and_is_saved_without_them():
	crew(7).map(func(brain): brain.get_parent().free())
	var state = through_json(Wits.save_state())
	Wits.clear_shared_keys(&"mill")
	assert_eq(Wits.load_state(state), OK)
	var newcomer := hire("newcomer")
	assert_eq(newcomer.get_value(&"logs"), 7)
	var heard := []
	newcomer.value_changed.connect(func(key, value): heard.append([key, value]))
	Wits.clear_shared_keys(&"mill")
	assert_eq([newcomer.get_value(&"logs"), heard.back()], [0, [&"logs", 0]])


func test_a_scene_that_is_played_again_starts_with_no_pile():
	for attempt in 2:
		var level := Node.new()
		get_tree().root.add_child(level)
		var worker := hire("worker", level)
		assert_eq(worker.get_value(&"logs"), 0)
		worker.set_value(&"logs", 7)
		level.free()


func test_a_squads_pile_lasts_as_long_as_the_squad():
	for attempt in 2:
		var squad := WitsSquad.new()
		squad.name = "Crew"
		add_child(squad)
		var worker := hire("worker", squad, &"")
		assert_eq(worker.get_value(&"logs"), 0)
		worker.set_value(&"logs", 7)
		worker.get_parent().free()
		assert_eq(hire("newcomer", squad, &"").get_value(&"logs"), 7)
		squad.free()
