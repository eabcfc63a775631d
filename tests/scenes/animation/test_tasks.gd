extends "res://scenes/animation/animation_case.gd"

const SWING := {"kind": "play_animation", "animation": "act/swing"}
const ATTACK := {"kind": "travel_animation", "state": "attack"}


func assert_succeeds_after(duration, task):
	var start = Engine.get_physics_frames()
	decide_once(task)
	await until(has_ended, 5.0)
	assert_eq(brain.get_state(), &"succeeded")
	assert_between((Engine.get_physics_frames() - start) / 60.0, duration - 0.02, duration + 0.2)


func test_playing_waits_for_the_end_at_any_speed():
	await assert_succeeds_after(1.0, SWING)
	await assert_succeeds_after(0.5, SWING.merged({"speed": 2}))
	await assert_succeeds_after(0.0, SWING.merged({"wait": false}))
	await seconds(0.5)
	assert_eq(player.current_animation, "act/swing")
	await assert_succeeds_after(1.0, SWING)


func test_playing_fails_when_something_else_takes_the_player():
	for interrupt in [player.stop, player.play.bind(&"walk")]:
		decide_once(SWING)
		await seconds(0.4)
		interrupt.call()
		await seconds(0.2)
		assert_eq(brain.get_state(), &"failed")
	assert_eq(player.current_animation, "walk")


func test_playing_succeeds_when_a_queued_animation_follows():
	decide_once(SWING)
	player.queue(&"idle")
	brain.active = false
	await seconds(1.5)
	brain.active = true
	await seconds(0.2)
	assert_eq([brain.get_state(), player.animation_finished.get_connections()], [&"succeeded", []])


func test_a_loop_runs_until_it_is_aborted_which_pauses_it():
	decide_once({"kind": "play_animation", "animation": "walk", "condition": "go"})
	await seconds(2.5)
	assert_true(player.is_playing() and not has_ended())
	brain.set_value(&"go", false)
	await seconds(0.2)
	assert_false(player.is_playing())


func test_a_handler_of_the_start_may_remove_the_agent():
	player.animation_started.connect(func(_name): remove_child(body))
	decide_once(SWING)
	await seconds(0.3)
	assert_false(body.is_inside_tree() or player.is_playing())
	body.free()


func test_travelling_waits_until_the_state_is_reached_or_finished():
	var playback = add_tree().get(&"parameters/playback")
	await assert_succeeds_after(1.0, ATTACK)
	await assert_succeeds_after(1.0, ATTACK)
	await assert_succeeds_after(0.0, {"kind": "travel_animation", "state": "move", "until": "reached"})
	assert_eq(playback.get_current_node(), &"move")


func test_travelling_succeeds_when_the_state_leaves_by_itself():
	var tree = add_tree()
	var back = tree.tree_root.get_transition(2)
	back.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	back.switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
	await frames(2)
	await assert_succeeds_after(1.0, ATTACK)


func test_travelling_fails_in_a_tree_that_is_off():
	add_tree().active = false
	decide_once(ATTACK)
	await seconds(0.6)
	assert_eq(brain.get_state(), &"failed")


func test_a_wrong_name_is_one_clear_error():
	add_tree()
	var mistakes = {
		"Player has no animation `swing`": SWING.merged({"animation": "swing"}, true),
		"there is no AnimationPlayer, AnimatedSprite2D or AnimatedSprite3D at `Nobody`":
		SWING.merged({"player": "Nobody"}),
		"Tree has no state `atack`": ATTACK.merged({"state": "atack"}, true),
		"Tree has no state machine at `parameters/move/playback`":
		ATTACK.merged({"playback": "parameters/move/playback"}),
	}
	for message in mistakes:
		expect_error(message)
		decide_once(mistakes[message])
		await seconds(0.3)
		assert_eq(brain.get_state(), &"failed")


func test_a_negative_speed_plays_from_the_end():
	await assert_succeeds_after(0.5, SWING.merged({"speed": -2}))
	assert_near(player.current_animation_position, 0.0)
	await assert_succeeds_after(1.0, SWING.merged({"speed": -1}))


func test_awaiting_and_resuming_take_the_animation_where_it_is():
	for action in ["await", "resume"]:
		player.play(&"act/swing")
		await seconds(0.5)
		await assert_succeeds_after(0.48, SWING.merged({"action": action}))
	await assert_succeeds_after(0.0, SWING.merged({"action": "await"}))
	assert_false(player.is_playing())


func test_waiting_has_a_limit_after_which_the_animation_plays_on():
	await assert_succeeds_after(0.3, {"kind": "play_animation", "animation": "walk", "max_wait": 0.3})
	assert_true(player.is_playing())


func test_pausing_keeps_the_place_and_stopping_does_not():
	player.play(&"act/swing")
	await seconds(0.5)
	await assert_succeeds_after(0.0, {"kind": "play_animation", "action": "stop", "animation": "walk"})
	assert_true(player.is_playing(), "another animation was named")
	await assert_succeeds_after(0.0, {"kind": "play_animation", "action": "pause"})
	assert_false(player.is_playing())
	assert_between(player.current_animation_position, 0.45, 0.8)
	await assert_succeeds_after(0.0, {"kind": "play_animation", "action": "resume", "wait": false})
	assert_eq(player.current_animation, "act/swing")
	await assert_succeeds_after(0.0, {"kind": "play_animation", "action": "stop"})
	assert_false(player.is_playing())
	player.play(&"act/swing")
	assert_eq(player.current_animation_position, 0.0)
