extends "res://scenes/tactics/tactics_case.gd"

const OUT := {out = {vector = [0, 0, 0]}, found = null, reach = 3}


class Judge:
	extends Node3D
	var asked := 0
	var meanwhile := func(): pass

	func eastness(point: Vector3, _node: Node) -> float:
		asked += 1
		meanwhile.call()
		return point.x

	func say(_point: Vector3, _node: Node) -> String:
		return "yes"


func positions(brain: AIBrain, asked: WitsQuery) -> Array:
	return brain.find_positions(asked, 1000).map(func(found): return found.position)


func test_a_stored_query_of_format_1_still_runs_and_saves_with_its_version():
	await settle()
	var stored: WitsQuery = load("res://samples/query_v1.tres")
	assert_near(soldier(Vector3.ZERO).find_position(stored), Vector3(4, 0, 0), 0.01)
	ResourceSaver.save(query({}, [{max = 3}]), "user://query.tres")
	assert_true("_format_version = 1" in FileAccess.get_file_as_string("user://query.tres"))
	var test: WitsQueryTest = load("user://query.tres").tests[0]
	assert_eq([test.min, test.max], [-INF, 3.0])
	DirAccess.remove_absolute("user://query.tres")


func test_points_lie_on_ground_that_the_agent_can_reach_and_height_finds_the_upper_floor():
	ramp(Vector3(0, 0, 0), Vector3(8, 2, 0), 4)
	box(Vector3(10, 1, 0), Vector3(4, 2, 4))
	box(Vector3(-6, 1, 0), Vector3(6, 2, 6))
	await settle()
	var brain := soldier(SOUTH)
	var points := positions(brain, query({generator = "grid", spacing = 1}))
	assert_true(points.size() > 300)
	assert_false(points.any(func(point): return absf(point.x + 6) < 3 and absf(point.z) < 3))
	var highest := query({generator = "grid", spacing = 1}, [{test = "height", weight = 1}])
	assert_near(brain.find_position(highest).y, 2.0, 0.3)


func test_sight_angle_and_path_length_agree_with_the_engine():
	await generate(3)
	var brain := soldier(Vector3.ZERO)
	var grid := {generator = "grid", radius = 12, spacing = 3}
	for found in brain.find_positions(query(grid, [{test = "path_length", weight = 1}]), 1000):
		var path := NavigationServer3D.map_get_path(region.get_navigation_map(), Vector3.ZERO, found.position, true)
		var length := 0.0
		for index in path.size() - 1:
			length += path[index].distance_to(path[index + 1])
		assert_between(found.score, found.position.length() - 0.01, length * 1.15 + 0.1)
	var hidden := positions(brain, query(grid, [{test = "hidden", min = 1}]))
	var seeing := positions(brain, query(grid, [{test = "sight", min = 1}]))
	assert_true(hidden.size() > 5 and not hidden.any(func(point): return player_sees(point + EYES)))
	assert_true(seeing.size() > 5 and seeing.all(func(point): return player_sees(point + EYES)))
	var behind := query({radius = 2, spacing = 0.5}, [{test = "angle", to = "self.body", weight = 1}])
	assert_near(brain.find_position(behind), Vector3(0, 0, 2), 0.3)


func test_a_task_finds_the_group_node_that_is_furthest_from_its_allies():
	await settle()
	var kits := [-6, 6, 20].map(func(x): return put(Node3D.new(), {position = Vector3(x, 0.3, 0)}))
	kits.map(func(kit): kit.add_to_group("medkits"))
	soldier(Vector3(-5, 0, 2))
	await seconds(0.3)
	var brain := soldier(Vector3.ZERO)
	var tests := [{test = "ally_distance", weight = 1}]
	run_once(
		brain,
		{
			kind = "find_position",
			generator = "group",
			group = "medkits",
			tests = tests,
			store = "out",
			store_node = "found"
		},
		OUT
	)
	await seconds(0.3)
	assert_eq(
		[brain.get_state(), brain.get_value("found"), brain.get_value("out")], [&"succeeded", kits[1], kits[1].position]
	)


func test_a_task_with_a_child_keeps_others_off_its_point():
	await settle()
	var task := {
		kind = "find_position", generator = "grid", around = "Vector3(0, 0, 0)", store = "out", children = [WAIT]
	}
	task.tests = [{test = "distance", to = "Vector3(0, 0, 0)", weight = -1}]
	var brains := [soldier(SOUTH, task, OUT), soldier(-SOUTH, task, OUT)]
	await seconds(0.5)
	assert_near(brains[0].get_value("out").distance_to(brains[1].get_value("out")), 2.0, 0.01)


