extends "res://scenes/motion/motion_case.gd"
## Stairs, for every shape of body.

const BOTH_PHYSICS_ENGINES := true
const STEPS := 10


func shaped(shape: Shape3D) -> CharacterBody3D:
	var body := character()
	body.get_child(0).shape = shape
	body.get_child(0).position.y = 1
	return body


func each_shape() -> Array:
	var cuboid := BoxShape3D.new()
	cuboid.size = Vector3(0.7, 2, 0.7)
	var hull := ConvexPolygonShape3D.new()
	hull.points = range(16).map(func(i): return Vector3(0.45, i % 2 * 2 - 1, 0).rotated(Vector3.UP, (i >> 1) * TAU / 8))
	return [CapsuleShape3D.new(), CylinderShape3D.new(), cuboid, hull].map(shaped)


## A flight along x from 0, and the landing after it. With walls, they are as near as the bake allows.
func flight(riser: float, tread: float, has_walls: bool) -> Vector3:
	slab()
	for step in STEPS:
		var length := (STEPS - step) * tread + 4
		box(Vector3(step * tread + length / 2, (step + 0.5) * riser, 0), Vector3(length, riser, 4))
	for side in [-1, 1] if has_walls else []:
		box(Vector3(4, 3, side * 1.05), Vector3(8, 6, 0.5))
	bake()
	return Vector3(STEPS * tread + 2, STEPS * riser, 0)


func climb(riser: float, tread: float, speed: float, has_walls: bool, movement := AIBrain.MOVEMENT_AUTO) -> void:
	var top := flight(riser, tread, has_walls)
	var brains := each_shape().map(func(body): return walker(Vector3(-3, 0, 0.2), movement, body))
	var last := {}
	var watch := func(brain):
		var step: Vector3 = where(brain) - last.get(brain, where(brain))
		last[brain] = where(brain)
		assert_true(brain.is_grounded(), brain.id)
		assert_between(absf(step.y), 0.0, 0.1, "%s pops at %s" % [brain.id, where(brain)])
		if where(brain).x > -1 and where(brain).x < STEPS * tread:
			assert_between(flat(step).length() * 60, speed * 0.7, speed * 1.3, "%s at %s" % [brain.id, where(brain)])
			assert_between(over_ground(brain), -0.06, 0.6, "%s at %s" % [brain.id, where(brain)])
	await seconds(0.2)
	for goal in [top, Vector3(-3, 0, 0)]:
		for brain in brains:
			news[brain].clear()
			brain.move_to(goal, speed, 0.2)
		await journeys(brains, 15, watch)
		for brain in brains:
			assert_arrived(brain, goal)


func test_house_stairs_are_walked_smoothly():
	await climb(0.18, 0.28, 2, false)


func test_steep_stairs_are_run_smoothly():
	await climb(0.2, 0.25, 4, false)


func test_stairs_between_walls_are_walked_smoothly():
	await climb(0.18, 0.3, 2, true)


func test_a_body_that_always_slides_walks_stairs_smoothly():
	await climb(0.16, 0.3, 3, false, AIBrain.MOVEMENT_SLIDE)


func test_a_bake_with_a_higher_climb_is_walked():
	region.navigation_mesh.agent_max_climb = 0.75
	var top := flight(0.6, 1.2, false)
	var brains := each_shape().map(func(body): return walker(Vector3(-3, 0, 0), AIBrain.MOVEMENT_AUTO, body))
	brains.map(func(brain): brain.move_to(top, 3))
	await journeys(brains, 15)
	brains.map(assert_arrived.bind(top))


func test_a_body_that_stops_on_stairs_stands_on_its_tread():
	flight(0.18, 0.4, false)
	var brain := walker(Vector3(-3, 0, 0))
	brain.move_to(Vector3(2.2, 1.08, 0), 2, 0.05)
	await journeys([brain])
	await seconds(1)
	assert_near(where(brain).y, 1.08, 0.01)


func test_a_step_beyond_a_crack_that_the_bake_has_bridged_is_taken():
	for part in 6:
		box(Vector3(part * 4.2, -10 + part * 0.2, 0), Vector3(4.05 + part * 0.01, 20, 6))
	bake()
	var body := character()
	body.get_child(0).shape = CylinderShape3D.new()
	body.get_child(0).position.y = 1
	var brain := walker(Vector3.ZERO, AIBrain.MOVEMENT_AUTO, body)
	brain.move_to(Vector3(21, 1, 1), 2.5)
	await journeys([brain], 12)
	assert_arrived(brain, Vector3(21, 1, 1))
