extends "res://bench/suite.gd"
## How the cost of sensing grows with the level. Figures are the median frame, beyond the same scene with no senses.

const ROUNDS := 9
const LOOK_RATE := 8.0


func run() -> void:
	if not section("1000 sensors and 1000 targets"):
		return
	var results := medians(ROUNDS, "senses/field.gd", [["wits", 100], ["wits", 1000], ["none", 100], ["none", 1000]])
	var small: Dictionary = results[0]
	var large: Dictionary = results[1]
	small.frame_us -= results[2].frame_us
	large.frame_us -= results[3].frame_us
	at_most(12.0, "frame (µs)", large.frame_us, "100 and 100", small.frame_us)
	report("rays per sensor and second", large.rays, "100 and 100", small.rays)
	report("sightings per sensor", large.sightings, "100 and 100", small.sightings)
	for result: Dictionary in [small, large]:
		require(result.looks >= LEAST_THINKING * LOOK_RATE, "the sensors looked too seldom")
		require(result.sightings > 1.0, "the sensors saw next to nothing")
