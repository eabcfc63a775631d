extends "res://scenes/motion/motion_case.gd"
## Paths on every kind of map, with the engine's own query as the oracle.

const Levels := preload("res://bench/walking/levels.gd")

var rng := RandomNumberGenerator.new()


func node_walker(at: Vector3) -> AIBrain:
	return walker(at, AIBrain.MOVEMENT_AUTO, Node3D.new())


## Squares of 2 m, for the cells of a `side` by `side` grid that `keeps`.
func squares(side: int, keeps: Callable) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.vertices = range((side + 1) ** 2).map(func(i): return Vector3(i % (side + 1), 0, floori(i / (side + 1.0))) * 2)
	for index in side * side:
		var cell := Vector2i(index % side, floori(index / float(side)))
		var first := cell.y * (side + 1) + cell.x
		if keeps.call(cell):
			mesh.add_polygon([first, first + 1, first + side + 2, first + side + 1])
	return mesh


func engine_has_map(point: Vector3) -> bool:
	var map := region.get_navigation_map()
	return (
		NavigationServer3D.map_get_iteration_id(map) > 0
		and NavigationServer3D.map_get_closest_point(map, point) == point
	)


func cost_of(path: PackedVector3Array, rate_at: Callable) -> float:
	var cost := 0.0
	for index in range(1, path.size()):
		for step in 50:
			cost += (
				path[index].distance_to(path[index - 1])
				/ 50
				* rate_at.call(path[index - 1].lerp(path[index], (step + 0.5) / 50))
			)
	return cost


func test_paths_reach_what_the_engines_do_and_cost_no_more():
	rng.seed = 3
	var kinds := range(400).map(func(_cell): return [0, 0, 0, 0, 0, 0, 1, 1, 2, 3][rng.randi() % 10])
	kinds[0] = 0
	for kind in 3:
		var part := add_region()
		part.navigation_mesh = squares(20, func(cell): return kinds[cell.y * 20 + cell.x] == kind)
		part.travel_cost = [1.0, 3.0, 1.0][kind]
		part.navigation_layers = [1, 1, 2][kind]
		part.use_edge_connections = false
	assert_true(await until(engine_has_map.bind(Vector3(1, 0, 1))))
	var open := range(400).filter(func(index): return kinds[index] < 2)
	var pick := func():
		var index: int = open[rng.randi() % open.size()]
		return Vector3(index % 20 * 2 + 1, 0, floori(index / 20.0) * 2 + 1)
	var rate_at := func(at: Vector3):
		var near := [Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)].map(
			func(by): return at + by * 0.25
		)
		return (
			1.0
			if near.any(func(it): return kinds[clampi(it.z / 2, 0, 19) * 20 + clampi(it.x / 2, 0, 19)] == 0)
			else 3.0
		)
	var trips := range(60).map(func(_trip): return [node_walker(pick.call()), pick.call()])
	trips.map(func(trip): trip[0].move_to(trip[1], 0.001, 0.01))
	await frames(10)
	var costs := Vector2.ZERO
	for trip in trips:
		var own: PackedVector3Array = PackedVector3Array([where(trip[0])]) + trip[0].get_path_points()
		Engine.print_error_messages = false
		var engines := NavigationServer3D.map_get_path(region.get_navigation_map(), own[0], trip[1], true)
		Engine.print_error_messages = true
		assert_eq(own[-1].distance_to(trip[1]) < 0.1, engines[-1].distance_to(trip[1]) < 0.1, "to %s" % trip[1])
		if engines[-1].distance_to(trip[1]) < 0.1:
			costs += Vector2(cost_of(own, rate_at), cost_of(engines, rate_at))
	assert_between(costs.x / costs.y, 0.7, 1.02)


func test_a_goal_past_the_engines_limit_of_polygons_is_reached_and_the_map_is_read_over_several_frames():
	region.navigation_mesh = squares(100, func(cell): return cell.x != 50 or cell.y > 97)
	var brain := node_walker(Vector3(95, 0, 3))
	brain.move_to(Vector3(107, 0, 3), 40)
	await frames(3)
	assert_eq(brain.get_path_points().size(), 0)
	await journeys([brain], 20)
	assert_arrived(brain, Vector3(107, 0, 3))


func test_it_walks_on_a_turned_grid_maps_own_navigation():
	var library := MeshLibrary.new()
	for item in 2:
		library.create_item(item)
		library.set_item_navigation_mesh(item, squares(1, func(_cell): return true))
		library.set_item_navigation_mesh_transform(item, Transform3D(Basis(), Vector3(-1, -1, -1)))
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.bake_navigation = true
	grid.rotation.y = 0.6
	add_child(grid)
	for index in 5:
		for cell in [Vector3i(index, 0, 0), Vector3i(4, 0, index), Vector3i(index, 0, 4)]:
			grid.set_cell_item(cell, index % 2)
	var brain := node_walker(grid.to_global(Vector3(1, 0, 1)))
	var before := paths_asked()
	brain.move_to(grid.to_global(Vector3(1, 0, 9)), 6)
	var watch := func(_brain):
		var at := grid.to_local(where(brain))
		assert_true(at.z < 2.01 or at.z > 7.99 or at.x > 7.99, str(at))
	await journeys([brain], 10, watch)
	assert_arrived(brain, grid.to_global(Vector3(1, 0, 9)))
	assert_between(paths_asked() - before, 1, 4, "searched in core")
	assert_eq(Array(brain.get_warnings()).filter(func(it): return "navigation" in it), [])


