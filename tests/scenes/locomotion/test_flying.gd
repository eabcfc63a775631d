extends "locomotion_case.gd"

const BOTH_PHYSICS_ENGINES := true


func before_each():
	super()
	slab(80, 80)


## A room of 8 by 4 by 8 m about the origin, with a window of 1.4 m in its wall at +Z.
func room() -> void:
	box(Vector3(0, 4, 0), Vector3(8.2, 0.2, 8.2))
	box(Vector3(0, 2, -4), Vector3(8.2, 4, 0.2))
	for side in [-1, 1]:
		box(Vector3(side * 4, 2, 0), Vector3(0.2, 4, 8.2))
		box(Vector3(side * 2.35, 2, 4), Vector3(3.3, 4, 0.2))
		box(Vector3(0, 2 + side * 1.35, 4), Vector3(8, 1.3, 0.2))


func assert_outside_walls(brain: AIBrain) -> void:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = 0.28
	query.transform.origin = where(brain)
	var hits := region.get_world_3d().direct_space_state.intersect_shape(query)
	if hits.any(func(hit): return hit.collider is StaticBody3D):
		fail("%s is in a wall at %s" % [brain.get_parent().get_class(), where(brain)])


func test_every_body_finds_the_window_with_no_mesh():
	room()
	for body in [ball(CharacterBody3D.new()), ball(Area3D.new()), Node3D.new(), ball(RigidBody3D.new())]:
		var brain := mover(Vector3(1, 2, -12), FLYER, body)
		assert_eq(await send(brain, Vector3(-2, 0, -2), 6, 30, assert_outside_walls), "arrived", body.get_class())
		await seconds(1.5)
		assert_near(where(brain), Vector3(-2, 2, -2), 0.55, body.get_class())
		assert_eq(brain.get_warnings().size(), 1, str(brain.get_warnings()))
		body.free()


func test_a_floating_character_needs_no_resource_and_a_shutter_counts_only_while_it_is_there():
	room()
	var shutter := box(Vector3(0, 2, 4), Vector3(2, 2, 0.1), self, AnimatableBody3D.new())
	var body: CharacterBody3D = ball(CharacterBody3D.new())
	body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	var brain := mover(Vector3(6, 2, 9), {}, body)
	assert_eq(await send(brain, Vector3(0, 2, 0)), "unreachable")
	shutter.free()
	assert_eq(await send(brain, Vector3(0, 2, 0)), "arrived")


func test_a_swarm_gets_through_one_window_both_ways():
	room()
	var brains := []
	for index in 12:
		var side := 1 if index % 2 else -1
		var at := Vector3(index / 2.0 - 3, 2, 4 + side * 4)
		brains.append(mover(at, FLYER, ball(CharacterBody3D.new() if index < 6 else Area3D.new())))
		brains[-1].move_to(Vector3(at.x, 2, 4 - side * 5), 4)
	await journeys(brains, 60, assert_outside_walls)
	assert_eq(news.values(), brains.map(func(_brain): return ["arrived"]))


func test_a_fish_wanders_all_over_its_pond_and_never_leaves():
	var pond: Area3D = cuboid(Area3D.new(), Vector3(10, 4, 6), 0)
	pond.position = Vector3(0, 6, 0)
	add_child(pond)
	var brain := mover(pond.position, FLYER, Node3D.new())
	brain.flight_area = pond
	run_task(brain, {kind = "wander", radius = 12, speed = 5, wait = 0})
	var seen := AABB(pond.position, Vector3.ZERO)
	for frame in 1800:
		await frames(1)
		seen = seen.expand(where(brain))
	assert_true(AABB(Vector3(-5, 4, -3), Vector3(10, 4, 6)).encloses(seen) and seen.get_volume() > 60, str(seen))
	assert_eq(news[brain].count("arrived"), news[brain].size())
	run_task(brain, {kind = "wait", seconds = 100})
	assert_eq(await send(brain, Vector3(20, 6, 0)), "unreachable")


