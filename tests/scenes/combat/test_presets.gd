extends "res://scenes/combat/combat_case.gd"

const BOTH_PHYSICS_ENGINES := true
const ALL := ["stealth_guard", "grunt", "rifleman", "sniper"]


func test_no_preset_has_an_error_or_a_warning():
	for preset in ALL:
		assert_eq(load(PRESETS + preset + ".tres").validate(), [], preset)


func test_a_stagger_or_death_cancels_the_windup_and_frees_the_token_in_every_preset():
	for preset in ALL:
		var pool := &"melee" if preset in ["stealth_guard", "grunt"] else &"ranged"
		player.position = Vector3(0, 0, -2.5 if pool == &"melee" else -10.0)
		var brain := fighter(preset)
		await next(brain, "started")
		assert_true(brain.has_token(pool), preset)
		brain.stagger(1.0)
		await frames(2)
		assert_eq([brain.get_state(), brain.has_token(pool)], [&"stagger", false], preset)
		await next(brain, "started", 2.0)
		assert_true(attacks[brain][2][1] - attacks[brain][1][1] > 0.95, preset)
		brain.set_value(&"health", 0)
		await seconds(3)
		assert_eq([brain.get_state(), brain.has_token(pool)], [&"dead", false], preset)
		assert_eq(names(attacks[brain]), "started cancelled started cancelled", preset)
		brain.get_parent().free()


func test_every_preset_stands_down_when_its_target_dies():
	for preset in ALL:
		player.position = Vector3(0, 0, -8)
		player.get_child(1).enabled = true
		var brain := fighter(preset, Vector3.ZERO, {} if preset == "sniper" else {"search_seconds": 1})
		await next(brain, "started")
		player.get_child(1).enabled = false
		await reaches(brain, &"patrol", 25)
		assert_eq(names(attacks[brain]), "started cancelled", preset)
		assert_true(gap(brain, Vector3.ZERO) < 1, preset)
		brain.get_parent().free()


## Where the agent is in each frame, after the player has vanished to a place far beyond its senses.
func trail(preset: String, hideout: Vector3) -> Array:
	player.position = Vector3(0, 0, -8)
	var brain := fighter(preset)
	brain.seed = 5
	await next(brain, "started")
	var poses := []
	for frame in 8 * 60:
		player.position = hideout + Vector3.RIGHT * frame * 0.05
		await frames(1)
		poses.append([brain.get_parent().position, brain.get_parent().basis.z, brain.get_state()])
	brain.get_parent().free()
	return poses


func test_no_preset_is_swayed_by_where_a_hidden_target_really_is():
	await frames(5)
	for preset in ALL:
		var here := await trail(preset, FAR_AWAY)
		var there := await trail(preset, -FAR_AWAY)
		# A body's height on the floor varies by a millimetre from one spawn to the next.
		var differs := func(frame):
			var moved: float = (here[frame][0] - there[frame][0]).length() + (here[frame][1] - there[frame][1]).length()
			return moved > 0.01 or here[frame][2] != there[frame][2]
		assert_eq(range(here.size()).filter(differs).size(), 0, preset)


func test_the_stealth_guard_stares_before_it_chases_and_searches_before_it_returns():
	var brain := fighter("stealth_guard", Vector3.ZERO, {"search_seconds": 4})
	await reaches(brain, &"patrol")
	player.position = Vector3(0, 0, -8)
	await reaches(brain, &"chase")
	assert_between(now() - states[brain][2][1], 2.0, 6.0, "time to hide")
	assert_true(gap(brain, Vector3.ZERO) < 0.3)
	await next(brain, "blow")
	player.position = FAR_AWAY
	await reaches(brain, &"idle", 30)
	assert_eq(names(states[brain]), "idle patrol alert chase attack chase search return idle")
	assert_eq(lines, ["Who's there?", "Contact, north!", "I'd better take a look."])


