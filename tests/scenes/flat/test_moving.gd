extends "res://scenes/flat/flat_case.gd"

const WEST := Vector3(-8, 0, 0)
const EAST := Vector3(8, 0, 0)
const MAZE := ["...#......", "...#.####.", "...#.#..#.", "...#.#.##.", ".....#...."]
const DETERMINISTIC := ["test_a_saved_state_replays_a_walk_exactly"]


func test_each_kind_of_body_walks_round_a_wall_and_faces_the_way_it_goes():
	build()
	level.add_wall(Vector3.ZERO, Vector3(1, 3, 8))
	var brains := each_kind(WEST)
	var beside_wall := func(brain): assert_true(absf(where(brain).x) > 0.5 or absf(where(brain).z) > 4.35)
	await send(brains, EAST, beside_wall)
	for brain in brains:
		assert_between(brain.get_facing().angle(), -0.7, 0.7)
		assert_near(brain.get_parent().rotation, -PI / 2, 0.001, "it stays upright")
		assert_true(brain.is_grounded())
		assert_eq(brain.get_warnings(), PackedStringArray())


func test_a_character_goes_round_what_the_bake_does_not_know():
	build()
	level.add_wall(Vector3.ZERO, Vector3(1, 3, 2), level)
	var outside := func(brain): assert_true(absf(where(brain).x) > 0.7 or absf(where(brain).z) > 1.2)
	await send([walker(WEST), walker(WEST, AIBrain.MOVEMENT_SLIDE)], EAST, outside)


func test_a_manual_body_is_moved_by_its_desired_velocity_in_pixels():
	build()
	var brain := walker(WEST, AIBrain.MOVEMENT_MANUAL)
	var speeds := []
	var move := func(_brain):
		speeds.append(brain.get_desired_velocity().length())
		brain.get_parent().position += brain.get_desired_velocity() / 60.0
	await send([brain], EAST, move)
	assert_near(speeds.max(), 4.0 * METRE, 0.5)
	assert_near(brain.get_desired_facing(), Vector2.RIGHT, 0.02)
	assert_near(brain.get_parent().rotation, -PI / 2)


func test_it_keeps_its_scale_under_a_moved_parent_and_a_new_position_is_a_teleport():
	build()
	level.position = Vector2(40, 20)
	var brain := walker(WEST, AIBrain.MOVEMENT_GLIDE, Node2D.new())
	brain.get_parent().scale = Vector2(2, 3)
	get_tree().create_timer(1.0, true, true).timeout.connect(func(): brain.get_parent().position.y = 300)
	await send([brain], EAST)
	assert_near(brain.get_parent().scale, Vector2(2, 3))


func test_a_push_is_in_pixels_a_second_and_a_wall_stops_it():
	build()
	level.add_wall(Vector3(0, 0, 2), Vector3(8, 3, 1), level)
	var brains := [walker(WEST), walker(Vector3.ZERO)]
	await frames(5)
	brains.map(func(brain): brain.push(Vector2(0, 8 * METRE)))
	await seconds(1.5)
	assert_near(where(brains[0]).z, 3.2, 0.15)
	assert_near(where(brains[1]).z, 1.1, 0.05)


func test_it_walks_on_the_navigation_of_tiles_and_follows_their_edits():
	build(0)
	var layer := tiles(MAZE)
	var brains := each_kind(Vector3(0.5, 0, 0.5))
	var on_ground := func(brain):
		var cell := layer.local_to_map(brain.get_parent().position)
		assert_true(layer.get_cell_atlas_coords(cell) == Vector2i.ZERO or brain == brains[2], str(cell))
	await send(brains, Vector3(7.5, 0, 2.5), on_ground)
	assert_eq(brains[0].get_warnings(), PackedStringArray())
	var paths = Wits.get_stats().paths
	await send(brains, Vector3(6.5, 0, 2.5))
	assert_eq(Wits.get_stats().paths, paths, "a straight way over tiles needs no query")
	layer.set_cell(Vector2i(9, 2), 0, Vector2i.RIGHT)
	await send(brains, Vector3(0.5, 0, 0.5), on_ground, "unreachable")


func test_a_link_is_announced_in_pixels():
	build()
	level.add_wall(Vector3.ZERO, Vector3(1, 3, 50))
	var link := NavigationLink2D.new()
	link.start_position = Vector2(-40, 0)
	link.end_position = Vector2(40, 0)
	add_child(link)
	var brain := walker(WEST)
	var reached := []
	var jump := func(node, from, to):
		reached.assign([node, from, to])
		brain.get_parent().position = to
		brain.finish_link()
	brain.link_reached.connect(jump)
	await send([brain], EAST)
	assert_eq(reached[0], link)
	assert_near(reached[1], link.start_position, 1.0)
	assert_near(reached[2], link.end_position, 1.0)


func test_it_avoids_other_agents_obstacles_and_the_player():
	build()
	var obstacle := NavigationObstacle2D.new()
	obstacle.radius = METRE
	obstacle.position = Level.pixels(Vector3(-4, 0, 0.1))
	add_child(obstacle)
	var others := [Vector3(-4, 0, 0.1), Vector3(0, 0, -0.1), Vector3(4, 0, 0.1)]
	var brains := [WEST, others[1]].map(func(at): return walker(at, AIBrain.MOVEMENT_GLIDE))
	brains.map(func(brain): brain.get_parent().get_node("NavigationAgent2D").avoidance_enabled = true)
	level.add_target(others[2])
	var keeps_clear := func(brain):
		assert_between(where(brain).distance_to(others[0]), 1.4, INF)
		assert_between(where(brain).distance_to(where(brains[1])), 0.9, INF)
		assert_between(where(brain).distance_to(others[2]), 0.8, INF)
	await send([brains[0]], EAST, keeps_clear)


func test_it_patrols_a_turned_path_and_waits_at_a_marker_facing_its_x():
	build()
	var path := Path2D.new()
	path.curve = Curve2D.new()
	path.curve.add_point(Vector2.ZERO)
	path.curve.add_point(Vector2(5 * METRE, 0))
	path.rotation = PI / 2
	add_child(path)
	var patrol := tree_of({kind = "patrol"})
	var on_path := level.add_agent(patrol)
	on_path.patrol_route = path
	var on_markers := level.add_agent(patrol, WEST, [WEST, WEST + Vector3.FORWARD * 3])
	on_markers.patrol_route.get_child(1).set_meta(&"wait", 100.0)
	on_markers.patrol_route.get_child(1).rotation = 2.0
	assert_true(await until(func(): return where(on_path).distance_to(Vector3(0, 0, 5)) < 0.6))
	await seconds(2.0)
	assert_near(on_markers.get_facing().angle(), 2.0, 0.05)


func test_a_saved_state_replays_a_walk_exactly():
	build()
	level.add_wall(Vector3.ZERO, Vector3(1, 3, 8))
	var brain := level.add_agent(tree_of({kind = "patrol"}), WEST, [WEST, EAST])
	await assert_replays(brain)


func test_warnings_name_2d_classes_and_pixels():
	build()
	level.region.navigation_polygon.agent_radius = 5.0
	var brains := [walker(WEST), walker(EAST, AIBrain.MOVEMENT_SLIDE, Node2D.new())]
	assert_true("radius is 12.80 px, but" in brains[0].get_warnings()[0], str(brains[0].get_warnings()))
	assert_true("Only a CharacterBody2D can slide" in brains[1].get_warnings()[0])