func test_it_keeps_its_distance_and_strafes_at_its_height():
	wall(0, -6, 30, 1)
	var brain := mover(Vector3(0, 2, -2), FLYER, ball(Area3D.new()))
	var keys := {at = vector(Vector3.ZERO)}
	run_task(brain, {kind = "keep_distance", from = "at", min = 7, max = 9, speed = 4}, keys)
	await seconds(5)
	assert_between(where(brain).length(), 6.9, 9)
	var before := where(brain)
	run_task(brain, {kind = "strafe", around = "at", seconds = 100, speed = 3}, keys)
	var furthest := 0.0
	for frame in 300:
		await frames(1)
		assert_outside_walls(brain)
		furthest = maxf(furthest, where(brain).distance_to(before))
	assert_true(furthest > 3 and absf(where(brain).y - 2) < 0.2, str(where(brain)))


func test_a_query_gives_points_in_the_air_and_none_in_a_collider():
	box(Vector3(5, 2, 0), Vector3(6, 4, 6))
	var brain := mover(Vector3(0, 2, 9), FLYER, Node3D.new())
	var find := {kind = "find_position", around = "at", radius = 5, store = "found"}
	find.merge({generator = "ring", tests = [{test = "distance", to = "far", max = 30, weight = -1}]})
	run_once(brain, find, {at = vector(Vector3.ZERO), far = vector(Vector3(9, 0, 0)), found = vector(Vector3.ZERO)})
	await seconds(1)
	var found: Vector3 = brain.get_value("found")
	assert_true(found.y == 2 and absf(found.z) > 3, str(found))


func test_it_banks_only_if_asked():
	for angle in [0.0, 30.0]:
		var brain := mover(Vector3(0, 5, 20), FLYER.merged({bank_angle = angle}), Node3D.new())
		brain.move_to(Vector3(0, 5, -30), 6)
		await seconds(1)
		var tilts := [0.0]
		await send(brain, Vector3(-20, 5, 10), 6, 20, func(_brain): tilts.append(brain.get_parent().basis.x.y))
		await seconds(2)
		assert_between(tilts.max(), angle / 150, angle / 57)
		assert_near(brain.get_parent().basis.y, Vector3.UP, 0.01)
		brain.get_parent().free()


func test_a_2d_flyer_goes_round_colliders():
	var barrier := StaticBody2D.new()
	barrier.add_child(CollisionShape2D.new())
	barrier.get_child(0).shape = RectangleShape2D.new()
	barrier.get_child(0).shape.size = Vector2(20, 300)
	add_child(barrier)
	var body := Node2D.new()
	var brain := AIBrain.new()
	brain.locomotion = locomotion(FLYER)
	body.add_child(brain)
	body.position.x = -100
	add_child(body)
	brain.move_to(Vector2(100, 0), 6)
	await until(func(): return body.position.x > 0, 10)
	assert_between(absf(body.position.y), 160, 230)
	await brain.arrived
	assert_near(body.position, Vector2(100, 0), 17)


func test_it_does_not_take_the_underside_of_a_terrain_for_air():
	region.get_child(0).free()
	var generator = preload("res://bench/walking/levels.gd").new(5)
	generator.region = region
	generator.terrain(40, 0.08, 6.0, 0)
	await frames(2)
	var on_ground := func(x, z):
		var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 20, z), Vector3(x, -20, z))
		return region.get_world_3d().direct_space_state.intersect_ray(ray).position
	var brain := mover(on_ground.call(20, 20) + Vector3.UP, FLYER.merged({hover_height = 0.0}), ball(Area3D.new()))
	for errand in 12:
		var goal: Vector3 = on_ground.call(3 + errand * 13 % 35, 3 + errand * 22 % 35)
		assert_eq(await send(brain, goal, 8, 20, assert_outside_walls), "arrived")
