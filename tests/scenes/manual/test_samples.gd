extends "res://scenes/manual/sample_case.gd"
## Runs each GDScript sample of the manual, and checks what its page says of it.

const BRAIN := "@onready var brain: AIBrain = $AIBrain\n"
const NEAR := Vector3(0, 0, -1.8)


## A player who counts the damage that `method` deals.
func victim(method: String, at := NEAR):
	var script := GDScript.new()
	script.source_code = (
		"extends CharacterBody3D\nvar damage := 0.0\nfunc %s(amount, _from = null): damage += amount" % method
	)
	script.reload()
	var player = level().add_target(at)
	player.set_script(script)
	return player


func test_guard_deals_and_takes_damage():
	var guard = agent(sample("guard", "take_hit"), preset("guard"))
	var player = victim("take_hit")
	assert_true(await until(func(): return player.damage == 10.0, 4.0))
	guard.take_hit(5.0, player)
	assert_true(guard.printed.any(func(line): return line.begins_with("Dodge in 0.6")))


func test_guard_gives_reasons():
	var guard = agent(sample("guard", "get_reasons", "CharacterBody3D", BRAIN), preset("guard"))
	guard.run()
	level().add_target(Vector3(0, 0, -10))
	await seconds(1.0)
	guard.run()
	assert_true("chase" in str(guard.printed))


func test_deciding_first_tree_rests_when_hurt():
	var first := BehaviorTreeResource.from_json(Pages.blocks("docs/deciding.md", "json")[0])
	var body = agent(sample("deciding", "func hurt"), first)
	await seconds(0.5)
	body.hurt(90.0)
	await seconds(4.0)
	assert_eq(body.printed, ["idle", "rest", "idle"])


func test_planning_worker_gets_its_places_and_gives_reasons():
	place(Node3D.new(), null, {Rack = Marker3D.new(), Oak = Marker3D.new(), Stockpile = Marker3D.new()}, level())
	var worker = agent(sample("planning", "worker.tres"))
	worker.reparent(level().find_child("Rack", true, false).get_parent())
	worker.run()
	worker.set_script(sample("planning", "get_reasons"))
	await worker.run()
	assert_true("fetch_axe → chop" in str(worker.printed), worker.printed)


func test_migrating_imports_a_tree():
	var output := DirAccess.create_temp("wits_manual")
	var importer = sample("migrating", "from_limboai", "Node").new()
	var body := Node2D.new()
	importer.add_brain(body, "res://scenes/import/limboai/hunter.tres", output.get_current_dir())
	importer.free()
	add_child(body)
	assert_true(await until(func(): return body.get_child(0).blackboard.has_var(&"searches"), 1.0))


func test_faults_lists_warnings_and_reasons():
	var body = agent(sample("faults", "get_warnings", "CharacterBody3D", BRAIN), null)
	body.run()
	assert_true("no tree" in str(body.printed))


func test_senses_meter_rises():
	var guard = agent(sample("senses", "$Meter"), tree(), {Meter = ProgressBar.new()})
	level().add_target(NEAR).get_node("NoiseEmitter").make_noise()
	await seconds(1.0)
	assert_true("There's target" in guard.printed and guard.get_node("Meter").value > 0.0)


func test_senses_smoke_hides_and_clears():
	var eyes: PerceptionSensor = agent(null).get_node("PerceptionSensor")
	var player := level().add_target(Vector3(0, 0, -10))
	place(Node3D.new(), sample("senses", "throw_smoke", "Node3D")).throw_smoke(Vector3(0, 1, -5))
	assert_false(await until(eyes.can_see.bind(player), 11.0))
	assert_true(await until(eyes.can_see.bind(player), 2.0))


func test_senses_nose_follows_a_scent():
	var player := level().add_target(Vector3(0, 0, 15))
	var scent: Node3D = place(Node3D.new())
	scent.add_to_group(&"scent")
	scent.set_meta(&"left_by", player)
	var nose: PerceptionSensor = sample("senses", "smell").new()
	place(Node3D.new(), null, {Nose = nose})
	await seconds(1.0)
	assert_eq(nose.get_record(player).sense, &"smell")


func test_combat_grunt_hurts_and_is_hurt():
	var grunt = agent(sample("combat", "func hurt"), preset("grunt"))
	var player = victim("hurt")
	assert_true(await until(func(): return player.damage > 0.0, 6.0))
	grunt.hurt(30.0, player)
	await seconds(0.3)
	assert_eq(brain_of(grunt).get_value(&"health"), 70.0)


