extends "res://scenes/brain/brain_case.gd"

const SAVED := "user://life_cycle.tscn"


func test_a_brain_thinks_at_its_rate_with_no_set_up():
	var brain := spawn(tree_of(probe("a")))
	await seconds(2.0)
	assert_between(brain.get_parent().get_meta("a").total, 16, 18)
	assert_eq(brain.get_state(), &"a")
	brain.think_rate = 0.0
	await frames(2)
	var before = brain.get_parent().get_meta("a").total
	await frames(10)
	assert_eq(brain.get_parent().get_meta("a").total, before + 10)


func test_a_timer_wakes_a_slow_brain_on_its_frame():
	var brain := spawn(
		tree_of({"kind": "sequence", "children": [{"kind": "wait", "name": "w", "seconds": 0.6}, probe("a")]})
	)
	brain.think_rate = 0.5
	var moments := []
	brain.state_changed.connect(func(_from, _to): moments.append(Engine.get_physics_frames()))
	await seconds(1.0)
	assert_eq(moments[1] - moments[0], 36)


func test_a_cooldown_counts_game_time_through_slow_motion_and_a_pause():
	var root := {"kind": "cooldown", "seconds": 2, "children": [probe("a", {"exports": {"ticks": 0}})]}
	spawn(tree_of(root))
	Engine.time_scale = 0.5
	await until(func(): return news() != "")
	await frames(100)
	get_tree().paused = true
	await frames(300)
	get_tree().paused = false
	await frames(137)
	assert_eq(news(), "")
	await frames(5)
	assert_eq(news(), "+a -a")


func test_an_inactive_brain_stands_still_and_aborts_nothing():
	var brain := spawn(tree_of({"kind": "timeout", "seconds": 1, "children": [probe("a")]}))
	await seconds(0.5)
	brain.active = false
	await seconds(2.0)
	brain.active = true
	brain.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(2.0)
	brain.process_mode = Node.PROCESS_MODE_INHERIT
	await seconds(0.4)
	assert_eq(news(), "+a")
	await seconds(0.2)
	assert_eq(diary[0], "!a")


func test_a_task_that_swaps_the_tree_exits_once_and_the_new_tree_starts_next():
	var brain := spawn(tree_of({"kind": "parallel", "children": [probe("a"), probe("b")]}), false)
	var next := tree_of(probe("c"), {"ammo": 1})
	assert_eq(step(brain), "+a +b")
	brain.get_parent().on_tick.a = func(task):
		task.brain.behavior = next
		task.brain.set_value(&"ammo", 5)
	assert_eq(step(brain), "!a !b")
	assert_eq(step(brain), "+c")
	assert_eq(brain.get_value(&"ammo"), 5.0)


func test_a_task_may_free_its_own_agent():
	var brain := spawn(tree_of({"kind": "parallel", "children": [probe("a"), probe("b")]}))
	await frames(2)
	brain.get_parent().on_tick.a = func(task): task.body.free()
	await seconds(0.5)
	assert_false(is_instance_valid(brain))
	assert_eq(news(), "+a +b !a !b")


func test_a_task_may_spawn_and_step_other_agents():
	var brain := spawn(tree_of(probe("a")))
	brain.get_parent().on_tick.a = func(_task): spawn(tree_of(probe("b")), false).think(0.0)
	await frames(2)
	assert_eq(news(), "+a +b")


func test_a_task_cannot_think_for_its_own_brain():
	var brain := spawn(tree_of(probe("a")), false)
	brain.get_parent().on_tick.a = func(task): task.brain.think(0.1)
	expect_error("think() was called from its own task")
	assert_eq(step(brain), "+a")


func test_an_exit_may_restart_and_swap_again():
	var brain := spawn(tree_of(probe("a")), false)
	var last := tree_of(probe("c"))
	brain.think(0.1)
	brain.get_parent().on_exit.a = func(task):
		task.brain.restart()
		task.brain.behavior = last
	brain.behavior = tree_of(probe("b"))
	assert_eq(step(brain), "+a !a +c")


func test_leaving_the_tree_aborts_and_the_agent_works_again_elsewhere():
	var brain := spawn(tree_of(probe("a"), {"ammo": 1}))
	var body := brain.get_parent()
	brain.set_value(&"ammo", 7)
	await frames(2)
	remove_child(body)
	await seconds(0.5)
	assert_eq(news(), "+a !a")
	var elsewhere := Node3D.new()
	add_child(elsewhere)
	elsewhere.add_child(body)
	await frames(2)
	body.reparent(self)
	await frames(2)
	assert_eq(news(), "+a !a +a")
	assert_eq(brain.get_value(&"ammo"), 7.0)


