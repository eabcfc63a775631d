extends "cast_case.gd"

const Rig := preload("res://bench/characters/rig.gd")

var rig: Rig
var animator: WitsAnimator


func knight(behavior: BehaviorTreeResource = null, properties := {}) -> AIBrain:
	var brain := scenario.add_agent(behavior)
	rig = add(Rig, body_of(brain))
	animator = add(WitsAnimator, body_of(brain), properties.merged({model_faces_z = true}))
	return brain


func shown() -> String:
	return rig.player.assigned_animation


func add_tree(root: AnimationRootNode) -> AnimationTree:
	return add(
		AnimationTree, rig, {tree_root = root, anim_player = rig.get_path_to(rig.player).get_name(0).insert(0, "../")}
	)


func playing(clip: StringName) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = clip
	return node


func test_a_downloaded_model_stands_runs_strikes_flinches_at_each_hit_and_dies():
	var brain := knight(preset("grunt"))
	var clips := []
	rig.player.current_animation_changed.connect(func(clip): clips.append(String(clip)))
	await seconds(2.0)
	assert_eq([shown(), rig.player.is_playing(), roundi(rig.global_basis.z.z)], ["Idle", true, -1])
	player.position = Vector3(0, 0, -10)
	await brain.attacked
	assert_true("Running_A" in clips and shown() == "1H_Melee_Attack_Chop", str(clips))
	for hit in 3:
		brain.stagger(0.6)
		await seconds(0.4)
		assert_eq(shown(), "Hit_A")
		assert_near(rig.player.current_animation_position, 0.38, 0.06)
	brain.set_value(&"health", 0)
	await seconds(2.0)
	brain.stagger()
	await seconds(0.2)
	assert_eq([shown(), rig.player.is_playing(), rig.player.speed_scale], ["Death_A", false, 1.0])


func test_its_clips_play_as_fast_as_the_ground_passes_and_backwards_when_it_backs_away():
	var brain := knight()
	for case in [[0.55, "Walking_A", 0.5], [1.65, "Walking_A", 1.5], [5.1, "Running_A", 1.5]]:
		brain.move_to(Vector3(0, 0, -28), case[0])
		await seconds(1.5)
		assert_eq(shown(), case[1])
		assert_near(rig.player.speed_scale, case[2], 0.05)
	brain.move_to(Vector3(0, 0, 28), 1.1)
	brain.face(Vector3(0, 0, -99))
	await seconds(2.0)
	assert_near(rig.player.speed_scale, -1.0, 0.05)


func test_it_steps_round_on_the_spot_and_a_clip_can_be_chosen():
	var brain := knight(null, {clips = {&"idle": &"Block_Attack"}})
	await seconds(0.5)
	brain.face(Vector3(0, 0, 9))
	await seconds(0.3)
	assert_eq(shown(), "Walking_A")
	await seconds(1.5)
	assert_eq(shown(), "Block_Attack")
	expect_error("no animation `Nothing`")
	animator.clips = {&"walk": &"Nothing"}
	brain.move_to(Vector3(0, 0, 20), 1.5)
	await seconds(2.0)
	assert_eq(shown(), "Walking_A")


func test_its_head_turns_to_a_noise_before_its_body_and_back_again():
	var brain := knight()
	var head: Node3D = add(BoneAttachment3D, rig.skeleton, {bone_name = "head"})
	await seconds(0.5)
	Wits.make_noise(Vector3(6, 0.6, -6), 30.0)
	await seconds(0.7)
	assert_near(head.global_basis.z, Vector3(1, 0, -1).normalized(), 0.15)
	assert_eq(brain.get_facing(), Vector3.FORWARD)
	await seconds(4.0)
	assert_near(head.global_basis.z, Vector3.FORWARD, 0.01)
	animator.free()
	await frames(2)
	assert_eq(rig.skeleton.get_children(true).filter(func(it): return it is LookAtModifier3D), [])


func test_a_tree_gets_the_turn_the_ground_and_a_playback_speed():
	var brain := knight(
		null, {speed_parameter = &"parameters/move/blend_position", playback_speed_parameter = &"parameters/pace/scale"}
	)
	var root := AnimationNodeBlendTree.new()
	root.add_node(&"move", AnimationNodeBlendSpace1D.new())
	root.get_node(&"move").max_space = 4.0
	for point in [[&"Idle", 0.0], [&"Walking_A", 2.0], [&"Running_A", 4.0]]:
		root.get_node(&"move").add_blend_point(playing(point[0]), point[1])
	root.add_node(&"pace", AnimationNodeTimeScale.new())
	root.connect_node(&"pace", 0, &"move")
	root.connect_node(&"output", 0, &"pace")
	for title in ["turn", "grounded", "airborne"]:
		root.add_node(title, AnimationNodeBlend2.new())
		animator.set(title + "_parameter", "parameters/%s/blend_amount" % title)
	var tree := add_tree(root)
	brain.move_to(Vector3(-25, 0, 0), 3.0)
	await seconds(0.2)
	assert_true(tree["parameters/turn/blend_amount"] > 3)
	await seconds(1.5)
	assert_near(tree["parameters/pace/scale"], 3.0 / 2.25, 0.05)
	assert_eq(
		["turn", "grounded", "airborne"].map(func(it): return tree["parameters/%s/blend_amount" % it]), [0.0, 1.0, 0.0]
	)
	brain.push(Vector3.UP * 5)
	await seconds(0.3)
	assert_eq(tree["parameters/airborne/blend_amount"], 1.0)


func test_a_state_machine_needs_nothing_set_and_flinches_at_each_hit():
	var brain := knight(preset("grunt"))
	var machine := AnimationNodeStateMachine.new()
	for state in [[&"idle", &"Idle"], [&"run", &"Running_A"], [&"stagger", &"Hit_A"]]:
		machine.add_node(state[0], playing(state[1]))
	var playback: AnimationNodeStateMachinePlayback = add_tree(machine)["parameters/playback"]
	player.position = Vector3(0, 0, -14)
	await seconds(1.5)
	assert_eq(playback.get_current_node(), &"run")
	for hit in 3:
		brain.stagger(0.6)
		await seconds(0.4)
		assert_eq(playback.get_current_node(), &"stagger")
		assert_near(playback.get_current_play_position(), 0.38, 0.06)


func test_root_motion_moves_it_on_a_turned_and_scaled_armature_local_or_not():
	for is_local in [false, true]:
		var brain := knight(null, {root_motion = true})
		var above := rig.skeleton.add_bone("armature")
		rig.skeleton.set_bone_rest(
			above, Transform3D(Basis(Vector3.RIGHT, PI / 2).scaled(Vector3.ONE * 0.01), Vector3.ZERO)
		)
		rig.skeleton.set_bone_parent(0, above)
		rig.skeleton.reset_bone_poses()
		var walk := Animation.new()
		for type in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
			walk.track_set_path(walk.add_track(type), "Skeleton:root")
		for key in 2:
			walk.position_track_insert_key(0, key, Vector3(0, 150 * key, 0))
			walk.rotation_track_insert_key(1, key, Quaternion(Vector3.RIGHT, -PI / 2))
		rig.player.get_animation_library(&"").add_animation(&"walk", walk)
		rig.player.root_motion_track = "Skeleton:root"
		rig.player.root_motion_local = is_local
		animator.clips = {&"run": &"walk"}
		brain.move_to(Vector3(0, 0, -25), 2.5)
		await seconds(2.0)
		assert_near(body_of(brain).velocity.z, -1.5, 0.1, str(is_local))
		body_of(brain).free()