func test_combat_laser_follows_the_aim():
	var laser := RayCast3D.new()
	laser.hide()
	agent(sample("combat", "$Laser"), tree({kind = "shoot"}), {Laser = laser})
	level().add_target(Vector3(3, 0, -10))
	assert_true(await until(func(): return laser.visible and laser.global_basis.z.x < -0.1, 4.0))
	assert_true(await until(func(): return not laser.visible, 4.0))


func test_combat_profile_gives_a_value():
	var body = agent(sample("combat", "Wits.difficulty"))
	body.run()
	assert_between(float(body.printed[0]), 0.3, 1.0)


func test_movement_by_hand():
	var body = agent(sample("movement", "get_desired_velocity"))
	brain_of(body).movement = AIBrain.MOVEMENT_MANUAL
	brain_of(body).move_to(Vector3(4, 0, 0))
	assert_true(await until(func(): return body.position.x > 3.0, 4.0))


func test_movement_jumps_a_link():
	level().add_wall(Vector3(0, 1, -4), Vector3(40, 2, 0.5))
	var link := NavigationLink3D.new()
	link.start_position = Vector3(0, 0.3, -2)
	link.end_position = Vector3(0, 0.3, -6)
	add_child(link)
	var body = agent(sample("movement", "finish_link"))
	await frames(5)
	brain_of(body).move_to(Vector3(0, 0, -9))
	assert_true(await until(func(): return body.position.y > 0.9, 4.0))
	assert_true(await until(func(): return body.position.z < -8.0, 4.0))


func test_animation_follows_speed():
	var animation := animation_tree()
	var body = agent(sample("animation", "WitsAnimator.new"), tree(), {AnimationTree = animation})
	brain_of(body).move_to(Vector3(0, 0, -10))
	await seconds(2.0)
	assert_near(animation["parameters/move/blend_position"], 2.0, 0.2)


func test_tactics_crouches_behind_a_crate_that_is_listed():
	level().add_wall(Vector3(0, 0.55, -3), Vector3(3, 1.1, 1))
	var parts := {WitsTarget = WitsTarget.new(), AnimationPlayer = AnimationPlayer.new()}
	parts.WitsTarget.faction = &"enemy"
	parts.AnimationPlayer.add_animation_library(&"", animations([&"crouch", &"stand"]))
	var body = agent(
		sample("tactics", "cover_changed"), tree({kind = "take_cover", children = [{kind = "shoot"}]}), parts
	)
	level().add_target(Vector3(0, 0, -14)).get_node("WitsTarget").position.y = 1.6
	assert_true(await until(func(): return parts.AnimationPlayer.assigned_animation == "crouch", 6.0))
	body.set_script(sample("tactics", "get_cover_points"))
	body.run()
	assert_ne(body.printed, [])


func test_tactics_query_finds_dry_ground():
	var ramp := level().add_wall(Vector3(5, 0, 0), Vector3(10, 0.2, 6))
	ramp.rotation.z = 0.3
	level().add_wall(Vector3(-15, 0, 0), Vector3.ONE)
	var body = agent(sample("tactics", "is_dry"))
	await seconds(0.5)
	body.leave_the_water()
	assert_true(await until(func(): return body.position.y > 0.2, 8.0))


func test_tactics_layer_takes_a_stamp():
	var node = place(Node3D.new(), sample("tactics", "WitsInfluenceLayer", "Node3D"), {}, level())
	var brain := brain_of(agent(null))
	await seconds(0.5)
	node._on_grenade_landed(Vector3(8, 0, 8))
	assert_true(await until(func(): return brain.get_influence(&"danger", Vector3(8, 0, 8)) > 1.0, 1.0))


func test_squads_march_and_fall():
	var squad := WitsSquad.new()
	var soldiers := [-2, 2].map(func(x): return agent(null, preset("soldier"), {}, Vector3(x, 0, 0)))
	var game = place(Node3D.new(), sample("squads", "$Patrol", "Node3D"), {Patrol = squad})
	for soldier in soldiers:
		soldier.reparent(squad)
	assert_true(await until(func(): return soldiers[0].position.z < -5.0, 8.0))
	for soldier in soldiers:
		soldier.queue_free()
	assert_true(await until(func(): return "All down" in game.printed, 2.0))


