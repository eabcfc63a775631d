extends "res://scenes/combat/combat_case.gd"

const SAVED := "user://profile.tres"


func test_a_profile_overrides_only_what_it_sets_and_edits_apply_at_once():
	player.position = Vector3(0, 0, -20)
	var brain := fighter_of({"kind": "wait"})
	eyes(brain).reaction_time = 1.0
	brain.profile = profile({"sight_range": 25})
	await seconds(0.9)
	assert_false(eyes(brain).can_see(player))
	await seconds(0.3)
	assert_true(eyes(brain).can_see(player))
	assert_eq([eyes(brain).sight_range, brain.get_profile_value(&"reaction_time")], [15.0, 1.0])
	brain.profile.sight_range = null
	await seconds(0.3)
	assert_false(eyes(brain).can_see(player))


func test_each_agent_rolls_its_own_values_from_its_seed_and_keeps_them_in_a_pool():
	var values := []
	for each in [1, 2, 3, 1]:
		var brain := fighter("grunt", Vector3.RIGHT * values.size() * 2)
		brain.profile = load(PRESETS + "profiles/varied.tres")
		brain.seed = each
		values.append(brain.get_profile_value(&"sight_range"))
		assert_between(values[-1], 34, 60)
		brain.get_parent().reparent(scenario)
		assert_eq(brain.get_profile_value(&"sight_range"), values[-1])
	assert_true(values[0] == values[3] and values[0] != values[1] and values[1] != values[2])


func test_the_difficulty_reaches_agents_old_and_new_under_their_own_profiles():
	var old := fighter("grunt")
	old.profile = profile({"accuracy": 0.25})
	await frames(2)
	Wits.difficulty = profile({"accuracy": 1, "patience": 1})
	var young := fighter("grunt", Vector3.RIGHT * 3)
	var read := func(brain): return [brain.get_profile_value(&"accuracy"), brain.get_profile_value(&"patience")]
	assert_eq([old, young].map(read), [[0.25, 1.0], [1.0, 1.0]])
	Wits.difficulty.patience = 0
	assert_eq(read.call(old), [0.25, 0.0])
	Wits.difficulty = null
	assert_eq(read.call(old), [0.25, 0.5])


func test_the_turn_rate_limits_how_fast_the_body_turns():
	var brain := fighter_of({"kind": "face", "toward": "Vector3(-10, 0, 10)", "keep": true})
	brain.profile = profile({"turn_rate": 60})
	await seconds(1)
	assert_near(brain.get_parent().rotation_degrees.y, 60, 3)


func test_a_bad_value_is_reported_and_the_old_one_stays():
	var made := profile({"accuracy": 0.5})
	for bad in [NAN, -1, 2, "high", Vector2(0.5, INF), Vector2(NAN, 1)]:
		expect_error("accuracy cannot be")
		made.accuracy = bad
	assert_eq(made.accuracy, 0.5)


func test_a_file_keeps_what_is_set_and_a_newer_version_is_reported():
	ResourceSaver.save(profile({"accuracy": Vector2(0.25, 0.5), "first_miss": 0}), SAVED)
	var text := FileAccess.get_file_as_string(SAVED)
	FileAccess.open(SAVED, FileAccess.WRITE).store_string(text.replace("_format_version = 1", "_format_version = 2"))
	expect_error("a newer Wits saved this profile")
	var loaded := ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE)
	assert_eq([loaded.accuracy, loaded.first_miss, loaded.turn_rate], [Vector2(0.25, 0.5), 0, null])


func test_the_sample_of_version_1_loads_on_a_thread():
	ResourceLoader.load_threaded_request("res://samples/profile_1.tres")
	var brain := fighter("grunt")
	brain.profile = ResourceLoader.load_threaded_get("res://samples/profile_1.tres")
	assert_between(brain.get_profile_value(&"accuracy"), 0.25, 0.5)
	assert_eq(brain.get_profile_value(&"turn_rate"), 90.0)


func test_the_director_eases_gradually_within_its_bounds_and_only_while_it_is_in_the_scene():
	var brain := fighter("rifleman")
	var accuracy := brain.get_profile_value(&"accuracy")
	var director := WitsDirector.new()
	director.min_pressure = -0.3
	director.half_life = 0
	add_child(director)
	director.report(-1)
	await seconds(1)
	assert_near(director.pressure, -0.1, 0.01)
	await seconds(4)
	assert_near(director.pressure, -0.3)
	assert_near(brain.get_profile_value(&"accuracy"), accuracy * 0.94)
	assert_near(brain.get_profile_value(&"recovery_scale"), 1.2)
	expect_error("report's outcome cannot be")
	director.report(NAN)
	director.free()
	assert_eq(brain.get_profile_value(&"accuracy"), accuracy)


func test_a_games_barks_keep_to_priorities_and_cooldowns():
	var first := fighter("grunt")
	var second := fighter("grunt", Vector3.RIGHT * 3)
	assert_eq([first.bark("Quiet night."), second.bark("Sure is."), second.bark("Look!", 1)], [true, false, true])
	await seconds(2)
	assert_eq([second.bark("Quiet night."), second.bark("[b]{0} %s")], [false, true])
	assert_eq(lines, ["Quiet night.", "Look!", "[b]{0} %s"])


func test_a_profiles_voice_plays_a_line_from_the_body():
	var brain := fighter("grunt")
	var sound := AudioStreamPolyphonic.new()
	brain.profile = profile({"voice": {"Contact, {bearing}!": sound}})
	player.position = Vector3(0, 0, -10)
	await reaches(brain, &"chase")
	var voice: AudioStreamPlayer3D = brain.get_parent().get_node("Voice")
	assert_eq([voice.stream, voice.playing], [sound, true])
	voice.stop()
	# The audio thread lets go of a playback in its own time.
	OS.delay_msec(100)


func test_a_director_works_under_a_script_that_has_its_own_callbacks():
	var script := GDScript.new()
	script.source_code = "extends WitsDirector\nfunc _enter_tree(): pass\nfunc _physics_process(_delta): pass"
	script.reload()
	var director: WitsDirector = script.new()
	add_child(director)
	director.report(-1)
	await seconds(1)
	assert_near(director.pressure, -0.1, 0.01)
