extends "res://scenes/motion/motion_case.gd"
## Agents that avoid each other, the player and obstacles.

const BOTH_PHYSICS_ENGINES := true
## Two agents nearer than this stand in each other.
const OVERLAP := 2 * RADIUS - 0.12
const DETERMINISTIC := ["test_the_same_seed_moves_a_crowd_the_same_way"]

var closest := INF
var farthest_off_mesh := 0.0


## Walks everybody to their goals, and checks that nobody overlapped or left the mesh.
func walk_together(brains: Array, goals: Array, limit: float, within := 0.5) -> void:
	for i in brains.size():
		brains[i].move_to(goals[i], 2.5, within)
	await frames(4)
	var watch := func(brain):
		if Engine.get_physics_frames() % 3 == 0:
			farthest_off_mesh = maxf(farthest_off_mesh, off_mesh(brain))
			for other in brains.slice(0, brains.find(brain)):
				closest = minf(closest, where(brain).distance_to(where(other)))
	await journeys(brains, limit, watch)
	for brain in brains:
		assert_eq(news[brain], ["arrived"], "%s at %s" % [brain.id, where(brain)])
	assert_between(closest, OVERLAP, INF)
	assert_between(farthest_off_mesh, 0, 0.15)


func rows(count: int, corner: Vector3) -> Array:
	return range(count).map(func(i): return corner + Vector3(floori(i / 5.0), 0, i % 5) * 1.2)


func test_two_pass_head_on_in_a_corridor_that_has_room_for_both():
	slab()
	for side in [-1, 1]:
		wall(0, side * 1.5, 40, 0.5)
	bake()
	var ends := [Vector3(-6, 0, 0), Vector3(6, 0, 0)]
	await walk_together(ends.map(avoider), [ends[1], ends[0]], 7)


func test_two_pass_head_on_on_a_ramp():
	two_floors()
	bake()
	var ends := [Vector3(22, 0, 0), Vector3(10, UPSTAIRS, 0)]
	await walk_together(ends.map(avoider), [ends[1], ends[0]], 8)


func test_twenty_share_one_door():
	slab()
	wall_with_door(2)
	bake()
	await walk_together(rows(20, Vector3(-8, 0, -2.4)).map(avoider), rows(20, Vector3(5, 0, -2.4)), 40)


func test_twenty_who_collide_share_a_door_upstairs_in_both_directions():
	two_floors()
	wall_with_door(2.5, UPSTAIRS)
	bake()
	var left := rows(10, Vector3(-7, UPSTAIRS, -2.4))
	var right := rows(10, Vector3(6, UPSTAIRS, -2.4))
	var brains := (left + right).map(avoider)
	for brain in brains:
		brain.get_parent().collision_mask = 3
	await walk_together(brains, right + left, 50)


func test_twenty_sent_to_one_point_gather_round_it():
	slab()
	wall_with_door(2)
	bake()
	var brains := rows(20, Vector3(-8, 0, -2.4)).map(func(at): return avoider(at, Node3D.new()))
	await walk_together(brains, brains.map(func(_brain): return Vector3(8, 0, 0)), 40)
	for brain in brains:
		assert_near(where(brain), Vector3(8, 0, 0), 4.0)


func test_agents_on_different_floors_ignore_each_other():
	two_floors()
	bake()
	var brains := [avoider(Vector3(-4, 0, 0)), avoider(Vector3(4, UPSTAIRS, 0))]
	brains[0].move_to(Vector3(4, 0, 0))
	brains[1].move_to(Vector3(-4, UPSTAIRS, 0))
	await journeys(brains, 6, func(brain): assert_near(where(brain).z, 0.0, 0.01))


func test_the_higher_priority_keeps_its_line():
	slab()
	bake()
	var brains := [avoider(Vector3(-5, 0, 0)), avoider(Vector3(5, 0, 0))]
	brains[1].get_node("../Agent").avoidance_priority = 0.2
	brains[0].move_to(Vector3(5, 0, 0))
	brains[1].move_to(Vector3(-5, 0, 0))
	var swerves := {brains[0]: 0.0, brains[1]: 0.0}
	await journeys(brains, 8, func(brain): swerves[brain] = maxf(swerves[brain], absf(where(brain).z)))
	assert_between(swerves[brains[0]], 0, 0.1)
	assert_between(swerves[brains[1]], 0.7, 1.5)


func test_with_avoidance_off_they_walk_through_each_other():
	slab()
	bake()
	var brains := [walker(Vector3(-3, 0, 0)), walker(Vector3(3, 0, 0))]
	for brain in brains:
		brain.move_to(-where(brain))
	await journeys(brains, 5, func(brain): assert_near(where(brain).z, 0.0, 0.01))


func player(at: Vector3) -> Node3D:
	var body := character()
	body.add_child(WitsTarget.new())
	body.position = at
	add_child(body)
	return body


