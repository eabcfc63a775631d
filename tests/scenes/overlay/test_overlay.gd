extends "res://runner/case.gd"

const IDLE := '{"wits": 1, "root": {"kind": "wait", "name": "idle", "seconds": 100}}'

var overlay: WitsOverlay


func before_each():
	overlay = WitsOverlay.new()
	overlay.show_meters = false
	add_child(overlay)


func add_block(body: PhysicsBody3D, at: Vector3, size: Vector3) -> Node3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = at
	add_child(body)
	return body


## Its sensor is on a head behind its collider, as on a bone that leans back.
func add_guard(at := Vector3.ZERO) -> AIBrain:
	var body := add_block(CharacterBody3D.new(), at, Vector3.ONE)
	var head := Node3D.new()
	head.position.z = 1.0
	head.add_child(PerceptionSensor.new())
	body.add_child(head)
	var brain := AIBrain.new()
	brain.movement = AIBrain.MOVEMENT_MANUAL
	brain.behavior = BehaviorTreeResource.from_json(IDLE)
	body.add_child(brain)
	return brain


## How far north the drawing reaches.
func reach() -> float:
	await frames(3)
	return -overlay.get_child(0).mesh.get_aabb().position.z


func labels() -> Array:
	await frames(15)
	return overlay.find_children("*", "Label3D", true, false).filter(func(label): return label.visible)


func test_a_cone_is_cut_by_a_wall_and_not_by_its_own_body():
	add_guard()
	assert_near(await reach(), 14.0, 0.1)
	add_block(StaticBody3D.new(), Vector3(0, 0, -5.5), Vector3(40, 4, 1))
	assert_near(await reach(), 5.0, 0.1)


func test_a_cone_has_the_range_that_a_profile_gives():
	var profile := WitsProfile.new()
	profile.sight_range = 7.0
	add_guard().profile = profile
	assert_near(await reach(), 6.0, 0.1)


func test_the_nearest_are_labelled_as_agents_come_and_go():
	overlay.max_agents = 2
	var brains := [30, 10, 20].map(func(x): return add_guard(Vector3(x, 0, 0)))
	assert_eq(
		(await labels()).map(func(label): return [label.text, label.position.x]), [["idle", 10.0], ["idle", 20.0]]
	)
	brains[1].get_parent().free()
	brains[2].get_parent().free()
	assert_eq((await labels()).map(func(label): return label.position.x), [30.0])


func test_it_can_be_turned_on_in_a_paused_game():
	overlay.hide()
	add_guard()
	assert_eq(await reach(), 0.0)
	get_tree().paused = true
	overlay.show()
	assert_near(await reach(), 14.0, 0.1)


func test_the_2d_overlay_draws_a_cone_that_ends_at_a_wall():
	var flat := WitsOverlay2D.new()
	var wall := StaticBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = Vector2(20, 2000)
	wall.add_child(shape)
	wall.position.x = 110
	var holder := Node2D.new()
	holder.add_child(WitsSensor2D.new())
	for node in [wall, holder, flat]:
		add_child(node)
	await frames(3)
	var rim := Array(flat._strokes.back().get_bound_arguments()[0])
	assert_near(rim.map(func(point): return point.x).max(), 100.0, 0.1)


func test_2d_labels_keep_their_size_and_stay_upright_whatever_the_camera_does():
	var flat := WitsOverlay2D.new()
	var camera := Camera2D.new()
	camera.zoom = Vector2(3, 3)
	camera.ignore_rotation = false
	camera.rotation = 1.0
	var body := Node2D.new()
	body.position = Vector2(20, 10)
	var brain := AIBrain.new()
	brain.behavior = BehaviorTreeResource.from_json(IDLE)
	body.add_child(brain)
	for node in [camera, body, flat]:
		add_child(node)
	await frames(5)
	var pins := flat._strokes.filter(func(stroke): return stroke.get_method() == &"draw_set_transform_matrix")
	var drawn: Transform2D = flat.get_global_transform_with_canvas() * pins.back().get_bound_arguments()[0]
	assert_true(drawn.is_equal_approx(Transform2D(0.0, body.get_global_transform_with_canvas().origin)), str(drawn))
