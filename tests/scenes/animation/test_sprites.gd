extends "res://scenes/flat/pixel_case.gd"

const FOUR := ["idle_side", "idle_up", "idle_down", "walk_side", "walk_up", "walk_down", "attack_side", "cheer"]


func frames_of(names: Array) -> SpriteFrames:
	var sheet := SpriteFrames.new()
	for animation in names:
		sheet.add_animation(animation)
		sheet.set_animation_loop(animation, "attack" not in animation and animation != "cheer")
		for frame in 3:
			sheet.add_frame(animation, PlaceholderTexture2D.new())
	return sheet


func shown(sprite: Node) -> String:
	return ("-" if sprite.flip_h else "") + sprite.animation


func test_a_handler_may_free_the_animator():
	var body := body_at(Vector2.ZERO)
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	brain_of(body)
	var animator = make(WitsAnimator, body)
	sprite.animation_changed.connect(func(): animator.free(), CONNECT_ONE_SHOT)
	await frames(5)
	assert_eq([is_instance_valid(animator), shown(sprite)], [false, "idle_side"])


func test_it_shows_gait_and_direction_with_no_set_up_and_mirrors_what_is_missing():
	var body := body_at(Vector2.ZERO)
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	var brain := brain_of(body)
	make(WitsAnimator, body)
	for way in [
		[Vector2.LEFT, "-%s_side"], [Vector2.DOWN, "%s_down"], [Vector2.RIGHT, "%s_side"], [Vector2.UP, "%s_up"]
	]:
		brain.move_to(body.position + way[0] * 60, 2.0, 0.0)
		await seconds(0.5)
		assert_eq([shown(sprite), sprite.is_playing()], [way[1] % "walk", true])
		await seconds(2.0)
		assert_eq(shown(sprite), way[1] % "idle")


func test_it_never_walks_backwards_on_a_reversal():
	var body := body_at(Vector2.ZERO)
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	var brain := brain_of(body)
	make(WitsAnimator, body)
	var seen := {}
	for side in [1, -1, 1]:
		brain.move_to(Vector2(900 * side, 0), 4.0)
		for frame in 60:
			await frames(1)
			seen[[shown(sprite), signf(body.velocity.x)] if absf(body.velocity.x) > 4 else []] = true
	seen.erase([])
	assert_eq(seen.keys(), [["walk_side", 1.0], ["-walk_side", -1.0]])


func test_each_attack_plays_once_from_its_start():
	var body := body_at(Vector2.ZERO)
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	make(WitsSensor2D, body, {field_of_view = 360})
	var brain := brain_of(body, {behavior = GUARD})
	make(WitsAnimator, body)
	make(WitsTarget2D, body_at(Vector2(-40, 0)))
	var counts := [0, 0]
	brain.attack_started.connect(func(_target, _attack, _windup): counts[0] += 1)
	sprite.animation_finished.connect(func(): counts[1] += 1)
	await until(func(): return counts[1] == 3, 10.0)
	assert_eq([counts, shown(sprite)], [[3, 3], "-attack_side"])


func test_play_animation_waits_for_a_sprite_and_the_animator_waits_for_it():
	var body := body_at(Vector2.ZERO)
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	var steps := [
		{kind = "wait", seconds = 0.2},
		{kind = "play_animation", animation = "cheer"},
		{kind = "wait", name = "done", seconds = 9}
	]
	var brain := brain_of(body, {behavior = tree_of({kind = "sequence", children = steps})})
	make(WitsAnimator, body)
	await seconds(0.7)
	assert_eq([shown(sprite), brain.get_state()], ["cheer", &""])
	await seconds(0.3)
	assert_eq([shown(sprite), brain.get_state()], ["idle_side", &"done"])


func test_an_animation_player_with_plain_names_flips_its_sprite_and_jumps():
	add_child(Platforms.new(["", "", "####..####"]))
	var body := body_at(Platforms.foot_of(8, 1))
	var sprite: Sprite2D = make(Sprite2D, body, {flip_h = true})
	var player: AnimationPlayer = make(AnimationPlayer, body)
	player.add_animation_library("", AnimationLibrary.new())
	for animation in ["Idle", "Walk", "Jump", "Fall"]:
		player.get_animation_library("").add_animation(
			animation, make(Animation, null, {loop_mode = Animation.LOOP_LINEAR})
		)
	var brain := brain_of(body, {locomotion = Platforms.legs()})
	make(WitsAnimator, body)
	var played := []
	player.animation_started.connect(func(animation): played.append(String(animation)))
	await frames(3)
	await send(brain, Platforms.foot_of(1, 1))
	await seconds(0.5)
	assert_eq([played, sprite.flip_h], [["Idle", "Walk", "Jump", "Fall", "Walk", "Idle"], false])


func test_a_3d_sprite_is_seen_from_the_camera_by_the_games_own_names():
	var camera: Camera3D = make(Camera3D, self)
	var body: Node3D = make(Node3D, self)
	var sprite: AnimatedSprite3D = make(
		AnimatedSprite3D, body, {sprite_frames = frames_of(["0walk", "1walk", "3walk"])}
	)
	brain_of(body).move_to(Vector3(99, 0, 0))
	make(WitsAnimator, body, {animation_pattern = "{direction}{state}", direction_names = ["0", "1", "2", "3"]})
	for expected in ["0walk", "1walk", "-0walk", "3walk"]:
		await seconds(0.5)
		assert_eq(shown(sprite), expected)
		camera.rotate_y(PI / 2)


func test_an_upright_body_gives_a_blend_space_its_direction_on_the_screen():
	var body := body_at(Vector2.ZERO)
	var tree: AnimationTree = make(AnimationTree, body, {tree_root = AnimationNodeBlendSpace2D.new()})
	var brain := brain_of(body)
	make(WitsAnimator, body, {direction_parameter = &"parameters/blend_position"})
	for way in [Vector2.LEFT, Vector2.DOWN]:
		await send(brain, body.position + way * 100)
		await seconds(0.5)
		assert_near(tree.get("parameters/blend_position"), way, 0.02)


func test_names_that_fit_no_pattern_are_one_error():
	var body := body_at(Vector2.ZERO)
	var sheet := frames_of(["left-stroll"])
	sheet.remove_animation(&"default")
	make(AnimatedSprite2D, body, {sprite_frames = sheet})
	brain_of(body)
	expect_error("has no animation like")
	make(WitsAnimator, body)
	await frames(20)
	assert_eq(body.position, Vector2.ZERO)


func test_a_plain_sprite_is_mirrored_and_a_walk_that_does_not_loop_goes_on():
	var bodies := [body_at(Vector2.ZERO), body_at(Vector2(0, 100))]
	var still: Sprite2D = make(Sprite2D, bodies[0])
	var sprite: AnimatedSprite2D = make(AnimatedSprite2D, bodies[1], {sprite_frames = frames_of(["idle", "walk"])})
	sprite.sprite_frames.set_animation_loop(&"walk", false)
	for body in bodies:
		brain_of(body).move_to(body.position + Vector2.LEFT * 900)
		make(WitsAnimator, body)
	await seconds(3.0)
	assert_true(still.flip_h and await until(sprite.is_playing, 0.1))


func test_a_misspelt_direction_is_one_error():
	var body := body_at(Vector2.ZERO)
	make(AnimatedSprite2D, body, {sprite_frames = frames_of(FOUR)})
	brain_of(body)
	expect_error("`dwn`")
	make(WitsAnimator, body, {direction_names = ["side", "dwn", "left", "up"]})
	await frames(5)
