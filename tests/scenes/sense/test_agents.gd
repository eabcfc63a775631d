extends "res://scenes/guard/yard.gd"
## The senses as brains use them.

const SEARCH := {
	kind = "machine",
	children =
	[
		{kind = "state", name = "idle", transitions = [{to = "search", event = "noise"}]},
		{
			kind = "state",
			name = "search",
			transitions = [{to = "found", done = "success"}, {to = "gave_up", done = "failure"}],
			children = [{kind = "search", seconds = 25, radius = 8}],
		},
		{kind = "state", name = "found"},
		{kind = "state", name = "gave_up"},
	],
}


func tree_of(root, blackboard := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


func eyes_of(brain: AIBrain) -> PerceptionSensor:
	return brain.get_parent().get_node("PerceptionSensor")


func searcher(at: Vector3) -> AIBrain:
	var brain := guard(at)
	brain.behavior = tree_of(SEARCH)
	return brain


## Two guards and a searcher see the player, who then vanishes into a sealed vault and follows `wander` there.
func trail_while_hidden(wander: Callable) -> Array:
	player.position = Vector3(0, 0, -9)
	var brains := [guard(Vector3(-2, 0, 0)), guard(Vector3(2, 0, 0)), searcher(Vector3.ZERO)]
	for i in brains.size():
		brains[i].seed = i + 1
	eyes_of(brains[0]).report_range = 20
	eyes_of(brains[2]).sight_range = 0
	await seconds(1)
	var trail := []
	for frame in 900:
		player.position = Vector3(8, 0, -12) + wander.call(frame / 60.0)
		await frames(1)
		for brain in brains:
			trail.append([brain.get_state(), brain.get_parent().transform, eyes_of(brain).get_record(player)])
	for brain in brains:
		brain.get_parent().free()
	return trail


func test_moving_a_hidden_silent_target_changes_no_agent_s_behaviour():
	Wits.deterministic = true
	for side in [-4, 4]:
		wall(Vector3(8 + side, 2, -12), Vector3(0.5, 4, 8.5))
		wall(Vector3(8, 2, -12 + side), Vector3(8.5, 4, 0.5))
	await frames(5)
	var still := await trail_while_hidden(func(_time): return Vector3.ZERO)
	await frames(5)
	var restless := await trail_while_hidden(func(time): return Vector3(cos(time), 0, sin(time)) * 2)
	var differences := range(still.size()).filter(func(i): return still[i] != restless[i])
	assert_eq(differences.slice(0, 1).map(func(i): return [i, still[i], restless[i]]), [])
	for state in [&"chase", &"investigate", &"search"]:
		assert_true(still.any(func(step): return step[0] == state), state)


func test_a_shot_from_behind_turns_the_guard_to_where_it_came_from():
	var brain := guard()
	player.position = Vector3(0, 0, 25)
	await seconds(0.5)
	brain.report_damage(10, player)
	player.position = FAR_AWAY
	assert_eq(brain.get_target(), player)
	await seconds(1.5)
	assert_near(-brain.get_parent().basis.z, Vector3.BACK, 0.1)


func test_a_guard_goes_to_a_body_once():
	var brain := guard()
	var corpse := Node3D.new()
	var mark := WitsTarget.new()
	mark.interest = &"body"
	mark.position.y = 0.3
	corpse.add_child(mark)
	corpse.position = Vector3(0, 0, -6)
	add_child(corpse)
	assert_true(await until(func(): return gap(brain, corpse.position) < 1))
	await seconds(15)
	assert_eq(names(states[brain]), "patrol investigate return patrol")


func test_a_camera_sends_a_guard_to_what_it_saw():
	var brain := guard(Vector3(0, 0, 10))
	var camera := PerceptionSensor.new()
	camera.report_range = 30
	camera.position = Vector3(20, 3, 20)
	add_child(camera)
	player.position = Vector3(20, 0, 10)
	await reaches(brain, &"investigate", 2)
	await reaches(brain, &"attack", 15)


func test_a_guard_stands_down_when_its_target_dies():
	var brain := guard()
	player.position = Vector3(0, 0, -8)
	await reaches(brain, &"chase")
	player.get_child(1).enabled = false
	assert_eq(brain.get_target(), null)
	await reaches(brain, &"return", 0.1)


func test_what_a_sensor_is_told_as_it_spawns_reaches_its_brain():
	player.position = Vector3(0, 0, 25)
	var told := guard()
	eyes_of(told).reveal(player)
	var listening := guard(Vector3(20, 0, 0))
	Wits.make_noise(Vector3(20, 0, 4), 8)
	await seconds(0.2)
	assert_eq(told.get_target(), player)
	assert_eq([told.get_state(), listening.get_state()], [&"investigate", &"investigate"])


func test_eyes_that_are_added_later_and_deeper_feed_the_same_brain():
	var brain := guard()
	player.position = Vector3(0, 0, 10)
	await seconds(1)
	assert_eq(brain.get_target(), null)
	var mount := Node3D.new()
	mount.add_child(PerceptionSensor.new())
	mount.position.y = 1.6
	mount.rotation.y = PI
	brain.get_parent().add_child(mount)
	await reaches(brain, &"chase", 0.5)
	assert_true(eyes_of(brain).can_see(player))


func test_a_tree_reads_what_was_heard():
	var brain := guard()
	var facts := "[noise.kind, noise.position, noise.distance, self.level, target.known]"
	brain.behavior = tree_of({kind = "set", key = "out", expression = facts}, {out = []})
	Wits.make_noise(Vector3(3, 1, 4), 50, &"gunfire")
	await seconds(0.3)
	assert_eq(brain.get_value("out"), ["gunfire", Vector3(3, 1, 4), 5.0, 0.0, false])


func test_a_search_finds_a_player_round_a_corner():
	wall(Vector3(4, 1.5, -10), Vector3(0.5, 3, 7))
	player.position = Vector3(5.5, 0, -10)
	var brain := searcher(Vector3(-3, 0, -6))
	Wits.make_noise(Vector3(0, 0, -10), 20)
	await reaches(brain, &"found", 12)


func test_a_search_sweeps_each_hiding_place_then_gives_up():
	var hideouts := [Vector3(6, 0, -10), Vector3(-6, 0, -10)]
	for side in [-4, 4]:
		wall(Vector3(side, 1.5, -10), Vector3(0.5, 3, 4))
	var brain := searcher(Vector3(0, 0, -6))
	Wits.make_noise(Vector3(0, 0, -10), 20)
	await reaches(brain, &"search", 1)
	var track := []
	while brain.get_state() == &"search":
		track.append(brain.get_parent().position)
		await frames(1)
	assert_eq(brain.get_state(), &"gave_up")
	var walk := track.find_custom(func(at): return at.distance_to(Vector3(0, 0, -10)) < 0.75)
	assert_near((track.size() - walk) / 60.0, 25, 0.1)
	for place in hideouts + [Vector3(0, 0, -10)]:
		assert_true(track.any(func(at): return at.distance_to(place) < 3.5), place)
	assert_true(track.all(func(at): return at.distance_to(Vector3(0, 0, -10)) < 8.5))


func test_a_search_follows_a_newer_clue():
	var brain := searcher(Vector3.ZERO)
	Wits.make_noise(Vector3(0, 0, -3), 50)
	await seconds(3)
	Wits.make_noise(Vector3(20, 0, 0), 50)
	assert_true(await until(func(): return gap(brain, Vector3(20, 0, 0)) < 1, 14))


func test_a_search_with_no_clue_fails():
	var brain := searcher(Vector3.ZERO)
	brain.send_event(&"noise")
	await reaches(brain, &"gave_up", 0.5)


func test_a_2d_sensor_feeds_its_brain_in_metres():
	var bodies := [Node2D.new(), Node2D.new()]
	var brain := AIBrain.new()
	brain.behavior = tree_of({kind = "set", key = "out", expression = "target.distance"}, {out = 0})
	bodies[0].add_child(WitsSensor2D.new())
	bodies[0].add_child(brain)
	bodies[1].add_child(WitsTarget2D.new())
	bodies[1].position.x = 320
	bodies.map(add_child)
	await seconds(0.6)
	assert_eq([brain.get_target(), brain.get_value("out")], [bodies[1], 10.0])
