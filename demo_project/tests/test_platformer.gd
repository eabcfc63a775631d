extends "res://runner/case.gd"
## Plays the platformer.

var level: Node2D
var thief: CharacterBody2D
var enemies: Array


func before_each():
	level = load("res://platformer/platformer.tscn").instantiate()
	get_tree().root.add_child(level)
	thief = level.get_node("Thief")
	enemies = level.get_node("Enemies").get_children()
	await frames(5)


func after_each():
	level.free()


func test_guards_pace_their_ledges_and_face_the_way_that_they_walk():
	var heights := enemies.map(func(enemy): return roundi(enemy.position.y))
	var seen := {}
	for tick in 300:
		await frames(6)
		for enemy in enemies.filter(func(it): return absf(it.velocity.x) > 30):
			seen[[enemy.name, enemy.get_node("Figure").animation, enemy.get_node("Figure").flip_h, enemy.velocity.x < 0]] = 0
	assert_eq(enemies.map(func(enemy): return roundi(enemy.position.y)), heights)
	assert_true(seen.size() == 6 and seen.keys().all(func(it): return it[1] == &"walk" and it[2] == it[3]), str(seen))
	for enemy in enemies:
		assert_eq(
			enemy.get_node("AIBrain").get_warnings() + enemy.get_node("WitsSensor2D").get_warnings(),
			PackedStringArray()
		)


func test_each_enemy_can_get_to_the_gem():
	var arrivals := []
	for enemy in enemies:
		var brain: AIBrain = enemy.get_node("AIBrain")
		brain.behavior = null
		brain.arrived.connect(arrivals.append.bind(enemy))
		brain.move_to(Vector2(1200, 128), 4.0)
	assert_true(await until(func(): return arrivals.size() == 4, 60.0), str(enemies.map(func(it): return it.position)))


func test_a_thief_who_is_seen_across_a_gap_is_chased_and_caught():
	thief.position = Vector2(900, 160)
	assert_true(await until(func(): return level.get_node("Hud").verdict == "Caught", 40.0))


func test_the_thief_can_jump_onto_a_plank_and_drop_through_it():
	thief.position = Vector2(240, 352)
	await seconds(0.3)
	Input.action_press("jump")
	Input.action_press("move_left")
	await seconds(0.6)
	Input.action_release("jump")
	Input.action_release("move_left")
	await seconds(0.5)
	assert_near(thief.position.y, 288.0, 0.5)
	Input.action_press("move_down")
	await seconds(1.0)
	Input.action_release("move_down")
	assert_near(thief.position.y, 480.0, 0.5)
