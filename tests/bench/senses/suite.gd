extends "res://bench/suite.gd"
## How the cost of sensing grows with the level. Figures are the median frame, beyond the same scene with no senses.

const ROUNDS := 5
const LOOK_RATE := 8.0


func run() -> void:
	if not section("1000 sensors and 1000 targets"):
		return
	var small := _cost(100)
	var large := _cost(1000)
	at_most(12.0, "frame (µs)", large.frame_us, "100 and 100", small.frame_us)
	report("rays per sensor and second", large.rays, "100 and 100", small.rays)
	report("sightings per sensor", large.sightings, "100 and 100", small.sightings)
	for result: Dictionary in [small, large]:
		require(result.looks >= LEAST_THINKING * LOOK_RATE, "the sensors looked too seldom")
		require(result.sightings > 1.0, "the sensors saw next to nothing")


func _cost(count: int) -> Dictionary:
	var result := median(ROUNDS, "senses/field.gd", ["wits", count])
	result.frame_us -= median(ROUNDS, "senses/field.gd", ["none", count]).frame_us
	return result
