extends "res://scenes/manual/sample_case.gd"
## Runs the samples of the pages on 2D.

const Platforms := preload("res://bench/two_d/platforms.gd")
const YARD := ["#........#", "#........#", "#....#...#", "##########"]


func script_of(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = "extends Node2D\nvar count := 0.0\n" + source
	script.reload()
	return script


func brain_with(behavior: BehaviorTreeResource) -> AIBrain:
	var brain := AIBrain.new()
	brain.behavior = behavior
	return brain


func json_tree(page: String) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(Pages.blocks("docs/%s.md" % page, "json")[0])


func test_the_2d_guard_deals_damage():
	var parts := {AIBrain = brain_with(preset("guard")), Eyes = WitsSensor2D.new()}
	place(CharacterBody2D.new(), sample("guard_2d", "take_hit"), parts)
	var player = place(Node2D.new(), script_of("func take_hit(amount): count += amount"), {Target = WitsTarget2D.new()})
	player.position.x = 200
	assert_true(await until(func(): return player.count == 10.0, 5.0))


func test_2d_walks_to_a_click():
	var body: Node2D = place(Node2D.new(), sample("2d", "_unhandled_input", "Node2D"), {AIBrain = AIBrain.new()})
	body.position = body.get_global_mouse_position() + Vector2(100, 0)
	var click := InputEventMouseButton.new()
	click.pressed = true
	body._unhandled_input(click)
	assert_true(await until(func(): return body.get_local_mouse_position().length() < 20.0, 3.0))


func test_2d_tree_is_in_pixels():
	var body: Node2D = place(Node2D.new(), null, {AIBrain = brain_with(json_tree("2d"))})
	body.position = Vector2(0, 200)
	assert_true(await until(func(): return body.position.distance_to(Vector2(320, 64)) < 20.0, 1.5))


func test_a_platformer_is_moved_by_its_script():
	add_child(Platforms.new(YARD))
	var parts := {AIBrain = AIBrain.new(), Shape = CollisionShape2D.new()}
	parts.AIBrain.movement = AIBrain.MOVEMENT_MANUAL
	parts.AIBrain.locomotion = load("res://addons/wits/presets/locomotion/platformer.tres")
	parts.Shape.shape = CircleShape2D.new()
	parts.Shape.shape.radius = 6
	var body = place(CharacterBody2D.new(), sample("platformers", "move_and_slide"), parts)
	body.position = Vector2(30, 30)
	body.brain.move_to(Vector2(130, 42))
	assert_true(await until(func(): return body.position.x > 110 and body.is_on_floor(), 5.0))


func test_turns_bring_a_monster_to_bite():
	var parts := {AIBrain = brain_with(json_tree("turns")), WitsSensor2D = WitsSensor2D.new()}
	var monsters := Node2D.new()
	var monster = place(Node2D.new(), script_of("func bite(): count += 1"), parts, monsters)
	monster.position = Vector2(24, 24)
	place(Node2D.new(), null, {Target = WitsTarget2D.new()}).position = Vector2(104, 24)
	var game = place(
		Node2D.new(), sample("turns", "play_monsters"), {TileMapLayer = Platforms.new(YARD), Monsters = monsters}
	)
	for turn in 7:
		game.play_monsters()
	assert_eq([monster.position.x, monster.count], [88.0, 3.0])
