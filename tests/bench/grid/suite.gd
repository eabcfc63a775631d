extends "res://bench/suite.gd"
## Optimal paths on three 512×512 maps, called from GDScript, beside the faster mode of `AStarGrid2D` on each.

const Maps := preload("res://bench/grid/maps.gd")
const PATH := "path (µs)"
const ROUNDS := 3
const LEAST_LEAD := 2.0
const LEAST_MEAN_LEAD := 20.0
const MOST_HIERARCHICAL_COST := 1.05
const LEAST_GROUND_COVERED := 0.5


func run() -> void:
	var source := "Moving AI" if Maps.folder() else "generated"
	var times := []
	for kind in Maps.FILES:
		if section("%s paths: %s" % [source, kind]):
			times.append(_compare(kind))
	if times.size() == Maps.FILES.size():
		section("%s paths: geometric mean" % source)
		var product: Vector2 = times.reduce(func(a, b): return a * b)
		var root := 1.0 / times.size()
		at_most(1.0 / LEAST_MEAN_LEAD, PATH, product.x ** root, "AStarGrid2D, faster mode", product.y ** root)
	if section("%s rooms with costs" % source):
		_report_terrain(measure("grid/terrain.gd", []))


## The time of a path for Wits, and for the engine.
func _compare(kind: String) -> Vector2:
	var plain := measure("grid/paths.gd", ["astar", kind])
	var jump := measure("grid/paths.gd", ["jump", kind])
	var wits := median(ROUNDS, "grid/paths.gd", ["wits", kind])
	var faster := jump if jump.path_us < plain.path_us else plain
	var name := "AStarGrid2D, jumping" if faster == jump else "AStarGrid2D"
	at_most(1.0 / LEAST_LEAD, PATH, wits.path_us, name, faster.path_us)
	report("edit, then path (µs)", wits.edit_us, name, faster.edit_us)
	report("set-up and first path (ms)", wits.setup_ms, name, faster.setup_ms)
	require(wits.wrong == 0, "%d paths were illegal or too long" % wits.wrong)
	require(is_equal_approx(wits.length, plain.length), "the paths were not as long as the engine's")
	return Vector2(wits.path_us, faster.path_us)


func _report_terrain(result: Dictionary) -> void:
	for mode in ["weighted", "hierarchical"]:
		report("%s %s" % [mode, PATH], result[mode].usec, "cheapest path", result.cheapest.usec)
	report("weighted cost", _mean_cost(result, "weighted"), "cheapest", 1.0)
	at_most(MOST_HIERARCHICAL_COST, "hierarchical cost", _mean_cost(result, "hierarchical"), "cheapest", 1.0)
	report("whole hierarchy (ms)", result.prepare_ms)
	report("flow field (ms)", result.field_ms)
	for mode in ["loose", "spaced"]:
		report("horde of 5000, %s (µs a frame)" % mode, result[mode].usec)
		require(result[mode].covered > LEAST_GROUND_COVERED, "the horde hardly moved")
		require(result[mode].in_walls == 0, "some of the horde ended in walls")


func _mean_cost(result: Dictionary, mode: String) -> float:
	var cheapest: Array = result.cheapest.costs
	var sum := 0.0
	for i in cheapest.size():
		sum += result[mode].costs[i] / cheapest[i] if cheapest[i] else 1.0
	return sum / cheapest.size()
