extends "res://bench/suite.gd"
## What a fight of squads costs, and whether their tactics win it.

const THINK_RATE := 8.0
const FRAMES := 1200
const FIGHTS := 100


func run() -> void:
	if section("100 fighting soldiers"):
		var wits := median(3, "soldiers/war.gd", ["soldiers", 100, "slide", 1, FRAMES])
		var scripted := median(3, "guards/yard.gd", ["script", 100, "slide", 1, FRAMES])
		at_most(1.0, "mean frame (ms)", wits.mean_ms, "scripted guard", scripted.mean_ms)
		report("99th percentile (ms)", wits.p99_ms, "scripted guard", scripted.p99_ms)
		report("share of the time in a fight", wits.fighting)
		report("shots per agent and second", wits.shots)
		report_work(wits, THINK_RATE)
		require(wits.fighting > 0.8 and wits.shots > 0.1, "the soldiers hardly fought")
	if section("100 fights of soldiers against chargers"):
		var tally := measure("soldiers/tournament.gd", ["soldier", "charger", FIGHTS])
		at_least(0.7, "won", tally.won, "fights", FIGHTS)
		report("drawn", tally.drew)
	# Of only 100 even fights, one run in thirty would seem to favor a squad.
	if section("400 fights of chargers against chargers"):
		var tally := measure("soldiers/tournament.gd", ["charger", "charger", 4 * FIGHTS])
		report("won", tally.won, "fights", 4 * FIGHTS)
		require(tally.won >= 160 and tally.won <= 240, "the fights favor one squad")
