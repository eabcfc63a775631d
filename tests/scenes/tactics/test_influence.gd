extends "res://scenes/tactics/tactics_case.gd"


func test_a_stamp_goes_through_a_narrow_door_but_not_through_the_wall():
	for side in [-1, 1]:
		wall(0, side * 12.8, 0.5, 24)
	await settle()
	soldier(Vector3(-9, 0, 9))
	var fire: WitsInfluenceLayer = put(WitsInfluenceLayer.new(), {name = "fire", half_life = 0})
	fire.stamp(Vector3(-2.5, 0, 10.5), 8.0)
	fire.stamp(Vector3(-2.5, 0, -0.5), 8.0, 2.0)
	assert_near(fire.get_value(Vector3(-6.5, 0, 10.5)), 0.5, 0.05)
	assert_eq(fire.get_value(Vector3(1.5, 0, 10.5)), 0.0)
	assert_near(fire.get_value(Vector3(1.5, 0, -0.5)), 1.0, 0.15)
	fire.clear()
	assert_eq(fire.get_value(Vector3(-2.5, 0, 10.5)), 0.0)


func test_a_layer_fades_in_game_time_and_not_while_the_game_is_paused():
	await settle()
	var brain := soldier(Vector3.ZERO)
	var at := Vector3(0.5, 0, 0.5)
	put(WitsInfluenceLayer.new(), {layer = &"noise", half_life = 1}).stamp(at)
	await seconds(1.0)
	get_tree().paused = true
	await frames(30)
	assert_near(brain.get_influence(&"noise", at), 0.5, 0.03)


func test_a_tree_stamps_a_layer_and_another_walks_out_of_the_sum():
	await settle()
	put(WitsInfluenceLayer.new(), {layer = &"danger", sum = {fire = 2, threat = 1}})
	run_once(soldier(Vector3(3, 0, 0)), {kind = "stamp_influence", layer = "fire", radius = 6})
	var tests := [{test = "influence", layer = "danger", max = 0}, {test = "distance", weight = -1}]
	var steps := [
		{kind = "check", condition = "influence('danger', self.body) > 0.5"},
		{kind = "find_position", generator = "grid", spacing = 1, tests = tests, store = "safe"},
		{kind = "move_to", to = "safe", speed = 4},
	]
	var brain := soldier(Vector3.ZERO, {kind = "sequence", children = steps}, {safe = vector(Vector3.ZERO)})
	await seconds(2.5)
	assert_between(where(brain).distance_to(Vector3(3, 0, 0)), 4.8, 7.5)


func test_threat_is_where_the_faction_believes_the_player_to_be():
	wall(0, 0, 30, 0.5)
	await settle()
	var brain := soldier(SOUTH)
	player.position.x = 20
	await seconds(0.6)
	assert_between(brain.get_influence(&"threat", NORTH), 0.8, 1.0)
	assert_eq(brain.get_influence(&"threat", player.position), 0.0)
	assert_between(brain.get_influence(&"allies", SOUTH), 0.8, 1.0)


func test_what_agents_stamped_goes_with_the_last_of_them():
	await settle()
	var first := soldier(SOUTH)
	assert_between(first.get_influence(&"searched", SOUTH), 0.7, 1.0)
	first.get_parent().free()
	assert_eq(soldier(-SOUTH).get_influence(&"searched", SOUTH), 0.0)


func test_bad_input_gets_one_error_and_stamps_nothing():
	var layer := WitsInfluenceLayer.new()
	expect_error("needs the layer in the scene tree")
	layer.stamp(Vector3.ZERO)
	add_child(layer)
	var mistakes := {
		"cannot take": [Vector3.INF],
		"radius cannot be": [Vector3.ZERO, -1.0],
		"strength cannot be": [Vector3.ZERO, 1.0, NAN]
	}
	for message in mistakes:
		expect_error(message)
		layer.callv("stamp", mistakes[message])
	expect_error("half_life cannot be")
	layer.half_life = -1
	expect_error("sum cannot weigh")
	layer.sum = {fire = []}
	assert_eq([layer.get_value(Vector3.ZERO), layer.half_life], [0.0, 10.0])


func test_a_misspelt_layer_is_one_error_wherever_it_is_read():
	await settle()
	var sum: WitsInfluenceLayer = put(WitsInfluenceLayer.new(), {layer = &"danger", sum = {alies = 1}})
	var brain := soldier(SOUTH, {kind = "check", condition = "influence('thraet', self.body) > 0"})
	var search := query({}, [{test = "influence", layer = &"dangr", weight = 1}])
	expect_error("no influence layer `thraet`, so it reads as 0. Did you mean `threat`?")
	expect_error("no influence layer `dangr`, so it reads as 0. Did you mean `danger`?")
	expect_error("no influence layer `alies`")
	expect_error("no influence layer `smoke`")
	for _again in 2:
		brain.find_position(search)
		assert_eq([sum.get_value(SOUTH), brain.get_influence(&"smoke", SOUTH)], [0.0, 0.0])
		await seconds(0.3)


func test_a_layer_that_a_tree_has_yet_to_stamp_or_whose_node_has_gone_is_no_error():
	await settle()
	var brain := soldier(SOUTH, {kind = "sequence", children = [WAIT, {kind = "stamp_influence", layer = "fire"}]})
	put(WitsInfluenceLayer.new(), {layer = &"smoke"}).free()
	assert_eq([brain.get_influence(&"fire", SOUTH), brain.get_influence(&"smoke", SOUTH)], [0.0, 0.0])
