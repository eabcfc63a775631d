extends "res://bench/suite.gd"
## How the cost of sensing grows with the level. Times in µs are counted beyond the same scene with no senses.

const ROUNDS := 21
const LOOK_RATE := 8.0


func run() -> void:
	if not section("1000 sensors and 1000 targets"):
		return
	var runs := in_turns(ROUNDS, "senses/field.gd", [["wits", 100], ["wits", 1000], ["none", 100], ["none", 1000]])
	var means := runs.map(mean_of.bind("mean_us"))
	var medians := runs.map(median_of)
	var small: Dictionary = medians[0]
	var large: Dictionary = medians[1]
	var wholes := runs.map(mean_of.bind("whole_us"))
	report_growth(wholes.slice(0, 2), wholes.slice(2))
	report("mean frame (µs)", means[1] - means[3], "100 and 100", means[0] - means[2])
	var usual := medians.map(func(result): return result.median_us)
	report("median frame (µs)", usual[1] - usual[3], "100 and 100", usual[0] - usual[2])
	report_linear(["looks", "rays"], small, large)
	report("sightings per sensor", large.sightings, "100 and 100", small.sightings)
	for result: Dictionary in [small, large]:
		require(result.looks >= LEAST_THINKING * LOOK_RATE, "the sensors looked too seldom")
		require(result.sightings > 1.0, "the sensors saw next to nothing")
