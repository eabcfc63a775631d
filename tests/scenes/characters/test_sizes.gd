extends "cast_case.gd"

const TIMEOUT_SECONDS := 900
const PRESETS := ["guard", "grunt", "stealth_guard", "leaper", "rifleman", "sniper", "soldier", "drone", "companion"]
## Each is a height and a radius.
const SIZES := [[0.25, 0.12], [3.3, 0.5], [6.0, 1.6]]


## `set_up` takes the brain of each preset in turn, which must then land three blows on the player.
func assert_all_fight(label: String, set_up: Callable, titles := PRESETS) -> void:
	for title in titles:
		var brain := scenario.add_agent(preset(title), Vector3(0, 0, 9))
		var leader: Node3D = add(Node3D, self)
		if title == "companion":
			brain.set_value(&"leader", leader)
		set_up.call(brain)
		var blows := blows_of(brain)
		var has_fought := await until(func(): return blows.size() >= 3, 25.0)
		assert_true(
			has_fought,
			"%s %s: %d, in %s at %s" % [label, title, blows.size(), brain.get_state(), body_of(brain).position]
		)
		body_of(brain).free()


func test_every_preset_fights_at_every_size():
	player.position = Vector3.ZERO
	for size in SIZES:
		await assert_all_fight(str(size), func(brain): resize(body_of(brain), size[0], size[1]))


func test_every_preset_fights_a_target_of_every_size():
	for size in [SIZES[0], [6.0, 2.5]]:
		player.free()
		player = scenario.add_target()
		resize(player, size[0], size[1])
		await assert_all_fight(str(size), func(_brain): pass)


func test_a_rat_and_a_giant_reach_a_player_on_a_table():
	wall(Vector3(0, 0.45, 0), Vector3(1.4, 0.9, 1.4))
	player.position = Vector3(0, 0.9, 0)
	for size in [SIZES[0], SIZES[2]]:
		await assert_all_fight(str(size), func(brain): resize(body_of(brain), size[0], size[1]), ["guard", "grunt"])


func test_a_flyer_comes_down_to_strike():
	player.position = Vector3.ZERO
	var fly := func(brain):
		brain.locomotion = load("res://addons/wits/presets/locomotion/drone.tres").duplicate()
		brain.locomotion.hover_height = 4.0
		resize(body_of(brain), 0.6, 0.3)
	await assert_all_fight("flying", fly, ["guard", "grunt", "stealth_guard", "rifleman", "soldier"])


func test_a_person_strikes_from_its_range_and_a_giant_from_further():
	player.position = Vector3.ZERO
	for case in [[1.8, 0.4, 0.8, 2.0], [6.0, 1.6, 2.0, 3.1]]:
		var brain := guard(Vector3(0, 0, 9))
		resize(body_of(brain), case[0], case[1])
		await brain.attack_started
		assert_between(body_of(brain).position.z, case[2], case[3])
		body_of(brain).free()
