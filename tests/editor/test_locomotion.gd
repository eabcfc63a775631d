@tool
extends "tree_case.gd"

var preview: Node


func before_each():
	await super()
	preview = part("Gizmos").locomotion


func select(node: Node, main_screen := "3D") -> void:
	EditorInterface.set_main_screen_editor(main_screen)
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await settle()


func zoom_out(notches: int) -> void:
	for notch in notches:
		await click(EditorInterface.get_editor_viewport_3d().get_parent(), MOUSE_BUTTON_WHEEL_DOWN)
	await seconds(0.3)


func solid(body: Node3D, box: AABB) -> Node3D:
	var parts := [CollisionShape3D.new(), MeshInstance3D.new()]
	parts[0].shape = BoxShape3D.new()
	parts[0].shape.size = box.size
	parts[1].mesh = BoxMesh.new()
	parts[1].mesh.size = box.size
	parts[1].mesh.material = StandardMaterial3D.new()
	parts[1].mesh.material.albedo_color = Color.DIM_GRAY if body is StaticBody3D else Color.ORANGE
	for it in parts:
		it.position = box.get_center()
		body.add_child(it, true)
	return body


func add_brain(body: Node, properties: Dictionary) -> void:
	var brain := AIBrain.new()
	brain.behavior = load("res://addons/wits/presets/guard.tres")
	brain.locomotion = WitsLocomotion.new()
	for property in properties:
		brain.locomotion.set(property, properties[property])
	body.name = "Body"
	body.add_child(brain, true)


## Opens a baked level of boxes with an agent in it, and selects that agent's body.
func agent_among(boxes: Array, at: Vector3, properties: Dictionary) -> AIBrain:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	for box in boxes:
		region.add_child(solid(StaticBody3D.new(), box), true)
	var body := solid(CharacterBody3D.new(), AABB(Vector3(-0.25, 0, -0.25), Vector3.ONE / 2))
	body.position = at
	add_brain(body, properties)
	region.add_child(body)
	region = await open_scene(region)
	region.bake_navigation_mesh(false)
	await select(region.get_node("Body"))
	assert_true(await until(func(): return not preview.found.is_empty()))
	return region.get_node("Body/AIBrain")


func jumper() -> AIBrain:
	var pillars := [AABB(Vector3(-5, -1, -3), Vector3(4, 1, 5)), AABB(Vector3(0.5, -2, -3), Vector3(4, 1, 5))]
	return await agent_among(pillars, Vector3(-3, 0, 0), {jump_height = 0.5, jump_distance = 2.5, drop_height = 2})


func drawn(brain: AIBrain) -> AABB:
	var meshes: Array = preview.meshes_of(brain.get_parent()).values()
	return meshes[0].get_aabb() if meshes else AABB()


func eastward() -> Array:
	return preview.found.jumps.map(func(arc): return arc[0].x < arc[-1].x)


func fields() -> Dictionary:
	var found := {}
	for field in controls("EditorProperty", EditorInterface.get_inspector()):
		var property := String(field.get_edited_property())
		if property != "script" and not property.begins_with("resource"):
			found[property] = field
	return found


func test_jumps_follow_the_limits_a_new_bake_and_the_selection():
	var brain := await jumper()
	assert_true(true in eastward() and false not in eastward(), "it only drops")
	brain.locomotion.jump_height = 1.5
	assert_true(await until(func(): return false in eastward()))
	await select(brain)
	assert_true(drawn(brain).has_volume())
	await screenshot("locomotion_jumps")
	var region: NavigationRegion3D = brain.owner
	region.get_child(1).position.x += 5
	region.bake_navigation_mesh(true)
	assert_true(await until(func(): return preview.found.jumps.is_empty()))
	brain.locomotion.jump_distance = 8
	assert_true(await until(func(): return drawn(brain).has_volume()))
	await select(region)
	assert_eq(drawn(brain), AABB())


func test_jumps_are_not_sought_during_a_drag_nor_after_a_move():
	var brain := await jumper()
	var before: Dictionary = preview.found
	for step in 10:
		brain.get_parent().position.z += 0.1
		await settle()
	assert_false(await until(func(): return not is_same(preview.found, before), 1.0))
	for step in 10:
		brain.locomotion.jump_height += 0.1
		await get_tree().process_frame
		assert_true(is_same(preview.found, before))
	assert_true(await until(func(): return false in eastward()))
	brain.get_parent().free()
	assert_true(await until(func(): return preview.found.is_empty()))


func test_a_flyer_shows_a_slice_of_air_that_follows_it():
	var boxes := [
		AABB(Vector3(-15, -1, -15), Vector3(30, 1, 30)),
		AABB(Vector3(-8, 0, -3), Vector3(7, 2, 0.3)),
		AABB(Vector3(1.5, 0, -3), Vector3(7, 2, 0.3)),
		AABB(Vector3(-3, 0, 1), Vector3(1, 3, 1))
	]
	var brain := await agent_among(boxes, Vector3.UP, {kind = WitsLocomotion.KIND_FLY})
	assert_near(drawn(brain).position.y, 1.25, 0.1)
	assert_false(preview.found.air.any(func(cube): return boxes.any(cube.grow(-0.01).intersects)))
	await zoom_out(9)
	await screenshot("locomotion_air")
	brain.get_parent().position = Vector3(40, 5, 0)
	assert_true(await until(func(): return absf(drawn(brain).get_center().x - 40) < 5))
	assert_near(drawn(brain).position.y, 5.25, 0.1)
	brain.get_parent().position = Vector3.ZERO
	assert_true(await until(func(): return drawn(brain).position.y < 1.5), "one on the ground shows the air over it")
	assert_true(drawn(brain).size.x > 10)


func test_a_vehicles_circles_turn_with_it():
	var ground := [AABB(Vector3(-6, -1, -6), Vector3(12, 1, 12))]
	var brain := await agent_among(ground, Vector3.ZERO, {kind = WitsLocomotion.KIND_DRIVE, turn_radius = 1.5})
	assert_near(drawn(brain).size, Vector3(6, 0, 3), 0.1)
	await screenshot("locomotion_circles")
	brain.get_parent().rotation.y = PI / 2
	assert_near(drawn(brain).size, Vector3(3, 0, 6), 0.1)
	brain.locomotion = null
	assert_true(await until(func(): return drawn(brain) == AABB()))


func test_the_inspector_shows_one_kinds_properties_and_the_dock_follows_them():
	var root := Node2D.new()
	root.add_child(Node2D.new())
	root.get_child(0).position = Vector2(400, 200)
	add_brain(root.get_child(0), {})
	var brain: AIBrain = (await open_scene(root)).get_node("Body/AIBrain")
	await select(brain, "2D")
	EditorInterface.edit_resource(brain.locomotion)
	await settle()
	var own := [
		["step_height", "jump_height", "jump_distance", "drop_height"],
		["hover_height", "bank_angle"],
		["turn_radius", "reverse_speed"]
	]
	for kind in [1, 0, 2]:
		fields().kind.emit_changed(&"kind", kind)
		assert_true(await until(func(): return fields().keys() == ["kind", "acceleration"] + own[kind]), str(fields()))
	fields().turn_radius.emit_changed(&"turn_radius", 0.0)
	assert_true(await until(dock_warns.bind("cannot turn on the spot")))
	fields().turn_radius.emit_changed(&"turn_radius", 2.0)
	assert_true(await until(func(): return not dock_warns("cannot turn on the spot")))
	await screenshot("locomotion_inspector")