func test_the_stealth_guard_shrugs_off_a_brief_sight_and_searches_after_a_noise():
	var brain := fighter("stealth_guard")
	player.position = Vector3(0, 0, -12)
	await reaches(brain, &"alert")
	player.position = FAR_AWAY
	await reaches(brain, &"idle")
	assert_false("search" in names(states[brain]))
	Wits.make_noise(Vector3(6, 0, 3), 12)
	await reaches(brain, &"search")
	assert_true(await until(func(): return gap(brain, Vector3(6, 0, 3)) < 2))


func test_the_stealth_guard_chases_a_hidden_target_that_the_game_keeps_revealing():
	player.position = Vector3(0, 0, 12)
	var brain := fighter("stealth_guard")
	for report in 8:
		eyes(brain).reveal(player)
		await seconds(0.5)
	assert_true("chase" in names(states[brain]), names(states[brain]))


func test_the_stealth_guard_keeps_a_wait_that_is_longer_than_its_patrol_between_rests():
	var brain := guard(Vector3.ZERO, [Vector3.ZERO, Vector3(4, 0, 0)])
	brain.behavior = load(PRESETS + "stealth_guard.tres")
	brain.set_value(&"patrol_seconds", 6)
	brain.patrol_route.get_child(1).set_meta("wait", 15)
	assert_true(await until(func(): return gap(brain, Vector3(4, 0, 0)) < 0.4, 15))
	await seconds(14)
	assert_true(gap(brain, Vector3(4, 0, 0)) < 0.4)


func test_the_stealth_guard_flees_below_thirty_health_until_it_is_safe():
	player.position = Vector3(0, 0, -2.5)
	var brain := fighter("stealth_guard", Vector3.ZERO, {"health": 30})
	await next(brain, "blow")
	brain.set_value(&"health", 29)
	await reaches(brain, &"flee", 0.3)
	await reaches(brain, &"return", 15)
	assert_true(gap(brain, player.position) > 14)
	assert_eq(count(brain, "blow"), 1)
	assert_true("Help!" in lines)


func test_six_grunts_take_turns_two_at_a_time_and_only_one_calls_out():
	player.position = Vector3.ZERO
	var grunts := ring(6, 10, func(at): return fighter("grunt", at))
	var most := 0
	for frame in 25 * 60:
		await frames(1)
		most = maxi(most, grunts.filter(func(brain): return brain.get_state() == &"attack").size())
	assert_eq(most, 2)
	assert_eq(lines.size(), 1)
	for brain in grunts:
		assert_true(count(brain, "blow") >= 3, names(attacks[brain]))
		assert_true(gap(brain, Vector3.ZERO) < 4.5)
		assert_near(attacks[brain][1][1] - attacks[brain][0][1], 0.4, 0.01)


func test_a_grunt_that_is_hit_from_behind_turns_and_strikes_back():
	player.position = Vector3(0, 0, 9)
	var brain := fighter("grunt")
	await seconds(1)
	assert_eq(brain.get_state(), &"patrol")
	brain.report_damage(10, player)
	await next(brain, "blow", 5)
	assert_eq(lines, ["Contact, south!"])


func test_a_grunts_blow_can_wait_for_its_animation():
	player.position = Vector3(0, 0, -2.5)
	var brain := fighter("grunt", Vector3.ZERO, {"wait_for_animation": true})
	var swing := Animation.new()
	swing.length = 1.5
	swing.track_set_path(swing.add_track(Animation.TYPE_METHOD), ".")
	swing.track_insert_key(0, 1.0, {"method": &"send_event", "args": [&"hit"]})
	var animations := AnimationPlayer.new()
	animations.add_animation_library("", AnimationLibrary.new())
	animations.get_animation_library("").add_animation("swing", swing)
	brain.add_child(animations)
	brain.attack_started.connect(func(_target, _attack, _windup): animations.play("swing"))
	await next(brain, "blow")
	assert_near(attacks[brain][1][1] - attacks[brain][0][1], 1.0, 0.06)


