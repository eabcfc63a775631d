extends "res://scenes/motion/motion_case.gd"
## Regions that change, layers, costs and links.


## A region of one rectangle, with no collider.
func tile(from: Vector2, to: Vector2) -> NavigationRegion3D:
	var added := add_region()
	added.navigation_mesh = rectangle(from, to)
	return added


func rectangle(from: Vector2, to: Vector2) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	var corners := [from, Vector2(to.x, from.y), to, Vector2(from.x, to.y)]
	mesh.vertices = PackedVector3Array(corners.map(func(corner): return Vector3(corner.x, 0, corner.y)))
	mesh.add_polygon(PackedInt32Array([0, 1, 2, 3]))
	return mesh


## Two banks with a gap from x = -2 to 2, and the bridge over it.
func banks_and_bridge() -> NavigationRegion3D:
	tile(Vector2(-8, -2), Vector2(-2, 2))
	tile(Vector2(2, -2), Vector2(8, 2))
	return tile(Vector2(-2, -2), Vector2(2, 2))


func try_crossing(layers := 1) -> String:
	var brain := walker(Vector3(-5, 0, 0), AIBrain.MOVEMENT_AUTO, Node3D.new())
	brain.get_node("../Agent").navigation_layers = layers
	await frames(4)
	brain.move_to(Vector3(5, 0, 0), 8)
	await journeys([brain])
	assert_between(where(brain).x, -2.1, 5.1)
	assert_eq(where(brain).x > 0, news[brain] == ["arrived"])
	return news[brain][0]


func test_it_follows_regions_that_are_disabled_moved_and_removed():
	var bridge := banks_and_bridge()
	assert_eq(await try_crossing(), "arrived")
	bridge.enabled = false
	assert_eq(await try_crossing(), "unreachable")
	bridge.enabled = true
	bridge.position.z = 20
	assert_eq(await try_crossing(), "unreachable")
	bridge.position.z = 0
	assert_eq(await try_crossing(), "arrived")
	bridge.free()
	assert_eq(await try_crossing(), "unreachable")


func test_it_keeps_to_its_navigation_layers():
	var bridge := banks_and_bridge()
	assert_eq(await try_crossing(1), "arrived")
	bridge.navigation_layers = 2
	assert_eq(await try_crossing(1), "unreachable")
	assert_eq(await try_crossing(3), "arrived")


func test_it_crosses_a_region_that_exists_only_in_the_server():
	banks_and_bridge().free()
	var bridge := NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(bridge, rectangle(Vector2(-2, -2), Vector2(2, 2)))
	NavigationServer3D.region_set_map(bridge, region.get_navigation_map())
	assert_eq(await try_crossing(), "arrived")
	NavigationServer3D.free_rid(bridge)


func test_it_walks_round_a_costly_region():
	for x in 3:
		for z in 2:
			var added := tile(Vector2(x * 4 - 6, z * 4 - 2), Vector2(x * 4 - 2, z * 4 + 2))
			added.travel_cost = 20 if [x, z] == [1, 0] else 1
	var brain := walker(Vector3(-5, 0, 0), AIBrain.MOVEMENT_AUTO, Node3D.new())
	brain.move_to(Vector3(5, 0, 0), 4)
	await journeys([brain], 10, func(_brain): assert_true(absf(where(brain).x) > 1.5 or where(brain).z > 1.8))
	assert_arrived(brain, Vector3(5, 0, 0))


func test_a_new_bake_turns_an_agent_that_is_under_way():
	slab()
	bake()
	var brain := walker(Vector3(-8, 0, 0), AIBrain.MOVEMENT_GLIDE)
	brain.move_to(Vector3(8, 0, 0), 4)
	await seconds(0.5)
	wall(0, 0, 1, 8)
	bake()
	await journeys([brain], 10, func(_brain): assert_true(absf(where(brain).x) > 0.7 or absf(where(brain).z) > 4))
	assert_arrived(brain, Vector3(8, 0, 0))


func linked_banks() -> NavigationLink3D:
	slab(10, 10, Vector3(-7, 0, 0))
	slab(10, 10, Vector3(7, 1, 0))
	bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(-3, 0, 3)
	link.end_position = Vector3(3, 1, 3)
	add_child(link)
	return link


func test_at_a_link_it_signals_and_waits_for_the_game():
	var link := linked_banks()
	var brain := walker(Vector3(-8, 0, 0))
	var reached := []
	brain.link_reached.connect(func(node, from, to): reached.append([node, from, to]))
	for way in [
		[link.start_position, link.end_position, Vector3(8, 1, 0)],
		[link.end_position, link.start_position, Vector3(-8, 0, 0)]
	]:
		brain.move_to(way[2], 4)
		assert_true(await until(func(): return not reached.is_empty()))
		await seconds(5)
		assert_near(where(brain), way[0], 0.3)
		await create_tween().tween_property(brain.get_parent(), "position", reached[0][2], 0.5).finished
		brain.finish_link()
		await journeys([brain])
		assert_arrived(brain, way[2])
		assert_eq(reached.size(), 1)
		assert_eq(reached[0][0], link)
		assert_near(reached[0][1], way[0], 0.3)
		assert_near(reached[0][2], way[1], 0.3)
		reached.clear()
		news[brain].clear()


func test_when_nobody_listens_it_crosses_a_link_by_itself():
	linked_banks()
	var brains := each_kind(Vector3(-8, 0, 0))
	for brain in brains:
		brain.move_to(Vector3(8, 1, 0), 4)
	await journeys(brains, 8)
	for brain in brains:
		assert_arrived(brain, Vector3(8, 1, 0))


func test_one_that_is_loaded_on_a_link_signals_again_unless_the_game_is_still_carrying_it():
	var link := linked_banks()
	link.name = "Link"
	var brain := walker(Vector3(-8, 0, 0))
	var reached := []
	brain.link_reached.connect(func(node, from, to): reached.append([node, from, to]))
	brain.move_to(Vector3(8, 1, 0), 4)
	assert_true(await until(func(): return not reached.is_empty()))
	var midway: Vector3 = reached[0][1].lerp(reached[0][2], 0.5)
	brain.get_parent().position = midway
	await frames(2)
	var state := brain.save_state()
	assert_eq(brain.load_state(state), OK)
	await frames(2)
	assert_eq(reached.size(), 1)
	for round in [1, 2]:
		brain.get_parent().position = reached[-1][2]
		brain.finish_link()
		await journeys([brain])
		assert_arrived(brain, Vector3(8, 1, 0))
		news[brain].clear()
		brain.get_parent().position = midway
		assert_eq(brain.load_state(state), OK)
		await frames(2)
		assert_eq(reached.size(), 1 + round)
		assert_eq(reached[-1][0], link)
		assert_near(reached[-1][1], midway, 0.01)
