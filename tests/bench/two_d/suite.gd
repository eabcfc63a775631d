extends "res://bench/suite.gd"
## Platformers against scripted walkers, and paths on hexagons against AStar2D.

const SCRIPTED := "scripted walker"


func run() -> void:
	if section("200 platformer chasers"):
		var wits := median(3, "two_d/chasers.gd", ["wits", 200, 1800])
		var scripted := median(3, "two_d/chasers.gd", ["script", 200, 1800])
		at_most(0.5, "mean frame (ms)", wits.mean_ms, SCRIPTED, scripted.mean_ms)
		report("speed (px/s)", wits.speed, SCRIPTED, scripted.speed)
		report("falls into a pit", wits.falls, SCRIPTED, scripted.falls)
		require(wits.speed > scripted.speed / 2.0, "the chasers hardly moved")
	for map: String in ["scattered", "ridges"]:
		if section("paths on 256×256 hexagons: " + map):
			var wits := median(3, "two_d/hexagons.gd", ["wits", map])
			var engine := measure("two_d/hexagons.gd", ["astar", map])
			at_most(0.1, "path (µs)", wits.path_us, "AStar2D", engine.path_us)
			report("set-up and the first path (ms)", wits.setup_ms, "AStar2D", engine.setup_ms)
			require(wits.steps == engine.steps, "%d steps against %d" % [wits.steps, engine.steps])
