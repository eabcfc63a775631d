extends "res://scenes/motion/motion_case.gd"
## Turning, reparenting, locked axes, gravity and the true width of colliders.

const BOTH_PHYSICS_ENGINES := true

const COUNTER := """extends WitsTask
var ticks := 0
func _enter(): body.get_meta("log").append("enter")
func _exit(_status): body.get_meta("log").append("exit")
func _tick(_delta):
	ticks += 1
	body.set_meta("ticks", ticks)
	return RUNNING
"""


func before_each():
	super()
	slab()
	bake()


func player(at: Vector3) -> Node3D:
	var body := Node3D.new()
	body.add_child(WitsTarget.new())
	body.position = at + Vector3.UP
	add_child(body)
	return body


func watcher(at: Vector3) -> AIBrain:
	var body := character()
	body.add_child(PerceptionSensor.new())
	body.get_child(1).position.y = 1.6
	return walker(at, AIBrain.MOVEMENT_AUTO, body)


func test_an_upright_body_does_not_turn_but_its_facing_and_its_sensor_do():
	var behind := player(Vector3(0, 0, 9))
	var brain := watcher(Vector3.ZERO)
	var sensor: PerceptionSensor = brain.get_parent().get_child(1)
	brain.turning = AIBrain.TURNING_NONE
	await seconds(0.5)
	assert_false(sensor.can_see(behind))
	brain.move_to(Vector3(0, 0, 2))
	await journeys([brain])
	await seconds(1)
	assert_true(sensor.can_see(behind))
	assert_near(brain.get_facing(), Vector3.BACK, 0.02)
	assert_eq(brain.get_parent().basis, Basis())
	brain.turning = AIBrain.TURNING_BODY
	await seconds(1)
	assert_near(facing(brain), brain.get_facing(), 0.001)


func test_a_2d_body_stays_upright_and_mirroring_it_does_not_turn_its_facing():
	var body := Node2D.new()
	var brain := AIBrain.new()
	body.add_child(brain)
	add_child(body)
	brain.move_to(Vector2(-100, -100))
	await brain.arrived
	assert_eq(body.rotation, 0.0)
	body.scale.x = -1
	await frames(3)
	assert_near(brain.get_facing(), Vector2(-1, -1).normalized(), 0.02)


func test_reparent_keeps_the_journey_the_tasks_and_the_memory():
	var room := Node3D.new()
	room.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 0, 5))
	add_child(room)
	var hero := player(Vector3(0, 0, -6))
	var brain := watcher(Vector3.ZERO)
	var body: Node3D = brain.get_parent()
	var script := GDScript.new()
	script.source_code = COUNTER
	script.reload()
	body.set_meta("log", [])
	var tree := BehaviorTreeResource.new()
	tree.root = script.new()
	brain.behavior = tree
	assert_true(await until(func(): return brain.get_target() == hero, 3))
	hero.position.z = 15
	brain.move_to(Vector3(8, 0, 0))
	await seconds(1)
	var ticks: int = body.get_meta("ticks")
	body.reparent(room)
	assert_eq([brain.get_target(), brain.is_travelling()], [hero, true])
	await journeys([brain])
	assert_arrived(brain, Vector3(8, 0, 0))
	assert_eq(body.get_meta("log"), ["enter", "exit", "enter"])
	assert_between(body.get_meta("ticks") - ticks, 15, 40)


func test_a_body_that_is_reused_elsewhere_in_the_same_frame_starts_afresh():
	var brain := walker(Vector3.ZERO)
	var body: Node3D = brain.get_parent()
	brain.move_to(Vector3(15, 0, 0))
	await seconds(0.5)
	remove_child(body)
	add_child(body)
	body.position = Vector3(-9, 0, 0)
	await seconds(0.5)
	assert_false(brain.is_travelling())


func test_locked_axes_are_kept():
	var brains := [walker(Vector3.ZERO), walker(Vector3(0, 2, 3))]
	brains[0].get_parent().axis_lock_linear_z = true
	brains[0].get_parent().axis_lock_angular_y = true
	brains[1].get_parent().axis_lock_linear_y = true
	brains.map(func(brain): brain.move_to(Vector3(6, 0, 3)))
	await seconds(6)
	assert_near(where(brains[0]), Vector3(6, 0, 0), 0.6)
	assert_eq([where(brains[0]).z, brains[0].get_parent().basis], [0.0, Basis()])
	assert_near(where(brains[1]), Vector3(6, 2, 3), 0.6)


func test_an_area_that_turns_gravity_upwards_lifts_a_walker():
	var updraught := Area3D.new()
	updraught.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	updraught.gravity_direction = Vector3.UP
	updraught.collision_mask = 2
	updraught.add_child(CollisionShape3D.new())
	updraught.get_child(0).shape = BoxShape3D.new()
	updraught.get_child(0).shape.size = Vector3(4, 20, 4)
	add_child(updraught)
	var brain := walker(Vector3(-6, 0, 0))
	brain.move_to(Vector3(6, 0, 0))
	assert_true(await until(func(): return where(brain).y > 1, 5))


func test_a_convex_hull_and_a_collision_polygon_have_their_true_width():
	var hull := character()
	var shape := ConvexPolygonShape3D.new()
	shape.points = range(16).map(
		func(i): return Vector3(0.45, i % 2 * 1.8 - 0.9, 0).rotated(Vector3.UP, (i >> 1) * TAU / 8)
	)
	hull.get_child(0).shape = shape
	var prism := CharacterBody3D.new()
	prism.add_child(CollisionPolygon3D.new())
	prism.get_child(0).polygon = [Vector2(-0.8, 0), Vector2(0.8, 0), Vector2(0, 2)]
	prism.get_child(0).depth = 1.2
	var brains := [hull, prism].map(func(body): return walker(Vector3.ZERO, AIBrain.MOVEMENT_AUTO, body))
	brains.map(run_task.bind({kind = "patrol"}))
	assert_eq(brains[0].get_warnings(), PackedStringArray())
	assert_true("radius is 1.00 m" in "".join(brains[1].get_warnings()))
