extends "res://scenes/flat/flat_case.gd"

const SOLDIER := "res://addons/wits/presets/soldier.tres"

var player: CharacterBody2D
var shots := []


func before_each():
	build(60)
	player = level.add_target(Vector3(0, 0, -16))


func soldier(at: Vector3) -> AIBrain:
	var brain := level.add_agent(load(SOLDIER), at)
	brain.get_parent().collision_layer = 4
	brain.get_parent().get_node("WitsSensor2D").sight_range = 30.0
	brain.get_parent().get_node("NavigationAgent2D").avoidance_enabled = true
	brain.attacked.connect(func(_target, _attack, aim): shots.append(aim))
	return brain


func is_hidden(brain: AIBrain) -> bool:
	var ray := PhysicsRayQueryParameters2D.create(player.position, brain.get_parent().position, 1)
	return not level.get_world_2d().direct_space_state.intersect_ray(ray).is_empty()


func test_a_soldier_hides_behind_a_wall_and_leans_out_to_shoot():
	level.add_wall(Vector3(4, 0, -2), Vector3(3, 3, 0.6))
	var brain := soldier(Vector3.ZERO)
	var stances := []
	brain.cover_changed.connect(func(stance): stances.append(stance))
	assert_true(await until(func(): return &"high" in stances, 8), str(stances))
	assert_true(is_hidden(brain))
	shots.clear()
	assert_true(await until(func(): return shots.size() >= 6, 15), str(stances))
	assert_true(&"peeking" in stances)
	assert_eq(brain.get_state(), &"cover")
	assert_near(shots[-1], player.position, 3 * METRE)


func test_a_squad_marches_to_a_place_in_pixels_and_fights_as_a_team():
	for place in [Vector3(-5, 0, 0), Vector3(5, 0, 0), Vector3(-10, 0, -9), Vector3(10, 0, -9)]:
		level.add_wall(place, Vector3(3, 3, 0.6))
	player.position = Vector2(9999, 0)
	var squad := WitsSquad.new()
	add_child(squad)
	var brains := range(4).map(func(index): return soldier(Vector3(index * 1.5, 0, 20)))
	brains.map(squad.add_member)
	var tactics := []
	squad.tactic_changed.connect(func(_from, to): tactics.append(to))
	squad.move_to(Level.pixels(Vector3(0, 0, 4)))
	var has_come := func(brain): return where(brain).distance_to(Vector3(0, 0, 4)) < 6.0
	assert_true(await until(func(): return brains.all(has_come), 20), str(brains.map(where)))
	player.position = Level.pixels(Vector3(0, 0, -16))
	var orders := {}
	var note_orders := func():
		brains.map(func(brain): orders[squad.get_order(brain)] = true)
		return orders.has(&"flank") and shots.size() > 10
	assert_true(await until(note_orders, 40), "%s %s" % [tactics, orders])