func test_it_walks_round_the_player_obstacles_and_the_games_own_agents():
	slab()
	bake()
	player(Vector3(-6, 0, 0))
	var barrel := NavigationObstacle3D.new()
	barrel.radius = 1
	var fence := NavigationObstacle3D.new()
	fence.vertices = [Vector3(-0.5, 0, -1), Vector3(0.5, 0, -1), Vector3(0.5, 0, 1), Vector3(-0.5, 0, 1)]
	fence.position.x = 6
	var stranger := Node3D.new()
	stranger.position.x = 12
	stranger.add_child(NavigationAgent3D.new())
	stranger.get_child(0).avoidance_enabled = true
	for node in [barrel, fence, stranger]:
		add_child(node)
	var brain := avoider(Vector3(-10, 0, 0))
	brain.move_to(Vector3(16, 0, 0), 3)
	var watch := func(_brain):
		for thing in [[-6, RADIUS], [0, 1], [6, 0.5], [12, 0.5]]:
			assert_between(where(brain).distance_to(Vector3(thing[0], 0, 0)), thing[1] + RADIUS - 0.05, INF)
	await journeys([brain], 14, watch)
	assert_arrived(brain, Vector3(16, 0, 0))
	news[brain].clear()
	brain.move_to(Vector3.ZERO, 6)
	await journeys([brain])
	assert_eq(news[brain], ["unreachable"], "the goal is inside the barrel")


func test_one_who_stands_makes_way_for_an_agent_but_not_for_the_player():
	slab()
	wall_with_door(1.6)
	bake()
	var sentry := avoider(Vector3.ZERO)
	var intruder := player(Vector3(-3, 0, 0))
	await create_tween().tween_property(intruder, "position:x", 9.0, 3).finished
	assert_near(where(sentry), Vector3.ZERO, 0.01)
	var brain := avoider(Vector3(-4, 0, 0))
	brain.move_to(Vector3(5, 0, 2))
	await journeys([brain], 12)
	assert_arrived(brain, Vector3(5, 0, 2))


func test_a_file_of_chasers_surrounds_its_target():
	slab()
	bake()
	player(Vector3.ZERO)
	var brains := range(8).map(func(i): return avoider(Vector3(-6 - i, 0, 0)))
	for brain in brains:
		brain.arrived.connect(brain.face.bind(Vector3.ZERO))
	await walk_together(brains, brains.map(func(_brain): return Vector3.ZERO), 20, 2)
	for brain in brains:
		assert_between(where(brain).length(), 0.8, 2.05)
	assert_true(brains.any(func(brain): return where(brain).x > 0.5), "some have gone round to the far side")


func test_a_group_spreads_across_a_corridor_at_a_corner():
	slab()
	wall(-10, 10, 20, 20)
	wall(-7, -7.5, 26, 3)
	wall(7.5, 7, 3, 26)
	bake()
	var brains := range(8).map(func(i): return avoider(Vector3(-8 - i * 1.3, 0, -1), Node3D.new()))
	var lanes := {}
	for brain in brains:
		brain.move_to(Vector3(1, 0, 18), 2.5, 3)
	await journeys(brains, 25, func(brain): lanes[brain] = maxf(lanes.get(brain, 0.0), where(brain).x))
	assert_between(lanes.values().max() - lanes.values().min(), 1.0, 5.0)


func test_the_same_seed_moves_a_crowd_the_same_way():
	slab()
	wall_with_door(2)
	bake()
	await frames(3)
	var runs := []
	for run in 2:
		news.clear()
		var brains := rows(10, Vector3(-5, 0, -2.4)).map(func(at): return avoider(at, Node3D.new()))
		for brain in brains:
			brain.move_to(Vector3(6, 0, 3))
		await seconds(5)
		runs.append(brains.map(where))
		for brain in brains:
			brain.get_parent().free()
	assert_eq(runs[0], runs[1])


func test_a_corpse_is_not_pushed_about_and_blocks_no_door():
	slab()
	wall_with_door(1.6)
	bake()
	var corpse := avoider(Vector3.ZERO)
	await seconds(0.5)
	corpse.get_parent().get_child(0).disabled = true
	await seconds(1)
	var lay_at := where(corpse)
	var brain := avoider(Vector3(-5, 0, 0))
	brain.move_to(Vector3(5, 0, 0))
	await journeys([brain], 7)
	assert_arrived(brain, Vector3(5, 0, 0))
	assert_eq(where(corpse), lay_at)


func test_the_engine_stops_avoiding_for_an_agent_as_soon_as_its_brain_starts():
	slab()
	bake()
	await frames(5)
	var brains := range(40).map(func(index): return avoider(Vector3(index - 20, 0, 0)))
	await frames(3)
	for brain in brains:
		assert_false(NavigationServer3D.agent_get_avoidance_enabled(brain.get_parent().get_node("Agent").get_rid()))
