extends "res://scenes/motion/motion_case.gd"
## Bodies that share the way, on default settings.

const BOTH_PHYSICS_ENGINES := true


## On the default collision layer, so that it collides with its own kind. Its avoidance is off.
func solid(at: Vector3) -> AIBrain:
	var body := character()
	body.collision_layer = 1
	return walker(at, AIBrain.MOVEMENT_AUTO, body)


func keep_apart(brains: Array) -> Callable:
	return func(brain):
		for other in brains.slice(0, brains.find(brain)):
			assert_between(where(brain).distance_to(where(other)), 2 * RADIUS - 0.1, INF, "at %s" % where(brain))


func test_two_groups_swap_rooms_through_a_narrow_door_with_avoidance_off():
	slab()
	wall_with_door(1.6)
	bake()
	var brains := range(12).map(func(i): return solid(Vector3(6 if i % 2 else -6, 0, i - 5.5)))
	brains.map(func(brain): brain.move_to(where(brain) * Vector3(-1.5, 0, 1), 3))
	await journeys(brains, 45, keep_apart(brains))
	assert_eq(brains.map(func(brain): return news[brain]), brains.map(func(_brain): return ["arrived"]))


func test_agents_take_turns_at_a_link_that_the_game_crosses_and_their_velocity_is_true():
	slab(20, 20)
	wall(0, 0, 0.4, 20)
	bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(-1.2, 0.3, 0)
	link.end_position = Vector3(1.2, 0.3, 0)
	add_child(link)
	var brains := range(6).map(func(i): return solid(Vector3(5 if i % 2 else -5, 0, i - 2.5)))
	var speeds := []
	for brain in brains:
		var body: CharacterBody3D = brain.get_parent()
		var cross := func(_link, _from, to):
			await seconds(0.3)
			speeds.append(roundi(body.velocity.length()))
			var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
			tween.tween_property(body, "position", to, 0.8)
			await seconds(0.4)
			speeds.append(roundi(body.velocity.length()))
			await tween.finished
			brain.finish_link()
		brain.link_reached.connect(cross)
		brain.move_to(where(brain) * Vector3(-1.5, 0, 2), 3)
	await journeys(brains, 60, keep_apart(brains))
	assert_eq(speeds, [0, 3, 0, 3, 0, 3, 0, 3, 0, 3, 0, 3])


func test_bodies_that_start_on_one_point_step_apart_and_stay_on_the_floor():
	slab()
	bake()
	var brains := range(4).map(func(_index): return solid(Vector3(3, 0.2, 3)))
	for frame in 120:
		await frames(1)
		assert_between(brains.map(where).map(func(at): return at.y).max(), -0.01, 0.25)
	brains.map(keep_apart(brains))


func test_a_body_that_is_added_and_then_placed_shoves_nobody():
	slab()
	bake()
	var sentry := solid(Vector3(0.3, 0, 0))
	sentry.movement = AIBrain.MOVEMENT_SLIDE
	await seconds(0.5)
	solid(Vector3.ZERO).get_parent().position = Vector3(9, 0, 0)
	await seconds(0.5)
	assert_near(where(sentry), Vector3(0.3, 0, 0), 0.01)


func test_with_avoidance_off_it_walks_round_a_bystander_and_into_its_target():
	slab()
	bake()
	var people := [character(), character()]
	for index in 2:
		people[index].add_child(WitsTarget.new())
		people[index].get_child(1).faction = ["enemy", "player"][index]
		people[index].get_child(1).position.y = 1.2
		people[index].position.z = -4 * (index + 1)
		add_child(people[index])
	var brain := walker(Vector3.ZERO)
	brain.get_parent().collision_mask = 3
	brain.get_parent().add_child(PerceptionSensor.new())
	brain.get_parent().get_child(-1).position.y = 1.6
	brain.get_parent().get_child(-1).reveal(people[1])
	brain.move_to(people[1].position, 3, 0.1)
	var nearest := [INF, INF]
	for frame in 200:
		await frames(1)
		for index in 2:
			nearest[index] = minf(nearest[index], where(brain).distance_to(people[index].position))
	assert_between(nearest[0], 2 * RADIUS + 0.02, 1.2)
	assert_near(nearest[1], 2 * RADIUS, 0.01)


func test_an_agent_that_the_engine_steers_avoids_one_of_wits():
	slab()
	bake()
	var sentry := avoider(Vector3.ZERO)
	sentry.face(Vector3.ONE)
	var body := Node3D.new()
	var agent := NavigationAgent3D.new()
	agent.avoidance_enabled = true
	body.add_child(agent)
	body.position = Vector3(-6, 0, 0.1)
	add_child(body)
	agent.target_position = Vector3(6, 0, 0)
	agent.velocity_computed.connect(func(safe): body.position += flat(safe) / 60)
	for frame in 360:
		agent.velocity = flat(agent.target_position - body.position).normalized() * 2
		await frames(1)
		assert_between(body.position.distance_to(where(sentry)), RADIUS + 0.4, INF)
	assert_true(body.position.x > 3)