func test_a_query_from_a_script_reads_keys_and_follows_edits():
	await settle()
	var brain := soldier(Vector3.ZERO, WAIT, OUT)
	var asked := query(
		{generator = "grid", spacing = 1},
		[{test = "expression", expression = "distance(self.candidate, Vector3(reach, 0, 0))", weight = -1}]
	)
	var test := asked.tests[0]
	assert_near(brain.find_position(asked), Vector3(3, 0, 0), 0.01)
	brain.set_value("reach", 5)
	assert_near(brain.find_position(asked), Vector3(5, 0, 0), 0.01)
	test.weight = 1
	assert_near(brain.find_position(asked), Vector3(-15, 0, 0), 0.01)
	test.max = -1
	assert_eq(brain.find_position(asked), Vector3.INF)


func test_a_callback_is_asked_only_about_points_that_passed_the_other_tests():
	await settle()
	var judge := Judge.new()
	var brain := soldier(Vector3.ZERO, WAIT, {}, judge)
	brain.record_reasons = true
	var tests := [{test = "callback", method = "eastness", weight = 2}, {test = "distance", max = 2.1}]
	assert_near(brain.find_position(query({generator = "grid"}, tests)), Vector3(2, 0, 0), 0.01)
	assert_eq(judge.asked, 5)
	var last := brain.get_last_query()
	assert_eq(last.tests, PackedStringArray(["distance", "callback"]))
	assert_eq(last.points[last.best].scores, PackedFloat32Array([0, 4]))
	assert_eq(last.points.filter(func(point): return point.verdict != "dropped").size(), 5)


func test_a_callback_may_run_a_query_and_remove_its_own_brain():
	await settle()
	var asked := query({}, [{test = "callback", method = "eastness", weight = 1}])
	for as_task in [true, false]:
		var judge := Judge.new()
		var brain := soldier(Vector3.ZERO, {kind = "find_position", store = "out", condition = "reach > 3"}, OUT, judge)
		var inner := []
		judge.meanwhile = func():
			if judge.asked == 1:
				inner.append(brain.find_position(query({radius = 1})))
			elif judge.asked == 2:
				if as_task:
					brain.free()
				else:
					judge.remove_child(brain)
		if as_task:
			brain.behavior.root.params = {store = "out", query = asked}
			brain.restart()
			brain.set_value("reach", 4)
		else:
			brain.find_position(asked)
			brain.free()
		await seconds(0.3)
		assert_false(is_instance_valid(brain))
		assert_near(inner[0].length(), 1.0, 0.01)


func test_each_mistake_gets_one_error():
	await settle()
	var brain := soldier(Vector3.ZERO, WAIT, {}, Judge.new())
	var hollow := query({})
	hollow.tests.append(null)
	var mistakes := {
		"`radius` cannot be NaN": query({radius = NAN}),
		"`generator` cannot be `rings`": query({generator = "rings"}),
		"tests[0] is empty": hollow,
		"a newer Wits": query({_format_version = 2}),
		"no key `foe`": query({}, [{to = "foe", weight = 1}]),
		"no method `missing`": query({}, [{test = "callback", method = "missing", weight = 1}]),
		"not a number": query({}, [{test = "callback", method = "say", weight = 1}]),
	}
	for message in mistakes:
		expect_error(message)
		for _again in 2:
			assert_eq(brain.find_position(mistakes[message]), Vector3.INF, message)
	expect_error("cannot take null")
	brain.find_position(null)
	expect_error("count cannot be 0")
	assert_eq(brain.find_positions(query({}), 0), [])
	expect_error("radius cannot be -1")
	assert_eq(brain.get_cover_points(-1), [])


func test_a_2d_agent_reads_its_own_world_in_pixels():
	var body: Node2D = put(Node2D.new())
	var brain := AIBrain.new()
	body.add_child(brain)
	var layer := WitsInfluenceLayer.new()
	layer.layer = &"noise"
	body.add_child(layer)
	layer.stamp(Vector2(64, 0), 4.0)
	assert_near(brain.get_influence(&"noise", Vector2.ZERO), 0.5, 0.01)
	assert_true(brain.find_position(query({})) is Vector2)


func test_a_query_before_the_map_is_built_warns_once_and_a_later_one_works():
	bake()
	var brain := soldier(SOUTH)
	expect_warning("find_position has no navigation mesh to go by")
	assert_eq([brain.find_position(query({generator = "cover"})), brain.get_cover_points()], [Vector3.INF, []])
	await frames(4)
	assert_true(brain.find_position(query({})).is_finite())
