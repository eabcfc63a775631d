extends "res://runner/case.gd"
## Plays the castle: each kind of enemy against a thief who stands, and the thief through the input actions.

const TIMEOUT_SECONDS := 200
const MOVES := [&"move_left", &"move_right", &"move_up", &"move_down"]
## The heights of the walls and the low roofs, and of the keep.
const WALL := 2.4
const KEEP := 4.8

var level: Node3D
var thief: CharacterBody3D


func before_each():
	level = load("res://castle/castle.tscn").instantiate()
	get_tree().root.add_child(level)
	thief = level.get_node("Thief")
	await frames(5)


func after_each():
	level.free()


func enemies() -> Array:
	return level.get_node("Enemies").get_children()


## Frees every other enemy, and the squire.
func only(title: String) -> CharacterBody3D:
	level.get_node("Squire").free()
	for enemy in enemies():
		if enemy.name != title:
			enemy.free()
	return level.get_node_or_null("Enemies/" + title)


## Puts the thief there, and tells the enemy where, whenever it is not attacking, until it has landed a hit.
func assert_hits(enemy: CharacterBody3D, at: Vector3, limit := 30.0) -> void:
	thief.position = at
	thief.health = 100.0
	var is_hit := func():
		if enemy.brain.get_state() != &"attack":
			enemy.get_node("PerceptionSensor").reveal(thief)
		return thief.health < 100.0
	var was_hit := await until(is_hit, limit)
	assert_true(was_hit, "%s is at %s in %s, and not at %s" % [enemy.name, enemy.position, enemy.brain.get_state(), at])
	assert_near(thief.position.y, at.y, 0.1)


## Runs there in a straight line, with one jump at the start if `jumps`.
func run_to(x: float, z: float, jumps := false) -> void:
	if jumps:
		Input.action_press(&"jump")
	var is_there := func():
		var way := Vector2(x - thief.position.x, z - thief.position.z)
		var push := way.normalized() if way.length() > 0.15 else Vector2.ZERO
		var strengths := [-push.x, push.x, -push.y, push.y]
		for index in 4:
			Input.action_press(MOVES[index], maxf(strengths[index], 0.0))
		if not thief.is_on_floor():
			Input.action_release(&"jump")
		return get_tree().paused or not push and thief.is_on_floor()
	assert_true(await until(is_there, 10), "at %s, and not (%s, %s)" % [thief.position, x, z])


func test_the_thief_starts_unseen_and_everybody_patrols_with_no_failure_or_warning():
	var failures := []
	var arrivals := {}
	for enemy in enemies():
		arrivals[enemy.name] = 0
		enemy.brain.arrived.connect(func(): arrivals[enemy.name] += 1)
		enemy.brain.move_failed.connect(func(reason): failures.append([enemy.name, reason, enemy.position]))
	await seconds(60)
	assert_eq([thief.health, failures], [100.0, []])
	for enemy in enemies():
		assert_eq([enemy.brain.get_state(), Array(enemy.brain.get_warnings())], [&"patrol", []], enemy.name)
		assert_true(arrivals[enemy.name] >= 3, str(arrivals))


func test_a_guard_takes_the_stairs_to_strike_on_a_wall_and_on_a_roof():
	var guard := only("Guard1")
	for at in [Vector3(1, WALL, 12), Vector3(37, WALL, 12)]:
		await assert_hits(guard, at)
		assert_near(guard.position.y, WALL, 0.1)


func test_a_leaper_jumps_from_roof_to_roof_to_strike_on_the_keep_and_on_a_wall():
	var leaper := only("Leaper1")
	for at in [Vector3(25.5, KEEP, 8), Vector3(34, WALL, 29)]:
		await assert_hits(leaper, at)
		assert_true(await until(func(): return absf(leaper.position.y - at.y) < 0.1, 1), str(leaper.position))


func test_a_drone_flies_up_to_shoot_at_the_keep_and_at_a_wall():
	var drone := only("Drone2")
	for at in [Vector3(21, KEEP, 7), Vector3(1, WALL, 20)]:
		await assert_hits(drone, at)
		assert_true(drone.position.y > 2.0)


func test_a_rider_strikes_in_the_yard_and_rides_out_of_the_gate_to_strike_in_the_field():
	var rider := only("Rider1")
	for at in [Vector3(12, 0, 20), Vector3(33, 0, 36)]:
		await assert_hits(rider, at)


func test_a_rider_does_not_follow_up_the_stairs():
	var rider := only("Rider2")
	thief.position = Vector3(0.5, WALL, 23)
	var has_climbed := func():
		rider.get_node("PerceptionSensor").reveal(thief)
		return rider.position.y > 0.5
	assert_false(await until(has_climbed, 20))
	assert_eq(thief.health, 100.0)


func test_the_thief_runs_up_the_stairs():
	only("nobody")
	thief.position = Vector3(10, 0, 23)
	await run_to(1, 23)
	assert_near(thief.position.y, WALL, 0.1)


func test_the_thief_gets_over_the_wall_and_the_roofs_to_the_gem_and_back():
	only("nobody")
	await run_to(8, 34)
	await run_to(8, 32, true)
	await run_to(9, 29, true)
	await run_to(10, 18)
	await run_to(10, 16, true)
	await run_to(10, 14, true)
	await run_to(12.6, 11)
	await run_to(16, 10, true)
	await run_to(18, 9)
	await run_to(20.5, 8, true)
	await run_to(23, 8)
	assert_true(level.has_gem)
	await run_to(23, 9)
	await run_to(23, 35, true)
	await run_to(4, 36)
	assert_eq(level.get_node("Hud").verdict, "You got away with it")


func test_the_giant_strikes_a_thief_at_its_feet():
	await assert_hits(only("Giant"), Vector3(22.5, 0, 15.5))


func test_the_squire_follows_the_thief_onto_a_roof_and_staggers_a_guard():
	var squire := level.get_node("Squire")
	for enemy in enemies().slice(1):
		enemy.free()
	var blows := []
	squire.brain.attacked.connect(func(target, _attack, _aim): blows.append(target))
	thief.health = INF
	thief.position = Vector3(9, WALL, 12)
	assert_true(
		await until(func(): return squire.position.distance_to(thief.position) < 3.5 and squire.position.y > 2, 30.0)
	)
	thief.position = enemies()[0].position + Vector3(1.5, 0.1, 0)
	assert_true(await until(func(): return enemies()[0] in blows, 40.0))