func test_grids_paths_and_queries():
	var first = sample("grids", "fill_solid", "RefCounted", "\treturn [grid, cells]\n").new().run()
	assert_eq(first[1][-1], Vector2i(60, 2))
	var second = sample("grids", "STATUS_NEAREST", "RefCounted", "\treturn query\nvar grid: WitsGrid\n").new()
	second.grid = first[0]
	var third = place(Node.new(), sample("grids", "_async", "Node", "var grid: WitsGrid\nvar query: WitsGridQuery\n"))
	third.grid = first[0]
	third.query = second.run()
	await third.run()
	assert_eq([second.printed.size(), third.printed.size()], [1, 1])


func test_grids_door_holds_a_horde_back():
	var grid := open_grid()
	grid.fill_solid(Rect2i(5, 0, 1, 64))
	var door = place(StaticBody2D.new(), sample("grids", "set_open"), {CollisionShape2D = CollisionShape2D.new()})
	door.grid = grid
	door.position = grid.cell_to_position(Vector2i(5, 5))
	var field := grid.make_flow_field([Vector2i(9, 5)])
	var horde := PackedVector2Array([Vector2(24, 88)])
	for open in [true, false]:
		door.set_open(open)
		await frames(2)
		assert_eq([door.get_child(0).disabled, field.move_points(horde, 4.0) != horde], [open, open])


func test_grids_brain_walks_baked_tiles_to_an_exit():
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	var tiles := TileMapLayer.new()
	tiles.tile_set = TileSet.new()
	tiles.tile_set.add_source(atlas, 0)
	for index in 100:
		tiles.set_cell(Vector2i(index % 10, floori(index / 10.0)), 0, Vector2i.ZERO)
	var brain := AIBrain.new()
	var guard := Node2D.new()
	brain.name = "AIBrain"
	guard.add_child(brain)
	guard.position = Vector2(24, 24)
	place(Node2D.new(), sample("grids", "bake_tile_map", "Node2D"), {TileMapLayer = tiles, Guard = guard})
	var sender = sample("grids", "send_to_exits", "RefCounted").new()
	sender.send_to_exits([brain] as Array[AIBrain], brain.grid, [Vector2i(8, 8)] as Array[Vector2i])
	assert_true(await until(func(): return guard.position.distance_to(Vector2(136, 136)) < 20.0, 5.0))


func test_saving_a_game_with_a_custom_task():
	var behavior := tree()
	behavior.root = sample("saving", "func _save").new()
	var body = agent(null, behavior)
	body.add_to_group(&"characters")
	var game = place(Node.new(), sample("saving", "save_game", "Node"))
	await seconds(2.0)
	game.save_game()
	var before := brain_of(body).save_state()
	await seconds(1.0)
	body.position.x = 5.0
	assert_eq(game.load_game(), OK)
	assert_near(body.position.x, 0.0)
	assert_eq(brain_of(body).save_state(), before)
	body.position.x = 5.0
	var text := FileAccess.get_file_as_string("user://game.json")
	FileAccess.open("user://game.json", FileAccess.WRITE).store_string(text.left(text.length() >> 1))
	assert_eq(game.load_game(), ERR_FILE_CORRUPT)
	var foreign := JSON.stringify(JSON.parse_string(text).merged({wits = {}}, true))
	FileAccess.open("user://game.json", FileAccess.WRITE).store_string(foreign)
	expect_error("Wits")
	assert_eq([game.load_game(), body.position.x], [ERR_INVALID_DATA, 5.0])
	DirAccess.remove_absolute("user://game.json")


func test_multiplayer_rolls_back():
	var body = agent(null, tree({kind = "move_to", to = "Vector3(15, 0, 0)"}))
	brain_of(body).movement = AIBrain.MOVEMENT_GLIDE
	var game = place(Node.new(), sample("multiplayer", "roll_back", "Node"))
	await seconds(1.0)
	var past := [body.transform, Wits.take_snapshot()]
	await frames(30)
	var present: Vector3 = body.position
	body.transform = past[0]
	game.roll_back(past[1], 30)
	assert_near(body.position, present, 0.05)


