extends "cast_case.gd"


func walk(velocity: Vector3, duration: float, watch := func(): pass) -> void:
	player.basis = Basis.looking_at(velocity)
	var step := func():
		player.velocity = velocity + Vector3.DOWN * 3
		player.move_and_slide()
		watch.call()
	await until(step, duration)


func offset_of(brain: AIBrain) -> Vector3:
	return player.to_local(body_of(brain).position)


func test_a_friend_a_neutral_and_a_brain_with_no_sensor_reach_an_unseen_target():
	player.position = Vector3(0, 0, 12)
	Wits.set_relation(&"deer", &"player", Wits.RELATION_NEUTRAL)
	var brains := []
	for kind in ["follow", "move_to"]:
		for faction in [&"player", &"deer", &""]:
			brains.append(
				ally(tree_of({kind = kind, to = "goal", within = 2}, {goal = null}), Vector3(brains.size() * 2, 0, 0))
			)
			brains[-1].set_value(&"goal", player)
			eyes_of(brains[-1]).faction = faction
			if not faction:
				eyes_of(brains[-1]).free()
	await seconds(10.0)
	assert_true(brains.all(func(brain): return offset_of(brain).length() < 4), str(brains.map(offset_of)))


func test_an_enemy_that_was_never_sensed_is_nowhere_and_one_warning():
	var brain := scenario.add_agent(tree_of({kind = "follow", to = "goal"}, {goal = null}))
	brain.set_value(&"goal", player)
	expect_warning("an enemy that it has not sensed")
	await seconds(3.0)
	assert_near(body_of(brain).position, Vector3.ZERO, 0.1)


func test_a_target_takes_its_side_from_its_sensor_and_follows_a_change():
	var pair := [guard(), guard(Vector3(0, 0, -6))]
	for brain in pair:
		assert_eq(add(WitsTarget, body_of(brain), {position = Vector3.UP}).get_warnings().size(), 0)
	await seconds(1.0)
	assert_true(pair[0].get_target() == null)
	eyes_of(pair[1]).faction = &"rebels"
	assert_true(await until(func(): return pair[0].get_target() == body_of(pair[1]), 1.0))
	eyes_of(pair[1]).faction = &"enemy"
	assert_true(await until(func(): return pair[0].get_target() == null, 1.0))


func test_a_companion_leaves_an_enemy_that_has_died_and_fights_one_that_comes_back():
	player.position = Vector3(-2, 0, 0)
	var companion := ally(preset("companion"), Vector3.ZERO)
	var enemy := scenario.add_agent(preset("grunt"), Vector3(0, 0, -6))
	var target = add(WitsTarget, body_of(enemy), {position = Vector3.UP})
	var is_fought := func(): return companion.get_target() == body_of(enemy) and companion.get_state() == &"attack"
	assert_true(await until(is_fought, 5.0), scenario.get_history(companion))
	var alive := Wits.take_snapshot()
	enemy.set_value(&"health", 0.0)
	var dying := Wits.take_snapshot()
	await seconds(2.0)
	assert_eq([companion.get_state(), eyes_of(companion).get_known_targets()], [&"follow", []])
	for past in [[dying, null], [alive, body_of(enemy)], [dying, null]]:
		Wits.restore_snapshot(past[0])
		await frames(2)
		assert_eq(companion.get_target(), past[1])
	enemy.set_value(&"health", 50.0)
	await frames(2)
	eyes_of(companion).reveal(body_of(enemy))
	assert_true(await until(is_fought, 5.0), scenario.get_history(companion))
	enemy.set_value(&"health", 0.0)
	target.interest = &"body"
	var noticed := []
	eyes_of(companion).field_of_view = 360
	eyes_of(companion).noticed.connect(func(thing, _interest): noticed.append(thing))
	await seconds(2.0)
	assert_eq(noticed, [body_of(enemy)])


