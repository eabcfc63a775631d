extends "res://scenes/motion/motion_case.gd"
## Scripts that use Wits from process thread groups and from threads of their own.

const CROWD := 24
const WAITING := {kind = "wait", name = "idle", seconds = 1000}


## Runs `work` in each physics frame, in a thread group of its own.
class Enemy:
	extends Node3D
	signal poked(strength: float)
	var brain: AIBrain
	var work := func(_enemy): pass
	var ticks := 0
	var ran_off_main := false
	var notes := []
	var hit_points := 100.0

	func _init() -> void:
		process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD

	func _physics_process(_delta: float) -> void:
		ran_off_main = OS.get_thread_caller_id() != OS.get_main_thread_id()
		work.call(self)
		ticks += 1


func enemy(work: Callable, root := WAITING, blackboard := {}, at := Vector3.ZERO) -> Enemy:
	var body := Enemy.new()
	body.work = work
	body.brain = walker(at, AIBrain.MOVEMENT_AUTO, body)
	run_task(body.brain, root, blackboard)
	return body


func crowd(work: Callable, root := WAITING, blackboard := {}) -> Array:
	return range(CROWD).map(func(index): return enemy(work, root, blackboard, Vector3(index - CROWD / 2.0, 0, 0)))


## Makes `work` run in an enemy's first frame only.
func once(work: Callable) -> Callable:
	return func(it):
		if it.ticks == 0:
			work.call(it)


func halt(enemies: Array) -> void:
	for it in enemies:
		assert_true(it.ran_off_main, "the engine ran the group on another thread")
		it.set_physics_process(false)
	await frames(2)


func test_each_group_reads_back_what_it_sets_and_the_brain_gets_it():
	var count := func(it):
		for repeat in 3:
			it.brain.set_value(&"count", it.brain.get_value(&"count") + 1)
	var enemies := crowd(count, WAITING, {count = 0})
	var signals_on_main := []
	enemies[0].brain.value_changed.connect(
		func(_key, _value): signals_on_main.append(OS.get_thread_caller_id() == OS.get_main_thread_id())
	)
	await frames(60)
	await halt(enemies)
	for it in enemies:
		assert_eq(it.brain.get_value(&"count"), it.ticks * 3.0)
	assert_eq(signals_on_main.count(true), enemies[0].ticks * 3)


func test_an_array_is_taken_as_it_was_and_a_bound_property_is_written():
	var work := func(it):
		var items := [1.0]
		it.brain.set_value(&"items", items)
		items.append(2.0)
		it.brain.set_value(&"health", 40)
	var body := enemy(once(work), WAITING, {items = [], health = 100})
	body.brain.bindings = {health = "hit_points"}
	await frames(2)
	await halt([body])
	assert_eq([body.brain.get_value(&"items"), body.hit_points], [[1.0], 40.0])


func test_events_change_states_that_the_groups_then_read():
	var calm := {kind = "state", name = "calm", transitions = [{to = "angry", event = "insult"}]}
	var work := func(it):
		if it.brain.is_in_state(&"calm") and it.notes.is_empty():
			it.brain.send_event(&"insult")
		if it.brain.get_state() != &"" and it.brain.get_state() not in it.notes:
			it.notes.append(it.brain.get_state())
	var enemies := crowd(work, {kind = "machine", children = [calm, {kind = "state", name = "angry"}]})
	await seconds(0.5)
	await halt(enemies)
	for it in enemies:
		assert_eq(it.notes, [&"calm", &"angry"])


func test_random_numbers_are_those_of_the_main_thread_from_the_first_frame_on():
	var enemies := crowd(func(it): it.notes.append(it.brain.random_float()))
	for it in enemies:
		it.brain.seed = 7
	await frames(10)
	await halt(enemies)
	var twin := walker(Vector3.ZERO, AIBrain.MOVEMENT_AUTO, Node3D.new())
	twin.seed = 7
	var expected: Array = enemies[0].notes.map(func(_number): return twin.random_float())
	assert_true(expected.size() >= 9)
	for it in enemies:
		assert_eq(it.notes, expected)


func test_groups_order_their_bodies_about_and_follow_their_progress():
	slab()
	bake()
	await seconds(0.2)
	var work := func(it):
		if it.ticks == 0:
			it.brain.move_to(it.position + Vector3.BACK * 4)
		elif it.brain.is_travelling() and it.brain.get_desired_velocity().z > 1 and it.brain.is_grounded():
			it.notes = [it.brain.get_path_points().is_empty(), it.brain.get_trajectory().size()]
	var enemies := crowd(work)
	await journeys(enemies.map(func(it): return it.brain))
	await halt(enemies)
	for index in CROWD:
		assert_arrived(enemies[index].brain, Vector3(index - CROWD / 2.0, 0, 4))
		assert_eq(enemies[index].notes, [false, 10])


