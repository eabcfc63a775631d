extends "res://bench/suite.gd"
## Feet that keep to the ground, soldiers who use hills as cover, and a companion that is never in the way.


func run() -> void:
	var own := OS.get_environment("WITS_CHARACTER")
	for file: Array in [[]] + ([[own]] if own else []):
		if section("planted feet of " + (own.get_file() if file else "a generated rig")):
			at_most(
				1.0, "sliding at the worst speed (m/s)", measure("characters/feet.gd", file).worst, "the limit", 0.2
			)
	if section("20 fights of soldiers on hills"):
		var hills := measure("characters/exposure.gd", ["hills", 20])
		var blocks := measure("characters/exposure.gd", ["blocks", 20])
		at_most(0.25, "time with no cover", hills.open, "the fight", 1.0)
		report("time with no cover", hills.open, "among blocks", blocks.open)
		require(hills.shots > blocks.shots / 4.0, "the soldiers hardly fought")
	if section("ten minutes with a companion in corridors"):
		var found := measure("characters/corridors.gd", [600])
		at_most(1.0, "longest block of the player (s)", found.blocked, "the limit", 0.5)
		report("share of the time spent passing through it", found.through)
		report("furthest behind (m)", found.furthest)
		require(found.run > 600, "the player hardly moved")
