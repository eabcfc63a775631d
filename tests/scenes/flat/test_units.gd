extends "res://scenes/flat/flat_case.gd"

const SPOT := {spot = {vector = [1, 0, 2]}, far = 0.0}


func before_each():
	build()


func test_a_vector_key_is_pixels_to_the_game_and_metres_to_the_tree():
	var brain := AIBrain.new()
	brain.behavior = tree_of({kind = "set", key = "far", expression = "spot.z"}, SPOT)
	brain.set_value(&"spot", Vector2(0, 96))
	var body := Node2D.new()
	body.add_child(brain)
	add_child(body)
	var changes := []
	brain.value_changed.connect(func(_key, value): changes.append(value))
	brain.think(0.0)
	assert_eq([brain.get_value(&"spot"), brain.get_value(&"far")], [Vector2(0, 96), 3.0])
	brain.set_value(&"spot", Vector2(64, 8))
	assert_eq(changes[-1], Vector2(64, 8))
	assert_eq(brain.property_get_revert(&"blackboard/spot"), Vector2(32, 64))
	var fields := brain.get_property_list().filter(func(field): return field.name == "blackboard/spot")
	assert_eq(fields[0].type, TYPE_VECTOR2)


func test_events_calls_properties_and_bindings_are_in_pixels():
	var steps := [
		{kind = "wait_event", event = "go"},
		{kind = "set", key = "spot", expression = "event.data"},
		{kind = "call", method = "set_meta", args = "['told', spot]"},
		{kind = "get_property", property = "position", store = "home"},
		{kind = "move_to", to = "spot"},
		{kind = "wait", name = "there", seconds = 100},
	]
	var keys := {spot = {vector = [0, 0, 0]}, home = {vector = [0, 0, 0]}}
	var brain := level.add_agent(tree_of({kind = "sequence", children = steps}, keys), Vector3.LEFT, [], Sprite2D.new())
	brain.bindings = {"spot": "offset"}
	await frames(2)
	brain.send_event(&"go", Vector2(100, 50))
	assert_true(await until(func(): return brain.get_state() == &"there"))
	var body: Sprite2D = brain.get_parent()
	assert_near(body.position, Vector2(100, 50), METRE / 2)
	assert_eq([body.get_meta(&"told"), body.offset], [Vector2(100, 50), Vector2(100, 50)])
	assert_eq(brain.get_value(&"home"), Vector2(-METRE, 0))


func test_it_walks_to_a_2d_node_and_gives_its_path_in_pixels():
	var flag := Marker2D.new()
	flag.position = Vector2(200, 0)
	add_child(flag)
	var brain := level.add_agent(tree_of({kind = "move_to", to = "flag"}, {flag = null}))
	brain.set_value(&"flag", flag)
	await seconds(1.0)
	assert_near(brain.get_path_points()[-1], flag.position, 0.01)
	assert_near(brain.get_trajectory()[9] - brain.get_parent().position, Vector2(2 * METRE, 0), 1.0)
	assert_near(brain.get_parent().velocity, Vector2(2 * METRE, 0), 0.1)
	assert_eq(brain.get_aim_point(), Vector2.INF)


func test_a_vector_of_the_other_dimension_is_one_clear_error():
	expect_error("move_to cannot take (1.0, 2.0, 3.0). Give it a finite Vector2.")
	var brain := walker(Vector3.ZERO)
	brain.move_to(Vector3(1, 2, 3))
	assert_false(brain.is_travelling())
