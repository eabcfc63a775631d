@tool
extends "tree_case.gd"


func select(node: Node, main_screen: String) -> void:
	EditorInterface.set_main_screen_editor(main_screen)
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await settle()


## A guard with a route, and a noise emitter. `place` turns meters on the ground into a position.
func level(types: Array, place: Callable) -> Node:
	var nodes := types.map(ClassDB.instantiate)
	var root: Node = nodes[0].duplicate()
	var route: Node = nodes[0].duplicate()
	for corner in [Vector2(-2, -1), Vector2(2, -1), Vector2(2, 2), Vector2(-2, 2)]:
		route.add_child(nodes[0].duplicate(), true)
		route.get_child(-1).position = place.call(corner)
	var brain := AIBrain.new()
	brain.patrol_route = route
	nodes[0].name = "Guard"
	nodes[0].position = place.call(Vector2.ZERO)
	nodes[1].name = "Eyes"
	nodes[1].sight_range = 2
	nodes[1].peripheral_field_of_view = 200
	nodes[1].peripheral_range = 1
	nodes[2].radius = 1
	nodes[2].position = place.call(Vector2(-3, -3))
	nodes[3].position = place.call(Vector2(5, -3))
	nodes[0].add_child(nodes[1])
	nodes[0].add_child(brain, true)
	for node in [nodes[0], route, nodes[2], nodes[3]]:
		root.add_child(node, true)
	return await open_scene(root)


func test_handles_set_a_cones_range_and_angle_in_3d():
	var types := ["Node3D", "PerceptionSensor", "NoiseEmitter", "WitsSightZone"]
	var root := await level(types, func(at): return Vector3(at.x, 0, at.y))
	var eyes: PerceptionSensor = root.get_node("Guard/Eyes")
	await select(eyes, "3D")
	var viewport := EditorInterface.get_editor_viewport_3d()
	var on_screen := func(at):
		return viewport.get_parent().global_position + viewport.get_camera_3d().unproject_position(at)
	await screenshot("gizmos_3d")
	await drag(on_screen.call(Vector3(0, 0, -2)), on_screen.call(Vector3(0, 0, -3)))
	assert_near(eyes.sight_range, 3.0, 0.15)
	var edge := func(degrees): return Vector3.FORWARD.rotated(Vector3.DOWN, deg_to_rad(degrees)) * eyes.sight_range
	await drag(on_screen.call(edge.call(45)), on_screen.call(edge.call(20)))
	assert_near(eyes.field_of_view, 40.0, 2.0)
	await press(COMMAND | KEY_Z)
	await press(COMMAND | KEY_Z)
	assert_eq([eyes.sight_range, eyes.field_of_view], [2.0, 90.0])
	assert_true(root.get_node("Guard").get_gizmos().any(func(it): return it.get_plugin() == part("Gizmos").in_3d))


func test_a_handle_sets_a_cones_range_in_2d():
	var types := ["Node2D", "WitsSensor2D", "WitsNoiseEmitter2D", "WitsSightZone2D"]
	var eyes: WitsSensor2D = (await level(types, func(at): return at * 64 + Vector2(400, 350))).get_node("Guard/Eyes")
	await select(eyes, "2D")
	var overlay: Control = part("Gizmos").in_2d
	var handle: Vector2 = overlay.global_position + overlay.handles[0].at
	await drag(handle, handle + Vector2(3 * 32 * eyes.get_viewport_transform().get_scale().x, 0))
	assert_near(eyes.sight_range, 5.0, 0.15)
	await screenshot("gizmos_2d")
	await press(COMMAND | KEY_Z)
	assert_eq(eyes.sight_range, 2.0)


func test_a_selected_region_shows_its_high_and_low_cover():
	var region := NavigationRegion3D.new()
	# The floor, a wall and a crate.
	for box in [
		AABB(Vector3(-6, -1, -6), Vector3(12, 1, 12)),
		AABB(Vector3(-3, 0, -3), Vector3(3, 2, 0.5)),
		AABB(Vector3(1.5, 0, -1), Vector3.ONE)
	]:
		var body := StaticBody3D.new()
		var parts := [CollisionShape3D.new(), MeshInstance3D.new()]
		parts[0].shape = BoxShape3D.new()
		parts[0].shape.size = box.size
		parts[1].mesh = BoxMesh.new()
		parts[1].mesh.size = box.size
		parts.map(body.add_child.bind(true))
		body.position = box.get_center()
		region.add_child(body, true)
	region = await open_scene(region)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)
	await select(region.get_child(0), "3D")
	var gizmos = part("Gizmos").in_3d
	assert_eq(gizmos.cover.size(), 0)
	await select(region, "3D")
	var points: Array = gizmos.cover[region.get_instance_id()]
	assert_true(points.size() >= 8)
	assert_true(points.all(func(point): return point.high == (point.position.x < 0.8)), str(points))
	await screenshot("cover")
