extends "res://scenes/motion/motion_case.gd"
## Seeded levels that nobody laid out for the walkers' convenience.

const BOTH_PHYSICS_ENGINES := true

var rng := RandomNumberGenerator.new()


func clutter(count: int, height: float, half: float) -> void:
	for i in count:
		var at := Vector3(rng.randf_range(-half, half), height, rng.randf_range(-half, half))
		wall(at.x, at.z, rng.randf_range(0.3, 6), rng.randf_range(0.3, 2)).rotation.y = rng.randf() * TAU
		region.get_child(-1).position.y += height


## A point on the ground that the engine can reach from `home`.
func reachable(home: Vector3, half: float, top: float) -> Vector3:
	var map := region.get_navigation_map()
	for attempt in 100:
		var near := Vector3(rng.randf_range(-half, half), rng.randf_range(0, top), rng.randf_range(-half, half))
		var point := NavigationServer3D.map_get_closest_point(map, near)
		if NavigationServer3D.map_get_path(map, home, point, true)[-1].distance_to(point) < 0.01:
			var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 0.6, point + Vector3.DOWN * 2, 1)
			return region.get_world_3d().direct_space_state.intersect_ray(ray).get("position", home)
	return home


## The engine's default capsule, which is exactly as wide as the default bake allows.
func default_capsule() -> CharacterBody3D:
	var body := character()
	body.get_child(0).shape = CapsuleShape3D.new()
	body.get_child(0).position.y = 1
	return body


func run_errands(home: Vector3, half: float, top: float, highest_feet: float) -> void:
	bake()
	await frames(4)
	var brains := []
	for i in 12:
		var body: Node3D = [character, default_capsule, Node3D.new][i % 3].call()
		brains.append(walker(reachable(home, half, top) + Vector3.UP * 0.1, AIBrain.MOVEMENT_AUTO, body, i % 2 == 0))
	await seconds(0.5)
	for errand in 2:
		var goals := {}
		for brain in brains:
			news[brain].clear()
			goals[brain] = reachable(home, half, top)
			brain.move_to(goals[brain], rng.randf_range(3, 7))
		var watch := func(brain):
			if Engine.get_physics_frames() % 5 == 0 and brain.is_travelling():
				# A placed body samples level ground once a stride, so it can cut the low corner of a ramp.
				var lowest_feet := -0.1 if brain.get_parent() is CharacterBody3D else -0.25
				assert_between(over_ground(brain), lowest_feet, highest_feet, "%s at %s" % [brain.id, where(brain)])
		await journeys(brains, 45, watch)
		for brain in brains:
			assert_eq(news[brain], ["arrived"], "%s at %s, for %s" % [brain.id, where(brain), goals[brain]])


func test_every_reachable_goal_is_reached_among_clutter_on_two_floors():
	rng.seed = 0
	two_floors()
	clutter(22, 0, 11)
	clutter(10, UPSTAIRS, 9)
	await run_errands(Vector3(23, 0, 0), 16, 4, 0.5)


func test_every_reachable_goal_is_reached_over_hills():
	rng.seed = 1
	var hills := HeightMapShape3D.new()
	hills.map_width = 41
	hills.map_depth = 41
	hills.map_data = range(41 * 41).map(func(i): return 1.2 * sin(i % 41 / 4.0) * cos(floori(i / 41.0) / 5.0))
	slab().get_child(0).shape = hills
	clutter(8, -1, 14)
	await run_errands(Vector3(18, 0, 18), 17, 1, 0.15)
