extends "res://scenes/save/patch_case.gd"
## A streamed level saves its agents as they leave the scene tree.

const MINER := {kind = "script", path = "res://scenes/save/miner.gd"}

var saves := []


class Leaver:
	extends Node3D
	var on_exit: Callable

	func _exit_tree():
		if on_exit:
			on_exit.call()


## A level of two agents, who each count in `b`, and then work for six seconds beside a custom task.
func add_level() -> Array:
	var level := Leaver.new()
	level.name = "Level"
	var job := T.task("parallel", [T.wait(6, "job"), MINER], {succeed = "any"})
	var tree := T.tree(T.sequence([T.count("b"), job, END]), COUNTS)
	var brains := []
	for id in ["first", "second"]:
		var body := Leaver.new()
		var brain := AIBrain.new()
		brain.id = id
		brain.behavior = tree
		body.add_child(brain)
		level.add_child(body)
		brains.append(brain)
	add_child(level)
	return brains


func assert_go_on(brains: Array) -> void:
	for brain in brains:
		assert_eq([brain.get_state(), brain.get_meta(&"miner", "no data")], [&"job", "ore"], brain.id)
	await seconds(3.5)
	assert_true(brains.all(func(brain): return brain.get_state() == &"job"))
	await seconds(1.0)
	for brain in brains:
		assert_eq([brain.get_state(), counts(brain)], [&"end", [1.0, 1.0, 0.0]], brain.id)


## `hook` takes the first brain and a callable that saves it, and sees to it that this is called.
func leave_and_return(saves_all: bool, hook: Callable) -> void:
	var brains := add_level()
	await seconds(2.0)
	var saver: Object = Wits if saves_all else brains[0]
	hook.call(brains[0], func(): saves.append(saver.save_state()))
	$Level.queue_free()
	await seconds(1.0)
	brains = add_level()
	if assert_eq(saves.size(), 1):
		assert_eq((Wits if saves_all else brains[0]).load_state(saves[0]), OK)
		await assert_go_on(brains if saves_all else brains.slice(0, 1))


func test_a_brain_saved_from_its_own_tree_exiting_goes_on():
	await leave_and_return(false, func(brain, save): brain.tree_exiting.connect(save))


func test_a_brain_saved_from_its_bodys_tree_exiting_goes_on():
	await leave_and_return(false, func(brain, save): brain.get_parent().tree_exiting.connect(save))


func test_a_brain_saved_from_its_bodys_exit_tree_goes_on():
	await leave_and_return(false, func(brain, save): brain.get_parent().on_exit = save)


func test_a_brain_saved_from_its_levels_exit_tree_goes_on():
	await leave_and_return(false, func(_brain, save): $Level.on_exit = save)


func test_a_game_saved_from_its_levels_tree_exiting_goes_on():
	await leave_and_return(true, func(_brain, save): $Level.tree_exiting.connect(save))


func test_a_game_saved_from_its_levels_exit_tree_goes_on():
	await leave_and_return(true, func(_brain, save): $Level.on_exit = save)


func test_a_game_saved_from_a_bodys_tree_exiting_holds_the_agents_that_left_before_it():
	await leave_and_return(true, func(brain, save): brain.get_parent().tree_exiting.connect(save))


func test_an_agent_that_left_in_an_earlier_frame_is_not_saved():
	var brains := add_level()
	await seconds(2.0)
	var pooled: Node = brains[1].get_parent()
	$Level.remove_child(pooled)
	await frames(2)
	var save := Wits.save_state()
	pooled.free()
	assert_eq(Wits.load_state(save), OK, "it warns of no missing agent")
