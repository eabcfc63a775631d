extends "res://scenes/sense/sense_case.gd"

const BOSS := preload("res://addons/wits/presets/boss.tres")

var brain: AIBrain
var boss: Node3D
var player: Node3D


func before_each():
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.vertices = [Vector3(-20, 0, -20), Vector3(20, 0, -20), Vector3(20, 0, 20), Vector3(-20, 0, 20)]
	mesh.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = mesh
	add_child(region)
	add_wall(Vector3.DOWN, Vector3(40, 1, 40))
	boss = add_sensor().get_parent()
	boss.add_child(NavigationAgent3D.new())
	brain = AIBrain.new()
	brain.behavior = BOSS
	boss.add_child(brain)


func start_fight():
	player = add_target(ahead(9))
	assert_true(await until(func(): return brain.is_in_state(&"phase_1"), 5.0))


## The names of the next blows that land.
func blows(count: int) -> Array:
	var landed := log_of(brain.attacked)
	await until(func(): return landed.size() == count, 15.0)
	return landed.map(func(blow): return String(blow[1]))


## Sets the boss's health, and gives how long it is then invulnerable for. It must start no attack meanwhile.
func wound(health: float) -> float:
	brain.set_value(&"health", health)
	assert_true(await until(func(): return brain.get_value(&"invulnerable"), 0.2))
	var start := Engine.get_physics_frames()
	var started := log_of(brain.attack_started)
	while brain.get_value(&"invulnerable") and assert_eq([brain.get_state(), started], [&"shift", []]):
		await frames(1)
	return (Engine.get_physics_frames() - start) / 60.0


func test_it_is_dormant_until_it_notices_a_target_and_invulnerable_through_its_intro():
	await seconds(5.0)
	assert_eq(brain.get_state(), &"dormant")
	add_target(ahead(9))
	assert_true(await until(func(): return brain.get_state() == &"intro", 1.0))
	await seconds(2.9)
	assert_eq([brain.get_state(), brain.get_value(&"invulnerable")], [&"intro", true])
	await seconds(0.2)
	assert_eq([brain.get_state(), brain.get_value(&"invulnerable")], [&"approach", false])


func test_its_phases_follow_its_health_with_two_seconds_of_invulnerability_between():
	await start_fight()
	assert_eq(await blows(4), ["swipe", "slam", "swipe", "slam"])
	assert_between(boss.position.distance_to(player.position), 1.0, 3.0)
	assert_near(await wound(60.0), 2.0, 0.02)
	assert_true(brain.is_in_state(&"phase_2"))
	assert_eq(await blows(3), ["swipe", "swipe", "shockwave"])
	assert_near(await wound(30.0), 2.0, 0.02)
	assert_true(brain.is_in_state(&"phase_3"))
	var last: Array = await blows(8)
	assert_eq([last.count("swipe"), last.count("slam"), last.count("shockwave")], [6, 1, 1])
	brain.set_value(&"health", 0.0)
	await seconds(0.2)
	var started := log_of(brain.attack_started)
	await seconds(5.0)
	assert_eq([brain.get_state(), started], [&"defeated", []])


func test_one_heavy_blow_skips_no_phase_and_healing_brings_none_back():
	var phases := []
	brain.value_changed.connect(func(key, value): phases.append_array([value] if key == &"phase" else []))
	await start_fight()
	brain.set_value(&"health", 5.0)
	await seconds(5.0)
	brain.set_value(&"health", 100.0)
	await seconds(3.0)
	assert_eq(phases, [1.0, 2.0, 3.0])


func test_it_stands_and_watches_when_its_target_is_gone():
	await start_fight()
	player.free()
	await seconds(1.0)
	var changes := log_of(brain.state_changed)
	await seconds(3.0)
	assert_eq([brain.get_state(), changes], [&"watch", []])