func test_saving_rewinds():
	InputMap.add_action(&"rewind")
	var legs := [2, 15].map(func(x): return {kind = "move_to", to = "Vector3(%d, 0, 0)" % x})
	var body = agent(null, tree({kind = "sequence", children = legs}))
	var arrivals := []
	brain_of(body).arrived.connect(func(): arrivals.append(true))
	place(Node.new(), sample("saving", "take_snapshot", "Node", "var bodies := []\n")).bodies = [body]
	await seconds(0.5)
	var earlier: float = body.position.x
	await seconds(1.5)
	Input.action_press(&"rewind")
	await seconds(1.5)
	assert_near(body.position.x, earlier, 0.2)
	assert_eq(arrivals.size(), 1)
	Input.action_release(&"rewind")
	await seconds(1.5)
	assert_eq(arrivals.size(), 2)


func test_multiplayer_hands_over():
	var server := ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	server.create_server(0)
	var client := ENetMultiplayerPeer.new()
	client.create_client("127.0.0.1", server.host.get_local_port())
	var script := sample("multiplayer", "hand_over", "Node3D", "var peer_id := %d\n" % client.get_unique_id())
	var bodies := []
	for peer in [server, client]:
		var game: Node = place(Node.new())
		get_tree().set_multiplayer(SceneMultiplayer.new(), game.get_path())
		game.multiplayer.multiplayer_peer = peer
		var body := Node3D.new()
		body.name = "Guard"
		bodies.append(place(body, script, {AIBrain = AIBrain.new(), WitsReplicator = WitsReplicator.new()}, game))
	await until(func(): return not bodies[0].multiplayer.get_peers().is_empty(), 30.0)
	await seconds(3.0)
	bodies[0].run()
	assert_true(await until(brain_of(bodies[1]).is_multiplayer_authority, 30.0))
	for body in bodies:
		var path: NodePath = body.get_parent().get_path()
		body.get_parent().free()
		get_tree().set_multiplayer(null, path)


func test_debugging_saves_a_recording():
	var body = agent(sample("debugging", "save_recording"))
	await seconds(0.5)
	body._on_something_odd()
	Wits.stop_recording()
	assert_eq(DirAccess.remove_absolute("user://odd.witsrec"), OK)


func test_editor_exports_a_spec():
	var game = place(Node3D.new(), sample("editor", "export_spec", "Node3D"))
	agent(null, preset("guard")).reparent(game)
	game.get_child(0).name = "Guard"
	game.run()
	for path in ["res://ENEMY-AI-SPEC.md", "user://guard.md"]:
		assert_true("patrol" in FileAccess.get_file_as_string(path))
		DirAccess.remove_absolute(path)


func test_testing_scenario_passes():
	var gut := "func add_child_autofree(node):\n\tadd_child(node)\n\treturn node\n"
	var test = place(Node.new(), sample("testing", "GutTest", '"res://runner/case.gd"', gut))
	test.case_verdict = case_verdict
	await test.test_a_guard_does_not_see_through_a_wall()


func test_testing_steps_a_tree_by_hand():
	var context := BRAIN + "var my_tree: BehaviorTreeResource\n"
	var test = place(
		Node.new(), sample("testing", "my_tree", '"res://runner/case.gd"', context), {AIBrain = AIBrain.new()}
	)
	test.case_verdict = case_verdict
	test.my_tree = tree({kind = "wait", name = "flee", condition = "health < 20"}, {health = 100})
	test.run()


func test_development_scene_test_passes():
	var test = place(Node.new(), sample("development", "test_a_body_falls"))
	test.case_verdict = case_verdict
	await test.test_a_body_falls()


func test_development_suite_reports_its_rows():
	# A real measurement needs a release export.
	var figures := "func measure(_script, _args, _rival = '') -> Dictionary:\n"
	figures += "\treturn {mean_ms = 1, thinks = 8, rays = 1, paths = 1}\n"
	var suite = sample("development", "bench/suite.gd", "", figures).new()
	suite.run()
	assert_eq([suite.rows.size(), suite.failures], [4, []])


func test_locomotion_plays_a_jump():
	var animations := AnimationPlayer.new()
	animations.add_animation_library("", AnimationLibrary.new())
	animations.get_animation_library("").add_animation("jump", Animation.new())
	var body = agent(sample("locomotion", "jump_height"), tree(), {AnimationPlayer = animations})
	body.get_node("AIBrain").jumped.emit(Vector3.ZERO, Vector3.ONE)
	assert_eq([body.get_node("AIBrain").locomotion.drop_height, animations.current_animation], [4.0, &"jump"])
