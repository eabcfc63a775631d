extends "res://runner/case.gd"
## Plays the arena through its input actions.

const Arena := preload("res://arena/arena.gd")

const TIMEOUT_SECONDS := 400

var level: Arena
var player: CharacterBody3D
var lines := []


func after_each():
	for action in [&"fire", &"crouch", &"move_right"]:
		Input.action_release(action)
	level.free()


func open(scene: String):
	level = load("res://arena/%s.tscn" % scene).instantiate()
	get_tree().root.add_child(level)
	player = level.get_node_or_null("Player")
	for enemy in enemies():
		enemy.brain.barked.connect(lines.append)
	await frames(5)


func verdict() -> String:
	return level.get_node("Hud").verdict


func enemies() -> Array:
	return get_tree().get_nodes_in_group(&"combatants").filter(func(it): return it != player and it.is_alive())


func point_at(place: Vector3) -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = get_viewport().get_camera_3d().unproject_position(place)
	get_viewport().push_input(motion, true)


func test_the_player_starts_unseen_and_both_squads_patrol():
	await open("arena")
	var starts := enemies().map(func(enemy): return enemy.position)
	await seconds(5)
	assert_eq([starts.size(), player.health, lines], [9, 100.0, []])
	var moved := range(9).filter(func(index): return enemies()[index].position.distance_to(starts[index]) > 2.0)
	assert_eq(moved.size(), 8)


func test_a_player_who_stands_in_the_open_is_called_out_and_shot():
	await open("arena")
	player.position = Vector3(28, 0, 12)
	assert_true(await until(func(): return verdict() == "You are down", 40))
	assert_true(lines.any(func(line): return line.begins_with("Contact")), str(lines))


func test_the_sniper_shows_its_laser_before_it_fires():
	await open("arena")
	for squad in ["Red", "Blue"]:
		level.get_node(squad).process_mode = Node.PROCESS_MODE_DISABLED
	player.position = Vector3(44, 0, 11)
	var laser: Node3D = level.get_node("Sniper").laser
	assert_true(await until(func(): return laser.visible, 5))
	await seconds(1.5)
	assert_eq([laser.visible, player.health], [true, 100.0])
	assert_true(await until(func(): return player.health < 100.0, 15))


func test_a_player_who_hides_gets_a_grenade():
	await open("arena")
	player.health = 1e6
	player.position = Vector3(18, 0, 15.4)
	Input.action_press(&"crouch")
	await frames(2)
	level.get_node("Red/Soldier1").eyes.reveal(player)
	assert_true(await until(func(): return get_tree().has_group(&"grenades"), 15), str(lines))
	assert_true("Grenade out!" in lines)
	assert_true(await until(func(): return not get_tree().has_group(&"grenades"), 3))


func test_a_player_who_shoots_everybody_wins():
	await open("arena")
	player.health = 1e6
	Input.action_press(&"fire")
	for attempt in 400:
		if verdict():
			break
		var enemy: Node3D = enemies()[0] if enemies() else player
		if player.trace(enemy.get_chest()).get("collider") != enemy:
			var beside := enemy.position + Vector3.BACK.rotated(Vector3.UP, attempt) * 4.0
			player.position = NavigationServer3D.map_get_closest_point(player.get_world_3d().navigation_map, beside)
		point_at(enemy.get_chest())
		await seconds(0.2)
	assert_eq(verdict(), "The arena is yours")


func test_the_squads_fight_each_other_until_one_wins():
	await open("squad_war")
	assert_true(await until(func(): return verdict().ends_with(" wins"), 300), str(lines))
	var winners := level.get_node(verdict().get_slice(" ", 0))
	assert_eq(enemies(), Array(winners.get_members()))
