extends "res://scenes/sense/sense_case.gd"

var sensor: PerceptionSensor
var target: Node3D
var lost: Array


func before_each():
	sensor = add_sensor()
	target = add_target(ahead(5))
	lost = log_of(sensor.lost)
	await seconds(NOTICE)


func test_a_target_that_is_freed_while_seen_is_lost_once():
	target.free()
	assert_eq([sensor.get_known_targets(), target_of(sensor)], [[], null])
	await seconds(1)
	assert_eq(lost, [[null]])


func test_a_dead_or_pooled_target_is_dropped_at_once_and_found_again_later():
	var switches := [
		func(on): target.get_node("Target").enabled = on,
		func(on): target.process_mode = PROCESS_MODE_INHERIT if on else PROCESS_MODE_DISABLED,
		func(on): call(&"add_child" if on else &"remove_child", target),
	]
	for switch in switches:
		switch.call(false)
		assert_eq([target_of(sensor), sensor.get_awareness(target)], [null, 0.0])
		await seconds(NOTICE)
		assert_false(sensor.can_see(target))
		switch.call(true)
		await seconds(NOTICE)
		assert_true(sensor.can_see(target))
	assert_eq(lost, [[target], [target], [target]])


func test_a_paused_sensor_stands_still():
	target.position = ahead(-5)
	await seconds(NOTICE)
	for pause in [[get_tree(), &"paused", true, false], [sensor, &"process_mode", PROCESS_MODE_DISABLED, 0]]:
		var before := [sensor.get_record(target), sensor.get_awareness(target), Wits.get_stats().looks]
		pause[0].set(pause[1], pause[2])
		await seconds(5)
		assert_eq([sensor.get_record(target), sensor.get_awareness(target), Wits.get_stats().looks], before)
		pause[0].set(pause[1], pause[3])
		await seconds(0.5)
		assert_near(sensor.get_record(target).age, before[0].age + 0.5, 0.02)


func test_a_disabled_sensor_loses_sight_and_keeps_its_memory():
	sensor.enabled = false
	await seconds(TURN)
	assert_eq([lost, target_of(sensor)], [[[target]], target])


func test_a_sensor_that_is_moved_elsewhere_goes_on_working():
	var seen := log_of(sensor.seen)
	sensor.reparent(add_body(Vector3.RIGHT * 2), false)
	await seconds(NOTICE)
	assert_eq([lost, seen], [[[target]], [[target]]])


func test_a_handler_may_free_everything_and_call_back():
	var second := add_target(ahead(5, 30))
	var handled := []
	sensor.seen.connect(
		func(seen):
			sensor.forget(target)
			sensor.sight_range = 3
			handled.append(sensor.get_known_targets().size())
			seen.free()
			sensor.get_parent().queue_free()
	)
	await seconds(1)
	assert_eq([handled, is_instance_valid(second), is_instance_valid(sensor)], [[1], false, false])


func test_worlds_do_not_meet():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	target.reparent(viewport)
	var other := add_sensor()
	other.get_parent().reparent(viewport)
	await seconds(NOTICE)
	assert_eq([sensor.can_see(target), other.can_see(target)], [false, true])


func test_a_bad_value_is_one_error_and_changes_nothing():
	var emitter := add_part(target, NoiseEmitter.new())
	var zone := add_part(self, WitsSightZone.new())
	var cases := [
		[sensor, "sight_range", NAN],
		[sensor, "field_of_view", 400],
		[sensor, "reaction_time", -1],
		[sensor, "hearing", INF],
		[target.get_node("Target"), "visibility", 2],
		[emitter, "radius", -INF],
		[zone, "size", -Vector3.ONE],
		[zone, "shape", 2],
		[Wits, "light", NAN],
	]
	for case in cases:
		var before = case[0].get(case[1])
		expect_error("%s cannot be" % case[1])
		case[0].set(case[1], case[2])
		assert_eq(case[0].get(case[1]), before)
	expect_error("is no position")
	Wits.make_noise(Vector3.INF, 8)
	expect_error("cannot reveal null")
	sensor.reveal(null)
	expect_error("needs a finite position")
	sensor.perceive(target, Vector3.ZERO, &"smell", NAN)
	expect_error("is no relation")
	Wits.set_relation(&"a", &"b", 3)
	await seconds(TURN)
	assert_eq([sensor.can_see(target), sensor.can_see(null)], [true, false])


func test_parts_on_the_floor_and_blind_settings_get_warnings():
	assert_eq(sensor.get_warnings().size(), 0)
	for part in [sensor, target.get_node("Target")]:
		part.position.y = 0
		assert_true("on the floor" in part.get_warnings()[0])
	sensor.get_parent().get_child(0).position.y = 0
	assert_eq(sensor.get_warnings().size(), 0, "the origin is now in the middle of the body")
	sensor.occlusion_mask = 0
	sensor.peripheral_field_of_view = 60
	assert_eq(sensor.get_warnings().size(), 2)


func test_an_agent_that_its_own_side_would_attack_gets_a_warning():
	var mark := add_part(sensor.get_parent(), WitsTarget.new())
	assert_true("Give both the same Faction" in mark.get_warnings()[0])
	mark.faction = &"enemy"
	assert_eq(mark.get_warnings().size(), 0)


func test_a_scene_of_parts_can_be_built_on_a_thread():
	var scene := PackedScene.new()
	sensor.sight_range = 6
	scene.pack(sensor)
	var thread := Thread.new()
	thread.start(scene.instantiate)
	var copy: PerceptionSensor = thread.wait_to_finish()
	sensor.add_sibling(copy)
	await seconds(NOTICE)
	assert_eq([copy.sight_range, copy.can_see(target)], [6.0, true])
