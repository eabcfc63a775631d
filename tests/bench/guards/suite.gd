extends "res://bench/suite.gd"
## Guards who patrol, see, chase and attack, against a careful scripted guard and against bodies moved with no AI.

const THINK_RATE := 8.0
const DOOR_FRAMES := 1800
const SCRIPTED := "scripted guard"
const FRAME := "mean frame (ms)"


func run() -> void:
	_compare("40 CharacterBody3D guards", 40, "slide", 1.0)
	_compare("40 Node3D guards", 40, "place", 1.0)
	_compare("1000 CharacterBody3D guards", 1000, "slide", 1.0 / 10.0)
	_compare("1000 Node3D guards", 1000, "place", 1.0 / 10.0)
	_compare("1000 guards that collide with each other", 1000, "collide", 1.0)
	_crowd_a_door()
	_multiply_by_ten()
	_record()


func _compare(title: String, agents: int, move: String, frame_ratio: float) -> void:
	if not section(title):
		return
	var wits := _yard("wits", agents, move)
	var scripted := _yard("script", agents, move)
	at_most(frame_ratio, FRAME, wits.mean_ms, SCRIPTED, scripted.mean_ms)
	if move == "slide":
		report(FRAME, wits.mean_ms, "no AI, sliding", _yard("floor", agents, "slide").mean_ms)
		report(FRAME, wits.mean_ms, "no AI, placed", _yard("floor", agents, "carry").mean_ms)
	elif move == "place":
		var floor_row := [FRAME, wits.mean_ms, "no AI", _yard("floor", agents, "place").mean_ms]
		if agents == 1000:
			at_most.callv([3.0] + floor_row)
		else:
			report.callv(floor_row)
	var spike := ["99th percentile above mean (ms)", _excess(wits), SCRIPTED, _excess(scripted)]
	var ground := ["ground covered (m/s)", wits.speed, SCRIPTED, scripted.speed]
	var overlaps := ["overlapping pairs", wits.overlaps, SCRIPTED, scripted.overlaps]
	if agents == 1000 and move != "collide":
		at_most.callv([1.0 / 10.0] + spike)
		at_least.callv([1.0] + ground)
		at_most.callv([1.0] + overlaps)
	else:
		for row in [spike, ground, overlaps]:
			report.callv(row)
	report_work(wits, THINK_RATE)
	report("attacks", wits.attacks)
	report("frames in which Rust allocates (%)", wits.allocating)
	require(wits.speed > scripted.speed / 2.0, "the guards hardly moved")


func _crowd_a_door() -> void:
	if not section("100 guards at one door, both ways"):
		return
	var wits := measure("guards/door.gd", ["wits", 100, "collide", 1, DOOR_FRAMES])
	var scripted := measure("guards/door.gd", ["script", 100, "collide", 1, DOOR_FRAMES])
	report(FRAME, wits.mean_ms, SCRIPTED, scripted.mean_ms)
	at_least(1.0, "passages", wits.passages, SCRIPTED, scripted.passages)
	report("ground covered (m/s)", wits.speed, SCRIPTED, scripted.speed)
	report("overlapping pairs", wits.overlaps, SCRIPTED, scripted.overlaps)
	report_work(wits, THINK_RATE)
	require(wits.passages > 0, "nobody got through")


func _multiply_by_ten() -> void:
	if not section("10000 guards that are only nodes"):
		return
	var cases := [["wits", 10000], ["wits", 1000], ["floor", 10000], ["floor", 1000]]
	var runs := in_turns(3, "guards/yard.gd", cases.map(func(args): return args + ["place", 1]))
	var means := runs.map(mean_of.bind("mean_ms"))
	var large := median_of(runs[0])
	var small := median_of(runs[1])
	report_growth([means[1], means[0]], [means[3], means[2]])
	report_linear(["thinks", "looks", "rays", "paths"], small, large)
	report(FRAME, means[0], "1000 of them", means[1])
	report("with no AI (ms)", means[2], "1000 of them", means[3])
	at_least(0.95, "ground covered (m/s)", large.speed, "1000 of them", small.speed)
	report_work(large, THINK_RATE)


func _record() -> void:
	if section("1000 guards, recorded for the debugger"):
		var recorded := median(3, "guards/recorded.gd", ["wits", 1000, "place", 1])
		report(FRAME, recorded.mean_ms, "not recorded", _yard("wits", 1000, "place").mean_ms)


func _yard(engine: String, agents: int, move: String) -> Dictionary:
	# A thousand bodies that slide take half a minute, which evens out noise by itself.
	var rounds := 1 if agents == 1000 and engine != "wits" and move != "place" else 3
	return median(rounds, "guards/yard.gd", [engine, agents, move, 1])


func _excess(result: Dictionary) -> float:
	return result.p99_ms - result.mean_ms
