extends "res://bench/suite.gd"
## The default cover search over 200 points, beside the same search in GDScript.

const ROUNDS := 3
const POINTS := 200


func run() -> void:
	if not section("A cover query over 200 points"):
		return
	var result := median(ROUNDS, "tactics/cover.gd", [POINTS])
	at_most(0.2, "query (µs)", result.wits_us, "GDScript, every point", result.plain_us)
	report("query (µs)", result.wits_us, "GDScript, best first", result.careful_us)
	report("rays per query", result.wits_rays, "GDScript, best first", result.careful_rays)
	report("generating the points, once (µs)", result.generating_us)
	require(result.points == POINTS, "the query did not have %d points" % POINTS)
	require(result.agreement > 0.99, "the searches chose different points")
	require(result.hidden > 0.9, "the chosen points were not hidden")