func test_the_rifleman_warns_then_fires_bursts_and_reloads():
	player.position = Vector3(0, 0, -12)
	var brain := fighter("rifleman", Vector3.ZERO, {"ammo": 7})
	var points := []
	brain.attacked.connect(func(_target, _attack, point): points.append(point))
	await reaches(brain, &"reload")
	assert_eq(names(attacks[brain]), " started blow".repeat(7).strip_edges())
	assert_near(points[0].distance_to(player.position + CHEST), 1.0, 0.05)
	var shots: Array = attacks[brain].filter(func(entry): return entry[0] == "blow")
	var pauses := range(1, 7).map(func(index): return shots[index][1] - shots[index - 1][1] > 1)
	assert_eq(pauses, [true, false, false, true, false, false])
	await next(brain, "blow")
	assert_between(now() - shots[-1][1], 2.4, 2.9)
	assert_eq(brain.get_value(&"ammo"), 11.0)
	assert_eq(lines[0], "Contact, north!")


func test_the_rifleman_steps_aside_for_an_ally_in_its_line_of_fire():
	player.position = Vector3(0, 0, -12)
	var ally := fighter_of({"kind": "wait"}, Vector3(0, 0, -4)).get_parent()
	ally.collision_layer = 2
	var brain := fighter("rifleman")
	var clearances := []
	brain.attacked.connect(
		func(_target, _attack, point):
			var head: Vector3 = ally.position + CHEST
			var nearest := Geometry3D.get_closest_point_to_segment(head, eyes(brain).global_position, point)
			clearances.append((nearest - head).slide(Vector3.UP).length())
	)
	await reaches(brain, &"reload", 20)
	assert_true(clearances.min() > 0.4, str(clearances))


func test_the_rifleman_goes_round_a_wall_to_find_its_target_again():
	wall(Vector3(5, 1.5, -8), Vector3(6, 3, 0.5))
	player.position = Vector3(0, 0, -10)
	var brain := fighter("rifleman")
	await next(brain, "blow")
	create_tween().tween_property(player, "position:x", 4.0, 1.5)
	await reaches(brain, &"chase")
	await next(brain, "blow", 20)


func test_four_riflemen_fire_two_at_a_time_and_all_get_turns():
	player.position = Vector3.ZERO
	var squad := ring(4, 12, func(at): return fighter("rifleman", at))
	var most := 0
	for frame in 12 * 60:
		await frames(1)
		most = maxi(most, squad.filter(func(brain): return brain.get_aim_point().is_finite()).size())
	assert_eq(most, 2)
	assert_true(squad.all(func(brain): return count(brain, "blow") >= 4))


func test_the_snipers_laser_closes_in_for_two_seconds_and_ends_where_the_shot_goes():
	player.position = Vector3(0, 0, -25)
	player.rotation.y = PI
	var brain := fighter("sniper", Vector3(0, 0, 25))
	brain.profile = profile({"sight_range": 60})
	var shots := []
	brain.attacked.connect(func(_target, _attack, point): shots.append(point))
	assert_eq(brain.get_aim_point(), Vector3.INF)
	await next(brain, "started")
	var laser := []
	while shots.is_empty() and laser.size() < 200:
		laser.append(brain.get_aim_point())
		await frames(1)
	assert_eq(laser.size(), 120)
	assert_near(laser[0].distance_to(player.position + CHEST), 3.0, 0.05)
	assert_near(laser[-1], shots[0], 0.05)
	assert_true(shots[0].distance_to(player.position + CHEST) < 0.4)
	assert_true(range(1, 120).all(func(at): return laser[at].distance_to(laser[at - 1]) < 0.05), "it never jumps")


func test_the_sniper_loses_its_shot_when_the_target_hides_and_keeps_its_post():
	player.position = Vector3(0, 0, -12)
	var brain := fighter("sniper")
	await next(brain, "started")
	player.position = FAR_AWAY
	await reaches(brain, &"patrol", 15)
	assert_eq(names(attacks[brain]), "started cancelled")
	assert_true(gap(brain, Vector3.ZERO) < 0.1)


func test_the_sniper_falls_back_from_a_target_that_comes_close():
	player.position = Vector3(0, 0, -3)
	var brain := fighter("sniper")
	await reaches(brain, &"retreat")
	await next(brain, "blow", 15)
	assert_true(gap(brain, player.position) > 10)
