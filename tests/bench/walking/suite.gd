extends "res://bench/suite.gd"
## Errands on hills, rough terrain and stairs against scripted walkers, paths against the engine's query, and an alarm.

const FRAMES := 1800
const SCRIPTED := "scripted walker"


func run() -> void:
	for level in ["hills", "rough", "building"]:
		if section("300 CharacterBody3D agents: " + level):
			_compare(
				measure("walking/level.gd", ["wits", 300, level, FRAMES]),
				measure("walking/level.gd", ["script", 300, level, FRAMES])
			)
	if section("paths on 10,000 polygons"):
		var paths := median(3, "walking/paths.gd", [])
		at_most(0.1, "path (µs)", paths.wits_us, "the engine's query", paths.engine_us)
		report("path on a map that was never searched (µs)", paths.first_us, "the engine's query", paths.engine_us)
		at_most(1.0, "length of all (m)", paths.wits_length, "the engine's query", paths.engine_length)
		report("polygons", paths.polygons)
		require(paths.wrong == 0, "%d paths did not end at their goals" % paths.wrong)
	if section("3000 guards hear an alarm"):
		var alarm := median(3, "walking/alarm.gd", [])
		at_most(1.0, "the last sets off (s)", alarm.last, "limit", 1.0)
		report("the first sets off (s)", alarm.first)
		require(alarm.standing == 0, "some never set off")


func _compare(wits: Dictionary, scripted: Dictionary) -> void:
	at_most(0.1, "mean frame (ms)", wits.mean_ms, SCRIPTED, scripted.mean_ms)
	at_least(1.0, "arrivals", wits.arrived, SCRIPTED, scripted.arrived)
	report(
		"failed, late or fallen",
		wits.failed + wits.late + wits.fell,
		SCRIPTED,
		scripted.failed + scripted.late + scripted.fell
	)
	report("feet off the ground, 99th percentile (m)", wits.feet_p99_m, SCRIPTED, scripted.feet_p99_m)
	report("polygons", wits.polygons)
