extends "res://scenes/combat/combat_case.gd"
## Riflemen, each alone with a target that runs from side to side 12 m away.

const LANES := 6
const LANE_WIDTH := 100.0
const TARGET_RADIUS := 0.4
const DETERMINISTIC := ["test_a_duel_repeats_from_its_seeds"]


## For each shot, the meters by which it passes the target's chest.
func duel(difficulty: String, duration: float) -> Array:
	Wits.difficulty = load(PRESETS + "profiles/" + difficulty + ".tres")
	var field := Node3D.new()
	var targets := []
	var misses := []
	for lane in LANES:
		var target := _add_figure(field, WitsTarget.new(), Vector3(lane * LANE_WIDTH, 0, -12))
		var shooter := _add_figure(field, PerceptionSensor.new(), Vector3(lane * LANE_WIDTH, 0, 0))
		var brain := AIBrain.new()
		brain.seed = lane + 1
		brain.behavior = load(PRESETS + "rifleman.tres")
		brain.attacked.connect(
			func(_target, _attack, point):
				var chest := target.position + CHEST
				var nearest := Geometry3D.get_closest_point_to_segment_uncapped(chest, shooter.position + CHEST, point)
				misses.append(nearest.distance_to(chest))
		)
		shooter.add_child(brain)
		targets.append(target)
	add_child(field)
	for frame in int(duration * 60):
		for lane in LANES:
			targets[lane].position.x = lane * LANE_WIDTH + 3 * sin(frame / 60.0)
		await frames(1)
	field.free()
	return misses


func _add_figure(field: Node, part: Node3D, at: Vector3) -> Node3D:
	var figure := Node3D.new()
	figure.position = at
	part.position = CHEST
	figure.add_child(part)
	field.add_child(figure)
	return figure


func test_hit_rates_rise_from_easy_to_hard():
	var rates := []
	for difficulty in ["easy", "normal", "hard"]:
		var misses := await duel(difficulty, 30)
		assert_true(misses.size() > 150, difficulty)
		rates.append(misses.filter(func(miss): return miss <= TARGET_RADIUS).size() / float(misses.size()))
	print("hit rates: ", rates)
	assert_true(rates[0] > 0.05 and rates[1] > rates[0] + 0.15 and rates[2] > rates[1] + 0.15, str(rates))


func test_a_duel_repeats_from_its_seeds():
	await frames(2)
	var first := await duel("normal", 5)
	assert_true(first.size() > 20)
	assert_eq(await duel("normal", 5), first)
