extends "res://scenes/guard/yard.gd"

const MotionBuffer := preload("res://addons/wits/multiplayer/motion_buffer.gd")
const ROLES := ["server", "client", "late"]


## What each of some real processes saw. `script` has their parts.
func play(roles := ROLES, script := "peer.gd", options := []) -> Array:
	var folder := DirAccess.create_temp("wits_peers")
	var path := folder.get_current_dir()
	var processes := []
	for role in roles:
		var arguments := ["--headless", "--quiet", "--path", ProjectSettings.globalize_path("res://")]
		arguments += ["--log-file", path.path_join(role + ".log"), "--script", "res://scenes/multiplayer/" + script]
		arguments += options
		processes.append(OS.create_process(OS.get_executable_path(), arguments + ["--", role, path]))
	while processes.any(OS.is_process_running):
		OS.delay_msec(100)
	for role in roles:
		var output := FileAccess.get_file_as_string(path.path_join(role + ".log"))
		assert_false("ERROR" in output or "Wits:" in output, output)
	return roles.map(
		func(role): return JSON.parse_string(FileAccess.get_file_as_string(path.path_join(role + ".json")))
	)


func test_peers_see_what_the_authority_does_through_a_hand_over_a_late_join_and_a_departure():
	var seen := play()
	var server: Dictionary = seen[0]
	var client: Dictionary = seen[1]
	var late: Dictionary = seen[2]
	var round := ["started on target", "blow on target"]
	assert_eq(client.signals.slice(0, 8), ["patrol", "Halt [b]there[/b]", "chase", "attack"] + round + round)
	assert_eq(server.signals.slice(0, 8).filter(func(it): return "target" in it), round + round)
	assert_eq([client.thinks_without_authority, server.thinks_without_authority, client.target], [0.0, 0.0, "target"])
	assert_true(client.moving_frames > 100, "it moved in %s frames" % client.moving_frames)
	assert_near(client.position, server.position, 0.1)
	assert_eq(late.signals.slice(0, 3), ["attack"] + round)
	assert_eq(late.authority, client.id)
	assert_near(late.position, server.position, 0.1)
	assert_false("forged" in server.signals + client.signals)
	assert_true(server.took_over)


func test_two_peers_that_have_diverged_agree_again_bit_for_bit_after_a_rollback():
	var seen := play(["prompt", "late"], "rollback_peer.gd", ["--fixed-fps", "60"])
	assert_ne(seen[0].before, seen[1].before)
	assert_eq([seen[0]["150"] == seen[1]["150"], seen[0]["400"] == seen[1]["400"]], [true, true])


func test_a_brain_stops_when_authority_goes_elsewhere_and_starts_when_it_returns():
	var brain := guard()
	brain.set_multiplayer_authority(2)
	await seconds(0.5)
	assert_eq(brain.get_state(), &"")
	brain.set_multiplayer_authority(1)
	await reaches(brain, &"patrol", 0.2)


func test_poses_play_back_evenly_through_a_lost_packet_and_are_guessed_only_briefly():
	var buffer := MotionBuffer.new()
	var places := []
	for frame in 180:
		if frame % 4 == 0 and frame != 60 and frame <= 120:
			buffer.add(frame / 60.0, Transform3D(Basis(), Vector3.RIGHT * frame / 20.0), Vector3.RIGHT * 3.0)
		places.append(buffer.advance(1.0 / 60.0, 0.1, 0.25)[0].origin.x)
	for frame in range(10, 135):
		assert_near(places[frame] - places[frame - 1], 0.05, 0.001, frame)
	assert_near(places[-1], 6.0 + 3.0 * 0.25)
