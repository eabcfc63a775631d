extends "res://scenes/squad/squad_case.gd"
## A squad of four behind barricades in the south, against a player who stays in the north.

const POST := Vector3(0, 0, -10)

var squad: WitsSquad


func before_each():
	super()
	barricades([Vector3(-4, 0, 12), Vector3(0, 0, 12), Vector3(4, 0, 12), Vector3(-2, 0, 5), Vector3(3, 0, 5)])
	# A screen, behind which a flanker can go north.
	wall(Vector3(10, 1.5, 3), Vector3(0.5, 3, 20))
	player.position = POST
	squad = squad_of(4, Vector3(0, 0, 14))


func hide_the_player() -> void:
	player.get_child(1).position.y = 0.5
	barricades([POST + Vector3.BACK])


func test_a_flanker_arrives_45_degrees_off_the_line_of_fire_under_covering_fire():
	if not await takes_up(squad, &"flank"):
		return
	await until(func(): return not with_order(squad, &"suppress").is_empty(), 1)
	var flanker: Trooper = with_order(squad, &"flank")[0]
	var gunner: Trooper = with_order(squad, &"suppress")[0]
	var others := squad.get_members().filter(func(member): return member != flanker)
	var line: Vector3 = others.reduce(func(sum, member): return sum + member.position, Vector3.ZERO) / 3.0 - POST
	var shots := gunner.shots
	await takes_up(squad, &"engage")
	assert_between(rad_to_deg(line.angle_to(flanker.position - POST)), 45, 180)
	assert_between(gunner.shots - shots, 3, 100)
	assert_true(said("I'll go round!") and said("Covering fire!"), names(lines))


func test_nobody_calls_out_a_flank_that_finds_no_way():
	for member in squad.get_children():
		member.brain.set_value(&"flank_exposure", 0)
	if not await takes_up(squad, &"flank"):
		return
	await takes_up(squad, &"engage", 2)
	await seconds(1)
	assert_false(said("I'll go round!") or said("Covering fire!"), names(lines))


func test_some_advance_while_others_suppress():
	if not await takes_up(squad, &"advance", 30):
		return
	await until(func(): return not with_order(squad, &"suppress").is_empty(), 1)
	var movers := with_order(squad, &"advance")
	var before := movers.map(func(mover): return gap(mover.brain, POST))
	assert_eq([movers.size(), with_order(squad, &"suppress").size()], [2, 2])
	await takes_up(squad, &"engage")
	for index in movers.size():
		assert_between(before[index] - gap(movers[index].brain, POST), 3, 12)
	assert_true(said("Moving up!"), names(lines))


func test_a_grenade_for_a_hidden_target_is_called_out_first():
	player.position = POST + Vector3.BACK * 4.0
	await seconds(1.5)
	player.get_child(1).position.y = 0.4
	barricades([player.position + Vector3.BACK])
	var is_grenade := func(blow): return blow[0] == &"grenade"
	if not assert_true(await until(func(): return blows.any(is_grenade), 10), names(tactics)):
		return
	var throw: Array = blows.filter(is_grenade)[0]
	var calls := lines.filter(func(line): return line[0] == "Grenade out!")
	assert_between(throw[1] - calls[0][1], 1.0, 2.5)
	assert_near(throw[3], player.position, 3.0)
	assert_true(absf(throw[3].y) < 0.01, "%s is not on the ground" % throw[3])
	assert_eq(throw[2].brain.get_value(&"grenades"), 0.0)


func test_nobody_throws_under_a_low_roof():
	wall(Vector3(0, 3.2, 0), Vector3(12, 0.4, 40))
	player.position = POST + Vector3.BACK * 4.0
	await seconds(1.5)
	player.get_child(1).position.y = 0.4
	barricades([player.position + Vector3.BACK])
	await takes_up(squad, &"flank")
	assert_false(names(tactics).contains("grenade"))


func test_a_search_divides_the_area_and_then_the_squad_forms_up():
	squad.patience = INF
	await seconds(2)
	player.position = FAR_AWAY
	if not await takes_up(squad, &"search"):
		return
	var unvisited := [Vector3.ZERO, Vector3(0, 0, -6.6), Vector3(5.7, 0, 3.3), Vector3(-5.7, 0, 3.3)]
	var visitors := {}
	while unvisited and squad.get_tactic() == &"search":
		await frames(5)
		for member in squad.get_members():
			for place in unvisited.filter(func(it): return gap(member.brain, POST + it) < 1.8):
				if member.brain.get_state() == &"sweep":
					visitors[member] = place
					unvisited.erase(place)
	assert_eq(unvisited, [])
	assert_between(visitors.size(), 3, 4)
	assert_true(said("Spread out and search!"), names(lines))
	await takes_up(squad, &"patrol", 30)


func test_a_noise_sends_the_squad_to_search():
	player.position = FAR_AWAY
	await seconds(1)
	Wits.make_noise(Vector3(-10, 0, 0), 40.0, &"gunfire")
	await takes_up(squad, &"search", 1)
	await frames(2)
	assert_eq(squad.get_members().map(func(member): return member.brain.get_state()).count(&"sweep"), 4)


func test_it_retreats_when_morale_breaks_and_then_rallies():
	squad.patience = INF
	await seconds(3)
	squad.get_child(1).hurt(100.0, player)
	await seconds(0.5)
	assert_eq(squad.get_tactic(), &"engage")
	squad.get_child(0).free()
	if not await takes_up(squad, &"retreat", 1):
		return
	var before := squad.get_members().map(func(member): return gap(member.brain, POST))
	assert_true(await until(func(): return squad.get_tactic() != &"retreat", 16))
	for index in 2:
		assert_between(gap(squad.get_members()[index].brain, POST) - before[index], 8, 30)
	assert_true(said("Fall back!"), names(lines))
	assert_between(squad.morale, squad.retreat_below, 1.0)


func test_it_fights_on_after_its_leader_is_freed_from_its_own_signal():
	var leader: Trooper = squad.get_child(0)
	leader.brain.attacked.connect(leader.queue_free.unbind(3))
	assert_true(await until(func(): return squad.get_child_count() == 3, 10))
	await seconds(0.5)
	assert_eq(roles(squad), ["flank", "suppress", "leader"])
	tactics.clear()
	blows.clear()
	assert_true(await until(func(): return blows.size() > 12 and tactics.size() > 1, 25), names(tactics))


func test_a_fight_that_drags_on_ends_in_a_rush_and_then_they_take_cover_again():
	squad.patience = INF
	for member in squad.get_children():
		member.brain.set_value(&"rush_after", 8)
		member.brain.set_value(&"rush_seconds", 6)
	var all_are = func(state): return squad.get_members().all(func(it): return it.brain.get_state() == state)
	await seconds(7)
	assert_true(all_are.call(&"cover"))
	assert_true(await until(all_are.bind(&"rush"), 4))
	assert_true(await until(func(): return not all_are.call(&"rush"), 7))
	await seconds(1)
	assert_true(said("Rush them!"), names(lines))
	for member in squad.get_members():
		assert_between(gap(member.brain, POST), 0, 16)
		assert_true(member.brain.get_state() != &"rush")
