extends "res://scenes/squad/squad_case.gd"
## The preset, with no squad.

## Whether a hidden route exists depends on where it stands at that moment.
const DETERMINISTIC := ["test_it_flanks_a_target_that_stays_hidden"]


func is_hidden(trooper: Trooper) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(player.position + Vector3.UP * 1.6, trooper.eyes.global_position, 1)
	return not trooper.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func test_it_is_all_data_and_raises_no_warning():
	var tree: BehaviorTreeResource = load(Trooper.SOLDIER)
	assert_eq(tree.validate(), [])
	assert_ne(BehaviorTreeResource.from_json(tree.to_json(), false), null)


func test_it_patrols_with_no_target():
	var trooper := soldier(Vector3.ZERO)
	var route := Node3D.new()
	for point in [Vector3.ZERO, Vector3(8, 0, 0)]:
		route.add_child(Marker3D.new())
		route.get_child(-1).position = point
	add_child(route)
	trooper.brain.patrol_route = route
	assert_true(await until(func(): return trooper.position.x > 7.0))
	assert_eq(trooper.brain.get_state(), &"patrol")


func test_at_range_it_fires_bursts_of_three_from_cover_and_reloads():
	barricades([Vector3(3, 0, -2)])
	player.position = Vector3(0, 0, -18)
	player.rotation.y = PI
	var trooper := soldier(Vector3.ZERO)
	assert_true(await until(func(): return is_hidden(trooper), 5))
	assert_true(await until(func(): return blows.size() == 15, 20), names(states[trooper.brain]))
	var pauses := range(1, blows.size()).filter(func(index): return blows[index][1] - blows[index - 1][1] > 1.0)
	assert_eq(pauses, [3, 6, 9, 12])
	assert_between(blows[12][1] - blows[11][1], 2.0, 3.0)
	assert_eq(trooper.brain.get_state(), &"cover")
	assert_true(said("Contact, north!") and said("Reloading!"), names(lines))


func test_with_no_cover_it_fires_in_the_open():
	player.position = Vector3(0, 0, -15)
	var trooper := soldier(Vector3.ZERO)
	assert_true(await until(func(): return blows.size() >= 6, 8), names(states[trooper.brain]))


func test_it_flanks_a_target_that_stays_hidden():
	player.position = Vector3(0, 0, -14)
	var trooper := soldier(Vector3.ZERO)
	barricades([Vector3(0, 0, -1.5)])
	await seconds(2)
	wall(Vector3(0, 1.5, -12), Vector3(5, 3, 0.5))
	await reaches(trooper.brain, &"flank")
	assert_true(await until(func(): return trooper.eyes.can_see(player), 10), names(states[trooper.brain]))


func test_close_up_it_barks_winds_up_and_strikes():
	player.position = Vector3(0, 0, -1.5)
	var trooper := soldier(Vector3.ZERO)
	assert_true(await until(func(): return not blows.is_empty(), 3))
	assert_eq([blows[0][0], trooper.brain.get_state()], [&"melee", &"melee"])
	assert_eq(lines[-1][0], "Get back!")
	assert_near(blows[0][1] - lines[-1][1], 0.6, 0.05)


func test_below_a_fifth_of_its_health_it_flees_to_cover_and_heals():
	wall(Vector3(6, 1.5, 2), Vector3(4, 3, 0.5))
	player.position = Vector3(0, 0, -5)
	var trooper := soldier(Vector3.ZERO)
	await seconds(1)
	trooper.hurt(80.0, player)
	await seconds(0.3)
	assert_false(trooper.brain.is_in_state(&"flee"))
	trooper.hurt(1.0, player)
	await reaches(trooper.brain, &"heal")
	assert_true(is_hidden(trooper))
	await seconds(3.2)
	assert_eq([trooper.brain.get_value(&"health"), trooper.brain.get_value(&"medkits")], [69.0, 0.0])


func test_it_runs_from_a_danger():
	var trooper := soldier(Vector3.ZERO)
	await frames(5)
	trooper.brain.send_event(&"danger", Vector3(1, 0, 0))
	await seconds(2)
	assert_between(gap(trooper.brain, Vector3(1, 0, 0)), 5, 8)


func test_it_searches_for_a_lost_target_and_goes_back():
	player.position = Vector3(0, 0, -12)
	var trooper := soldier(Vector3.ZERO)
	await seconds(2)
	player.position = FAR_AWAY
	await reaches(trooper.brain, &"search", 20)
	await reaches(trooper.brain, &"patrol", 20)
	assert_true(await until(func(): return gap(trooper.brain, Vector3.ZERO) < 1.0, 20))


func test_a_stagger_only_delays_a_dodge_and_it_stays_away_until_the_danger_is_over():
	var trooper := soldier(Vector3.ZERO)
	await frames(5)
	trooper.brain.stagger(0.3)
	trooper.brain.send_event(&"danger", Vector3.RIGHT)
	await seconds(0.6)
	trooper.brain.stagger(0.1)
	await seconds(3.2)
	assert_between(gap(trooper.brain, Vector3.RIGHT), 5, 8)
	assert_true(await until(func(): return gap(trooper.brain, Vector3.ZERO) < 1.0, 8))


func test_it_does_not_turn_while_it_is_staggered():
	player.position = Vector3(0, 0, -8)
	var trooper := soldier(Vector3.ZERO)
	await seconds(2)
	trooper.brain.stagger(3)
	await seconds(0.5)
	var before := trooper.rotation.y
	player.position.x += 5
	await seconds(1.5)
	assert_near(trooper.rotation.y, before, 0.02)