func test_a_change_of_scene_exits_each_task_once_and_the_next_scene_works():
	for round in 2:
		var scene := make(tree_of({"kind": "parallel", "children": [probe("a"), probe("b")]})).get_parent()
		get_tree().change_scene_to_node(scene)
		await frames(4)
		assert_eq(news(), "+a +b" if round == 0 else "!a !b +a +b")
	get_tree().unload_current_scene()
	assert_eq(news(), "!a !b")


func test_a_brain_outside_the_scene_tree_can_be_stepped():
	var brain := make(tree_of(probe("a")))
	assert_eq(step(brain), "+a")
	brain.get_parent().free()
	assert_eq(news(), "!a")


func test_a_scene_with_a_tree_loads_and_is_made_on_another_thread():
	var body := Node.new()
	var brain := AIBrain.new()
	brain.behavior = tree_of({"kind": "wait", "name": "idle", "seconds": "patience"}, {"patience": 1})
	brain.set_value(&"patience", 9)
	body.add_child(brain)
	brain.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	ResourceSaver.save(scene, SAVED)
	body.free()
	ResourceLoader.load_threaded_request(SAVED, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	var thread := Thread.new()
	scene = ResourceLoader.load_threaded_get(SAVED)
	thread.start(scene.instantiate)
	body = thread.wait_to_finish()
	add_child(body)
	await frames(2)
	assert_eq(body.get_child(0).get_state(), &"idle")
	assert_eq(body.get_child(0).get_value(&"patience"), 9.0)


func test_an_event_from_a_state_handler_is_handled_in_the_next_think_in_order():
	var states := []
	for pair in [["a", "b"], ["b", "c"], ["c", "d"], ["d", "a"]]:
		states.append({"kind": "state", "name": pair[0], "transitions": [{"to": pair[1], "event": pair[1]}]})
	var brain := spawn(tree_of({"kind": "machine", "children": states}), false)
	brain.state_changed.connect(
		func(_from, to):
			diary.append(to)
			if to == &"a":
				brain.send_event(&"b")
				brain.send_event(&"c", 1)
	)
	assert_eq([step(brain), step(brain), step(brain), step(brain)], ["a", "b", "c", ""])


func test_a_flood_of_events_warns_once():
	var brain := spawn(tree_of(probe("a")), false)
	expect_warning("events wait already")
	for i in 1000:
		brain.send_event(&"ping")


func test_under_load_every_brain_still_thinks():
	Wits.budget_usec = 20
	var tree := tree_of(probe("a"))
	var brains := range(60).map(func(_i): return spawn(tree))
	await frames(2)
	assert_between(diary.size(), 1, 20)
	await seconds(1.0)
	assert_true(brains.all(func(brain): return brain.get_state() == &"a"))


func test_the_seed_and_the_id_decide_the_random_numbers():
	var draw = func(id, world_seed):
		var brain := spawn(null, false)
		brain.id = id
		Wits.seed = world_seed
		return [brain.random_float(), brain.random_int(1, 1000000)]
	assert_eq(draw.call(&"a", 1), draw.call(&"a", 1))
	assert_ne(draw.call(&"a", 1), draw.call(&"b", 1))
	assert_ne(draw.call(&"a", 1), draw.call(&"a", 2))


func test_senseless_settings_are_refused_and_change_nothing():
	var brain := spawn(tree_of(probe("a")), false)
	for text in ["think_rate cannot be NaN", "movement cannot be 9", "delta cannot be -1"]:
		expect_error(text)
	brain.think_rate = NAN
	brain.movement = 9
	assert_eq(step(brain, -1.0), "")
	assert_eq([brain.think_rate, brain.movement], [8.0, AIBrain.MOVEMENT_AUTO])


func test_a_brain_with_no_tree_says_how_to_give_it_one():
	assert_true(spawn(null).get_warnings()[0].contains("presets/guard.tres"))


func test_reasons_are_kept_only_while_asked_for():
	var states := [{"kind": "state", "name": "calm", "transitions": [{"to": "angry", "condition": "rage > 1"}]}]
	states.append({"kind": "state", "name": "angry", "transitions": [{"to": "calm", "condition": "rage < 0"}]})
	var brain := spawn(tree_of({"kind": "machine", "children": states}, {"rage": 2}), false)
	brain.think(0.1)
	assert_eq(brain.get_reasons(), [])
	brain.record_reasons = true
	brain.set_value(&"rage", -1)
	brain.think(0.1)
	assert_eq(brain.get_reasons()[0].text, "angry → calm: rage < 0")
