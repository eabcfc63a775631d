extends "res://scenes/animation/animation_case.gd"

var matcher: WitsMotionMatcher
var played := []


func before_each():
	super()
	matcher = WitsMotionMatcher.new()
	body.add_child(matcher)
	player.animation_started.connect(func(clip_name): played.append(String(clip_name)))


func test_standing_walking_and_running_each_get_their_clip_with_no_flicker():
	await seconds(1.0)
	for speed in [1.5, 4.0, 1.5]:
		decide_once(move_to(Vector3(0, 0, -1000), speed))
		await seconds(3.0)
	assert_eq(played, ["idle", "walk", "run", "walk"])


func test_a_run_to_a_goal_ends_with_the_stop():
	decide_once(move_to(Vector3(0, 0, -14), 4.0))
	await seconds(6.0)
	assert_eq(played.slice(played.find("run")), ["run", "stop", "idle"])


func test_turning_plays_the_turn_to_that_side():
	decide({"kind": "steer", "speed": 1.5, "acceleration": 1.5, "children": [{"kind": "steer_seek", "to": "goal"}]})
	brain.set_value(&"goal", Vector3(0, 0, -1000))
	await seconds(2.0)
	for side in [-1, 1]:
		played.clear()
		brain.set_value(&"goal", body.global_transform * Vector3(side * 1000, 0, -300))
		await seconds(3.0)
		assert_eq(played, ["left" if side < 0 else "right", "walk"])


func test_a_change_of_clip_blends_and_keeps_the_feet_in_step():
	decide_once(move_to(Vector3(0, 0, -1000), 1.5))
	await seconds(1.3)
	decide_once(move_to(Vector3(0, 0, -1000), 4.0))
	var last = skeleton.get_bone_pose_position(3)
	for frame in 60:
		await frames(1)
		# A running foot moves up to 0.042 in a frame.
		assert_near(skeleton.get_bone_pose_position(3), last, 0.06)
		last = skeleton.get_bone_pose_position(3)
	assert_eq(player.current_animation, "run")


func test_it_jumps_within_one_long_take():
	var take = AnimationLibrary.new()
	take.add_animation(&"all", clip(func(time): return [0.0, 1.5, 4.0][mini(time / 4.0, 2)], 0.0, false, 12.0))
	player.add_animation_library(&"take", take)
	matcher.library = &"take"
	matcher.root_motion = true
	for speed in [4.0, 1.5]:
		decide_once(move_to(Vector3(0, 0, -1000), speed))
		await seconds(1.0)
		for second in 5:
			assert_near(await measure_speed(), speed, 0.2)


func test_root_motion_moves_the_body_at_the_clips_speed_and_it_still_arrives():
	matcher.root_motion = true
	decide_once(move_to(Vector3(6, 0, -6), 1.9))
	await seconds(1.5)
	assert_near(await measure_speed(), 1.5, 0.05)
	assert_true(await until(has_ended, 8.0))
	assert_eq(brain.get_state(), &"succeeded")


func test_it_waits_for_an_animation_from_another_library():
	await seconds(0.5)
	decide_once({"kind": "play_animation", "animation": "act/swing"})
	await seconds(1.5)
	assert_eq([played, brain.get_state()], [["idle", "act/swing", "idle"], &"succeeded"])


func test_a_changed_library_is_read_again():
	await frames(2)
	player.get_animation_library(&"").add_animation(&"sprint", clip(func(_time): return 9.0, 0.0, true))
	matcher.reindex()
	decide_once(move_to(Vector3(0, 0, -1000), 9.0))
	await seconds(1.0)
	assert_eq(player.current_animation, "sprint")


func test_a_handler_may_free_the_matcher():
	player.current_animation_changed.connect(func(_name): matcher.reindex(), CONNECT_ONE_SHOT)
	player.animation_started.connect(func(_name): matcher.free(), CONNECT_ONE_SHOT)
	await frames(5)
	assert_false(is_instance_valid(matcher))


func test_each_mistake_is_reported_once():
	expect_error("blend_time cannot be NaN")
	matcher.blend_time = NAN
	for mistake in [["library", &"none", "has no library `none`"], ["pose_bones", ["tail"], "there is no bone `tail`"]]:
		expect_error(mistake[2])
		var old = matcher.get(mistake[0])
		matcher.set(mistake[0], PackedStringArray(mistake[1]) if mistake[1] is Array else mistake[1])
		await frames(3)
		matcher.set(mistake[0], old)
	expect_error("Player has no valid root_motion_track")
	player.root_motion_track = ""
	await frames(3)
	assert_eq([played, matcher.blend_time], [[], 0.2])


func test_a_matcher_in_a_thread_group_still_chooses_clips():
	matcher.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	await seconds(1.0)
	decide_once(move_to(Vector3(0, 0, -1000), 1.5))
	await seconds(3.0)
	assert_eq(played, ["idle", "walk"])
