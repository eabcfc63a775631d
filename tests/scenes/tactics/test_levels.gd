extends "res://scenes/tactics/tactics_case.gd"
## Cover and flanking on generated levels, judged by the engine's own rays.

const BOTH_PHYSICS_ENGINES := true
const SEEDS := [1, 2, 3, 4]


func next_level(level_seed: int, brains: Array) -> void:
	for node in brains.map(func(brain): return brain.get_parent()) + region.get_children().slice(1):
		node.free()
	brains.clear()
	await generate(level_seed)


func test_chosen_cover_hides_each_agent_and_no_two_share_a_point():
	var brains := []
	for level_seed in SEEDS:
		await next_level(level_seed, brains)
		for index in 6:
			brains.append(soldier(Vector3(index * 1.2 - 3, 0, 6), HIDE))
		for brain in brains:
			await hides(brain)
		await seconds(0.5)
		for brain in brains:
			assert_false(player_sees(head(brain)), "seed %d: seen at %s" % [level_seed, head(brain)])
			var near := brains.filter(func(other): return where(other).distance_to(where(brain)) < 2 * RADIUS)
			assert_eq(near, [brain], "seed %d" % level_seed)


func test_every_peek_sees_the_player_and_ends_in_hiding():
	var brains := []
	for level_seed in SEEDS:
		await next_level(level_seed, brains)
		var fire := {kind = "wait", name = "fire", seconds = 0.3}
		brains.append(
			soldier(Vector3(0, 0, 6), {kind = "take_cover", name = "cover", hide_seconds = 0.3, children = [fire]})
		)
		for _peek in 2:
			assert_true(await until(func(): return brains[0].get_state() == &"fire", 10.0), "seed %d" % level_seed)
			assert_true(brains[0].get_parent().get_node("Eyes").can_see(player), "seed %d" % level_seed)
			await hides(brains[0])
			assert_false(player_sees(head(brains[0])), "seed %d" % level_seed)


func test_a_flanker_arrives_45_degrees_off_the_line_of_fire_and_is_seen_less_than_on_the_short_way():
	var brains := []
	var start := Vector3(0, 0, 12)
	var exposed := {flank = 0.0, move_to = 0.0}
	player.position = Vector3(0, 0, -6)
	for level_seed in SEEDS:
		await next_level(level_seed, brains)
		var task := {kind = "flank", speed = 6}
		for _way in 2:
			var brain := soldier(start)
			brains.append(brain)
			run_once(brain, task)
			var has_ended := func():
				exposed[task.kind] += float(player_sees(head(brain))) * brain.get_parent().velocity.length() / 60
				return brain.get_state() in [&"succeeded", &"failed"]
			await until(has_ended, 20.0)
			assert_eq(brain.get_state(), &"succeeded", "seed %d" % level_seed)
			var angle := flat(where(brain) - player.position).angle_to(start - player.position)
			assert_between(rad_to_deg(angle), 45.0, 180.0, "seed %d" % level_seed)
			task = {kind = "move_to", speed = 6, to = vector(where(brain)), within = 0.2}
			brain.get_parent().position.x = 100
	assert_between(exposed.flank, 0.0, 0.75 * exposed.move_to)