func test_a_later_order_from_the_main_thread_wins():
	slab()
	bake()
	await seconds(0.2)
	var work := func(it): it.brain.move_to(Vector3(9, 0, 0))
	var body := enemy(once(work))
	var boss := Enemy.new()
	boss.process_thread_group = Node.PROCESS_THREAD_GROUP_INHERIT
	boss.work = once(func(_it): body.brain.stop())
	add_child(boss)
	await frames(5)
	await halt([body])
	assert_false(body.brain.is_travelling())


func test_damage_gives_a_target_that_the_brain_and_its_sensor_tell_of():
	var player := Node3D.new()
	player.add_child(WitsTarget.new())
	player.position.z = 50
	add_child(player)
	var work := func(it):
		if it.ticks == 0:
			it.brain.report_damage(10, player)
		it.notes = [it.brain.get_target(), it.get_node("Eyes").get_known_targets()]
	var enemies := crowd(work)
	for it in enemies:
		var sensor := PerceptionSensor.new()
		sensor.name = "Eyes"
		it.add_child(sensor)
	await seconds(0.5)
	await halt(enemies)
	for it in enemies:
		assert_eq(it.notes, [player, [player]])


func test_a_group_can_tune_a_sensor_and_make_a_noise():
	var listener := PerceptionSensor.new()
	listener.hearing = 0
	var heard := []
	listener.heard.connect(func(at, _source): heard.append(at))
	var work := func(_it):
		listener.hearing = 1
		Wits.make_noise(Vector3(1, 0, 0), 20)
	var shouter := enemy(once(work))
	shouter.add_child(listener)
	await seconds(0.5)
	await halt([shouter])
	assert_eq(heard, [Vector3(1, 0, 0)])


func test_a_group_can_switch_its_brain_off():
	var work := func(it):
		if it.ticks == 20:
			it.brain.active = false
			it.notes.append(it.brain.active)
	var body := enemy(work)
	await frames(22)
	await halt([body])
	var thinks: int = Wits.get_stats().thinks
	await seconds(0.5)
	assert_eq([body.notes, Wits.get_stats().thinks], [[false], thinks])


func test_a_task_hears_a_signal_that_a_group_emits():
	var work := func(it):
		if it.ticks == 20:
			it.poked.emit(3.0)
	var steps := [{"kind": "wait_signal", "signal": "poked", "store": "strength"}, WAITING]
	var body := enemy(work, {kind = "sequence", children = steps}, {strength = 0})
	await frames(30)
	await halt([body])
	assert_eq([body.brain.get_state(), body.brain.get_value(&"strength")], [&"idle", 3.0])


func test_what_only_the_main_thread_can_do_gives_one_error_each():
	var work := func(it):
		it.brain.think(0.1)
		it.notes = [it.brain.save_state(), it.brain.load_state({}), Wits.save_state(), Wits.take_snapshot().size()]
		it.notes.append_array([it.brain.find_position(WitsQuery.new()), it.brain.take_token(), it.brain.bark("Hey")])
	var body := enemy(once(work))
	for method in ["think", "save_state", "load_state", "find_position", "take_token", "bark"]:
		expect_error("%s: %s() was called on another thread" % [body.brain.get_path(), method])
	for method in ["save_state", "take_snapshot"]:
		expect_error("the singleton: %s() was called on another thread" % method)
	await frames(2)
	await halt([body])
	assert_eq(body.notes, [{}, ERR_UNAVAILABLE, {}, 0, Vector3.INF, false, false])


func test_a_thread_that_runs_beside_the_frames_always_finds_the_one_world():
	var busy := {kind = "sequence", name = "busy", children = [{kind = "wait", seconds = 0.02}]}
	var brains := crowd(func(_it): pass, busy, {word = "same"}).map(func(it): return it.brain)
	await seconds(0.3)
	var stop := Semaphore.new()
	var read := func():
		var seen := {}
		while not stop.try_wait():
			for brain in brains:
				seen[[brain.get_state(), brain.get_value(&"word")]] = true
		return seen.keys()
	var thread := Thread.new()
	thread.start(read)
	await frames(600)
	stop.post()
	assert_eq(thread.wait_to_finish(), [[&"busy", "same"]])


func test_a_brain_that_has_left_the_scene_tree_can_be_freed_on_a_thread():
	var body := enemy(func(_it): pass)
	await seconds(0.2)
	remove_child(body)
	var thread := Thread.new()
	thread.start(func(): body.free())
	thread.wait_to_finish()
	await frames(2)
	assert_false(is_instance_valid(body))
