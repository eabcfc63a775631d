extends "res://scenes/animation/animation_case.gd"

const SPEED := &"parameters/move/blend_position"


func add_animator(properties):
	var animator = WitsAnimator.new()
	for property in properties:
		animator.set(property, properties[property])
	body.add_child(animator)
	return animator


func test_speed_and_direction_are_written_as_the_body_feels_them():
	var tree = add_tree()
	var strafe = &"parameters/strafe/blend_position"
	var lean = &"parameters/lean/blend_position"
	add_animator({"speed_parameter": SPEED, "direction_parameter": lean, "velocity_parameter": strafe})
	decide_once(move_to(Vector3(8, 0, 0), 2.0))
	await seconds(1.5)
	assert_near(tree.get(SPEED), 2.0, 0.05)
	assert_near(tree.get(lean), Vector2(0, 1), 0.05)
	brain.face(Vector3(0, 0, -1000))
	await seconds(1.0)
	assert_near(tree.get(strafe), Vector2(2, 0), 0.1)
	await until(has_ended)
	await seconds(0.5)
	assert_eq([tree.get(SPEED), tree.get(lean)], [0.0, Vector2.ZERO])


func attack_while_go():
	var inner = {"kind": "wait", "name": "wind_up", "seconds": 1000}
	var attack = {"kind": "sequence", "name": "attack", "condition": "go", "children": [inner]}
	var idle = {"kind": "wait", "name": "loiter", "seconds": 1000}
	decide({"kind": "selector", "reactive": true, "children": [attack, idle]})


func test_the_machine_follows_the_nearest_state_that_it_knows_or_else_the_default():
	var playback = add_tree().get(&"parameters/playback")
	add_animator({"state_parameter": &"parameters/playback", "default_state": &"move"})
	attack_while_go()
	for go in [true, false, true]:
		brain.set_value(&"go", go)
		await seconds(0.3)
		assert_eq(playback.get_current_node(), &"attack" if go else &"move")


func test_a_transition_in_a_blend_tree_follows_the_state_too():
	var blend = AnimationNodeBlendTree.new()
	var transition = AnimationNodeTransition.new()
	transition.add_input("loiter")
	transition.add_input("attack")
	blend.add_node(&"mood", transition)
	blend.connect_node(&"output", 0, &"mood")
	for input in 2:
		blend.add_node("clip%d" % input, playing(&"idle"))
		blend.connect_node(&"mood", input, "clip%d" % input)
	var tree = add_tree()
	tree.tree_root = blend
	add_animator({"animation_tree": tree, "state_parameter": &"parameters/mood/transition_request"})
	attack_while_go()
	await seconds(0.3)
	assert_eq(tree.get(&"parameters/mood/current_state"), "attack")


func test_root_motion_sets_the_speed_while_the_brain_steers():
	var tree = add_tree()
	# The blend space stops at the run, which is slower than the brain asks for.
	var animator = add_animator({"speed_parameter": SPEED, "root_motion": true})
	decide_once(move_to(Vector3(100, 0, 0), 6.0))
	await seconds(1.0)
	for mode in [
		AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE, AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	]:
		tree.callback_mode_process = mode
		assert_near(await measure_speed(), 4.0, 0.15)
	assert_near(body.position.z, 0.0, 0.01)
	animator.free()
	assert_near(await measure_speed(), 6.0, 0.15)


func test_a_body_on_root_motion_arrives():
	add_tree()
	add_animator({"speed_parameter": SPEED, "root_motion": true})
	decide_once(move_to(Vector3(5, 0, 3), 1.5))
	assert_true(await until(has_ended, 6.0))
	await seconds(0.5)
	assert_eq(brain.get_state(), &"succeeded")
	assert_near(body.position, Vector3(5, 0, 3), 0.15)


func test_each_mistake_is_reported_once_and_the_body_moves_on():
	expect_error("Tree has no number at `parameters/mvoe`")
	expect_error("Tree has no states at `parameters/nothing/playback`")
	expect_error("Tree has no valid root_motion_track")
	expect_error("there is no AnimationTree under its parent")
	var tree = add_tree()
	tree.root_motion_track = ""
	var states = &"parameters/nothing/playback"
	var animator = add_animator({"speed_parameter": &"parameters/mvoe", "state_parameter": states, "root_motion": true})
	animator.animation_tree = tree
	decide_once(move_to(Vector3(100, 0, 0), 2.0))
	await seconds(0.5)
	tree.free()
	assert_near(await measure_speed(), 2.0, 0.1)
	assert_eq(animator.animation_tree, null)
