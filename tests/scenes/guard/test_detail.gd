extends "res://scenes/guard/yard.gd"

const TIMEOUT_SECONDS := 200
const ROUTE := [Vector3(-20, 0, 20), Vector3(-16, 0, 20)]

var brain: AIBrain


func before_each():
	super()
	brain = guard(ROUTE[0], ROUTE)
	brain.get_parent().get_node("PerceptionSensor").sight_range = 0.1
	brain.detail_distance = 10.0


## The level at a distance from the player, with the thinks and the turns of sensors in four seconds there.
func pace_at(distance: float) -> Array:
	player.position = Vector3(-18, 0, 20 - distance)
	await seconds(1.2)
	var before := Wits.get_stats()
	await seconds(4.0)
	var after := Wits.get_stats()
	return [brain.get_detail_level(), after.thinks - before.thinks, after.looks - before.looks]


func test_it_thinks_and_senses_less_the_farther_the_player_is_and_then_sleeps():
	for expected in [[5, 0, 32, 32], [15, 1, 16, 16], [30, 2, 8, 8], [60, 3, 0, 4], [5, 0, 32, 32]]:
		var pace := await pace_at(expected[0])
		assert_eq(pace[0], expected[1])
		# Each arrival at a waypoint brings a think of its own.
		assert_between(pace[1], expected[2], expected[2] + (4 if expected[2] else 0))
		assert_near(pace[2], expected[3], 1)


func test_it_is_off_by_default():
	var plain := guard()
	await pace_at(400)
	assert_eq([brain.get_detail_level(), plain.get_detail_level()], [3, 0])


func test_a_noise_damage_an_event_or_a_new_value_wakes_a_sleeper_for_a_while():
	var alarms := [
		func(): Wits.make_noise(brain.get_parent().position + Vector3.RIGHT * 3, 8.0),
		func(): brain.report_damage(1.0, null),
		func(): brain.send_event(&"alarm"),
		func(): brain.set_value(&"walk_speed", 1.0),
	]
	for alarm in alarms:
		assert_true(await until(func(): return brain.get_detail_level() == 3, 25.0))
		await seconds(1.0)
		var asleep_at: Vector3 = brain.get_parent().position
		await seconds(1.0)
		assert_eq(brain.get_parent().position, asleep_at)
		alarm.call()
		await seconds(1.1)
		assert_eq(brain.get_detail_level(), 2)
		await seconds(15.0)
		assert_eq(brain.get_detail_level(), 2)
	assert_true(names(states[brain]).begins_with("patrol investigate"))


func test_off_screen_costs_a_level_and_on_screen_never_sleeps():
	var camera := Camera3D.new()
	add_child(camera)
	var levels := []
	for view in [[5, 0.0], [5, PI], [15, 0.0], [15, PI], [100, 0.0], [100, PI]]:
		camera.position = Vector3(-18, 2, 20 + view[0])
		camera.rotation.y = view[1]
		await seconds(1.2)
		levels.append(brain.get_detail_level())
	assert_eq(levels, [0, 1, 1, 2, 2, 3])


func test_a_tree_takes_a_cheaper_branch_by_its_level():
	var branches := [
		{"kind": "wait", "name": "rich", "condition": "self.detail == 0"}, {"kind": "wait", "name": "cheap"}
	]
	var root := {"kind": "selector", "reactive": true, "children": branches}
	brain.behavior = BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "root": root}))
	await pace_at(5)
	await pace_at(25)
	assert_true(names(states[brain]).ends_with("rich cheap"))