func test_a_companion_keeps_beside_the_player_waits_and_leaves_the_line_of_fire():
	player.position = Vector3(0, 0, 25)
	var brain := ally(preset("companion"), Vector3(1, 0, 28))
	await walk(Vector3(0, 0, -3), 3.0)
	var offsets := []
	await walk(Vector3(0, 0, -3), 6.0, func(): offsets.append(offset_of(brain)))
	assert_true(
		offsets.all(func(it): return it.x > 1 and it.length() < 3.5 and it.z > -0.5), str(offsets.slice(0, 999, 30))
	)
	await seconds(2.0)
	var stood := body_of(brain).position
	await seconds(3.0)
	assert_eq([body_of(brain).position, brain.get_state(), brain.get_warnings().size()], [stood, &"follow", 0])
	player.look_at(stood)
	await seconds(2.0)
	assert_true(absf(offset_of(brain).x) > 1, str(offset_of(brain)))
	brain.set_value(&"waiting", true)
	await walk(Vector3(4, 0, 0), 5.0)
	assert_true(offset_of(brain).length() > 15 and brain.get_state() == &"wait")


func test_a_companion_steps_aside_and_lets_the_player_through_a_dead_end():
	player.position = Vector3(0, 0, 3)
	var brain := ally(preset("companion"), Vector3(3, 0, 3))
	await seconds(0.5)
	var gaps := []
	await walk(Vector3(3, 0, 0), 2.0, func(): gaps.append(offset_of(brain).length()))
	assert_true(gaps.min() > 0.75, str(gaps.min()))
	for side in [-1, 1]:
		wall(Vector3(side * 1.3, 1.5, -10), Vector3(1, 3, 10))
	wall(Vector3(0, 1.5, -15.5), Vector3(3, 3, 1))
	player.position = Vector3(0, 0, -8)
	body_of(brain).position = Vector3(0, 0, -11)
	await walk(Vector3(0, 0, -4), 1.8)
	assert_near(player.position.z, -14.6, 0.1)
	brain.behavior = null
	await frames(2)
	assert_eq(body_of(brain).get_collision_exceptions().size(), 0)


func test_a_companion_joins_a_fight_and_comes_back():
	player.position = Vector3.ZERO
	var brain := ally(preset("companion"), Vector3(2, 0, 0))
	var foe := scenario.add_target(Vector3(2, 0, -8))
	foe.get_node("WitsTarget").faction = &"enemy"
	var blows := blows_of(brain)
	assert_true(await until(func(): return blows == [foe, foe], 6.0), scenario.get_history(brain))
	foe.free()
	assert_true(await until(func(): return offset_of(brain).length() < 3.5, 5.0))


func test_a_companion_follows_over_a_wall_or_else_catches_up_while_nobody_looks():
	wall(Vector3(0, 0.6, 0), Vector3(70, 1.2, 0.6))
	player.position = Vector3(0, 0, -14)
	player.rotation.y = PI
	var camera: Camera3D = add(Camera3D, player, {position = Vector3(0, 2, 4)})
	var pair := [ally(preset("companion"), Vector3(3, 0, 6)), ally(preset("companion"), Vector3(-3, 0, 6))]
	pair[0].locomotion = load("res://addons/wits/presets/locomotion/leaper.tres")
	await seconds(8.0)
	assert_true(offset_of(pair[0]).length() < 3.5 and body_of(pair[1]).position.z > 0, str(pair.map(offset_of)))
	player.rotation.y = 0
	player.position.z = -20
	assert_true(await until(func(): return body_of(pair[1]).position.z < 0, 5.0))
	assert_false(camera.is_position_in_frustum(body_of(pair[1]).position + Vector3.UP))
	assert_near(body_of(pair[1]).position.y, 0.0, 0.05)


func test_a_companion_on_the_wrong_side_is_told_the_cure():
	expect_warning("Faction")
	var brain := scenario.add_agent(preset("companion"))
	await seconds(1.0)
	assert_eq(brain.get_state(), &"alone")
