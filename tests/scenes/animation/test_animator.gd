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


## Strikes at a post once in 1.5 s, all within the state `attack`.
func strike_again_and_again(beside = null):
	var blow = {"kind": "attack", "at": "self.body", "windup": 0.5, "recovery": 1.0}
	var blows = {"kind": "repeat", "name": "fight" if beside else "attack", "children": [blow]}
	decide({"kind": "parallel", "children": [beside, blows]} if beside else blows)


## How often, in four seconds, the position in a clip starts from the beginning.
func count_starts(position: Callable):
	var starts = 0
	var before = INF
	for frame in 240:
		await frames(1)
		var now = position.call()
		starts += int(now < before and now < 0.2)
		before = now
	return starts


func swings(playback):
	return await count_starts(
		func(): return playback.get_current_play_position() if playback.get_current_node() == &"attack" else INF
	)


func test_a_one_shot_plays_again_for_each_attack_whether_it_waits_at_its_end_or_has_moved_on():
	var tree = add_tree()
	add_animator({"state_parameter": &"parameters/playback"})
	for mode in [0, AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO]:
		tree.tree_root.get_transition(2).switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
		tree.tree_root.get_transition(2).advance_mode = mode
		strike_again_and_again()
		assert_eq(await swings(tree.get(&"parameters/playback")), 3)


func test_a_one_shot_plays_again_when_its_task_starts_again():
	var playback = add_tree().get(&"parameters/playback")
	add_animator({"state_parameter": &"parameters/playback"})
	decide({"kind": "wait", "name": "attack", "seconds": 1.5})
	assert_eq(await swings(playback), 3)


func test_an_attack_in_another_branch_restarts_nothing():
	var playback = add_tree().get(&"parameters/playback")
	add_animator({"state_parameter": &"parameters/playback"})
	strike_again_and_again({"kind": "wait", "name": "attack", "seconds": 1000})
	assert_eq(await swings(playback), 1)


func test_a_transition_replays_a_one_shot_but_not_a_loop():
	for clip_and_starts in [[&"act/swing", 3], [&"idle", 1]]:
		var blend = AnimationNodeBlendTree.new()
		blend.add_node(&"mood", AnimationNodeTransition.new())
		blend.get_node(&"mood").add_input("attack")
		blend.add_node(&"clip", playing(clip_and_starts[0]))
		blend.add_node(&"pace", AnimationNodeTimeScale.new())
		for ends in [[&"output", &"mood"], [&"mood", &"pace"], [&"pace", &"clip"]]:
			blend.connect_node(ends[0], 0, ends[1])
		var tree = add_tree()
		tree.tree_root = blend
		tree.set(&"parameters/pace/scale", 0.2)
		var animator = add_animator({"state_parameter": &"parameters/mood/transition_request"})
		strike_again_and_again()
		assert_eq(await count_starts(tree.get.bind(&"parameters/clip/current_position")), clip_and_starts[1])
		animator.free()
		tree.free()


func test_an_animator_in_a_thread_group_still_writes_the_speed():
	var tree = add_tree()
	add_animator({"speed_parameter": SPEED, "process_thread_group": Node.PROCESS_THREAD_GROUP_SUB_THREAD})
	decide_once(move_to(Vector3(8, 0, 0), 2.0))
	await seconds(1.5)
	assert_near(tree.get(SPEED), 2.0, 0.05)
