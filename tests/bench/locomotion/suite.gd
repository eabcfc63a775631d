extends "res://bench/suite.gd"
## Flight paths against AStar3D, flyers against scripted ones that steer by rays, and finding jumps against the bake.

const FRAMES := 900
const SCRIPTED := "scripted flyer"


func run() -> void:
	if section("flight paths through a house"):
		var wits := median(3, "locomotion/flight_paths.gd", ["wits"])
		var grid := measure("locomotion/flight_paths.gd", ["grid"])
		at_most(0.1, "path (µs)", wits.path_us, "AStar3D", grid.path_us)
		at_most(0.1, "memory (KiB)", wits.memory_kib, "AStar3D", grid.memory_kib)
		report("set-up and the first paths (ms)", wits.first_ms, "AStar3D", grid.first_ms)
		report("length of all (m)", wits.length, "AStar3D", grid.length)
		require(wits.wrong + grid.wrong == 0, "%d and %d paths fell short" % [wits.wrong, grid.wrong])
	for body: String in ["Area3D", "CharacterBody3D"]:
		if section("500 %s flyers" % body):
			var wits := measure("locomotion/flyers.gd", ["wits", 500, body, FRAMES])
			var scripted := measure("locomotion/flyers.gd", ["script", 500, body, FRAMES])
			at_most(0.2, "mean frame (ms)", wits.mean_ms, SCRIPTED, scripted.mean_ms)
			var no_ai := measure("locomotion/flyers.gd", ["floor", 500, body, FRAMES])
			report("mean frame (ms)", wits.mean_ms, "no AI, placed", no_ai.mean_ms)
			report("arrivals", wits.arrived, SCRIPTED, scripted.arrived)
			report("seen inside a collider", wits.inside, SCRIPTED, scripted.inside)
			require(wits.arrived > scripted.arrived / 2.0, "the flyers hardly moved")
	for level: String in ["building", "blocks"]:
		if section("all jumps of a level: " + level):
			var found := median(3, "locomotion/jumps.gd", [level])
			at_most(1.0, "finding them (ms)", found.spent_ms, "the bake", found.bake_ms)
			at_most(1.0, "in the worst frame (ms)", found.worst_ms, "the budget", found.budget_ms)
			report("polygons", found.polygons)
			report("jumps", found.jumps)