func test_a_tile_polygon_that_a_script_sets_at_run_time_is_walked():
	var script := GDScript.new()
	script.source_code = """extends TileMapLayer
func _use_tile_data_runtime_update(cell): return cell == Vector2i(3, 0)
func _tile_data_runtime_update(_cell, data):
	data.set_navigation_polygon(0, get_cell_tile_data(Vector2i.ZERO).get_navigation_polygon(0))
"""
	script.reload()
	var layer: TileMapLayer = script.new()
	layer.tile_set = Levels.tile_set()
	for x in 7:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i(int(x == 3), 0))
	var body := Node2D.new()
	body.position = Vector2(8, 8)
	body.add_child(NavigationAgent2D.new())
	body.add_child(AIBrain.new())
	layer.add_child(body)
	add_child(layer)
	body.get_child(1).move_to(Vector2(104, 8), 2, 0.1)
	assert_true(await until(func(): return body.position.x > 100, 4))


func test_beside_a_region_that_only_the_server_has_agents_keep_to_the_rest_of_the_mesh():
	slab(10, 10)
	bake()
	var far := NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(far, squares(2, func(_cell): return true))
	NavigationServer3D.region_set_transform(far, Transform3D(Basis(), Vector3(50, 0, 0)))
	NavigationServer3D.region_set_map(far, region.get_navigation_map())
	var brains := [node_walker(Vector3.ZERO), node_walker(Vector3(50.5, 0, 0.5))]
	await seconds(0.3)
	brains[0].push(Vector3(30, 0, 0))
	brains[1].move_to(Vector3(53, 0, 3))
	await journeys([brains[1]])
	assert_arrived(brains[1], Vector3(53, 0, 3))
	assert_near(where(brains[0]).x, 4.4, 0.2)
	NavigationServer3D.free_rid(far)


func test_a_level_that_replaces_another_is_never_walked_by_the_old_mesh():
	for height in [8.0, 0.0, 1.2]:
		region.free()
		region = add_region()
		slab(20, 20, Vector3(0, height, 0))
		bake()
		var brain := node_walker(Vector3(0, height, 0))
		brain.move_to(Vector3(3, height, 0), 6)
		await journeys([brain], 5, func(_brain): assert_near(where(brain).y, height, 0.05))
		assert_arrived(brain, Vector3(3, height, 0))
		brain.get_parent().free()


func test_a_simplified_path_keeps_its_link():
	slab(30, 6)
	wall(0, 0, 0.4, 6)
	bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(-1.5, 0, 0)
	link.end_position = Vector3(1.5, 0, 0)
	add_child(link)
	var brain := walker(Vector3(-6, 0, 0))
	brain.get_node("../Agent").simplify_path = true
	brain.get_node("../Agent").simplify_epsilon = 3
	var links := []
	brain.link_reached.connect(func(node, _from, _to): links.append(node))
	brain.move_to(Vector3(6, 0, 0), 4)
	await seconds(3)
	assert_eq([links, brain.get_parent().velocity], [[link], Vector3.ZERO])


func test_it_goes_round_a_beam_that_is_too_low_and_names_one_that_it_cannot():
	slab(16, 16)
	var beam := box(Vector3(0, 2.15, -2), Vector3(1, 1, 12))
	bake()
	var brain := walker(Vector3(-4, 0, -5))
	brain.move_to(Vector3(4, 0, -5), 3)
	await journeys([brain], 20)
	assert_arrived(brain, Vector3(4, 0, -5))
	beam.get_child(0).shape.size.z = 30
	news[brain].clear()
	expect_warning("is too low for this body")
	brain.move_to(Vector3(-4, 0, -5), 3)
	await journeys([brain], 20)
	await frames(2)
	assert_eq(news[brain], ["stuck"])
	assert_true("way at (1, 0, " in "".join(brain.get_warnings()), str(brain.get_warnings()))


func test_a_shut_door_sends_it_to_the_other():
	slab(30, 60)
	for part in [[-15.5, 29], [11, 20], [26.5, 7]]:
		wall(0, part[0], 0.3, part[1])
	bake()
	wall(0, 0, 0.1, 2, self)
	var brains := [walker(Vector3(-4, 0, 1), AIBrain.MOVEMENT_SLIDE), walker(Vector3(-5, 0, -2))]
	brains.map(func(brain): brain.move_to(Vector3(4, 0, 0), 5))
	await journeys(brains, 20)
	brains.map(assert_arrived.bind(Vector3(4, 0, 0)))


func test_it_gets_round_corners_at_any_tick_rate_and_time_scale():
	slab(30, 20)
	wall(-4, -3, 1, 14)
	wall(4, 3, 1, 14)
	bake()
	for setting in [[8, 1, 12], [60, 12, 9]]:
		Engine.physics_ticks_per_second = setting[0]
		Engine.time_scale = setting[1]
		var brains := each_kind(Vector3(-10, 0, -8))
		brains.map(func(brain): brain.move_to(Vector3(10, 0, 8), setting[2]))
		await journeys(brains, 30)
		brains.map(assert_arrived.bind(Vector3(10, 0, 8)))
	Engine.physics_ticks_per_second = 60


func test_warnings_ignore_another_maps_region_and_a_mesh_that_a_script_baked():
	slab(20, 20)
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(region.navigation_mesh, source, region)
	source.add_projected_obstruction([Vector3(2, 0, 2), Vector3(4, 0, 2), Vector3(4, 0, 4)], -1, 3, true)
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, source)
	var map := NavigationServer3D.map_create()
	var narrow := add_region()
	narrow.navigation_mesh = squares(1, func(_cell): return true)
	narrow.navigation_mesh.agent_radius = 0.25
	narrow.set_navigation_map(map)
	var brain := walker(Vector3.ZERO)
	run_task(brain, {kind = "patrol"})
	for look in 40:
		OS.delay_msec(5)
		await frames(1)
		assert_eq(brain.get_warnings(), PackedStringArray())
	narrow.free()
	NavigationServer3D.free_rid(map)
