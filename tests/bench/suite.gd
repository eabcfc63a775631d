extends RefCounted
## What each `bench/NAME/suite.gd` extends. A suite measures scenes in a release export, and sets their figures side
## by side.

const Game := preload("res://bench/game.gd")

## The share of its think rate that an agent must get for a measurement to count.
const LEAST_THINKING := 0.95
## How much more work each agent may have in a larger scene, where fewer stand at the edge with nobody beside them.
const MOST_EXTRA_WORK := 1.1

var rows: Array[Dictionary] = []
var failures: Array[String] = []
## Only sections whose title contains this are run.
var wanted := ""

var _section := ""
var _broken := false


## Measures and reports. Override it.
func run() -> void:
	pass


## Starts a group of rows. False when the command line asked for other sections: skip its measurements then.
func section(title: String) -> bool:
	_section = title
	return wanted.is_empty() or wanted in title


## Runs the node script `res://bench/SCRIPT` in a process of its own, and returns the dictionary that it printed after
## `RESULT `. The script finds `args` after the first user argument. `rival` names an addon that it needs.
func measure(script: String, args: Array, rival := "") -> Dictionary:
	if _broken:
		return {}
	var words := PackedStringArray(["res://bench/" + script] + args.map(str))
	printerr("Measuring ", " ".join(words))
	var game := Game.new()
	game.strict = rival.is_empty()
	var result := game.play(_game(rival), words)
	if game.failure:
		failures.append("%s: %s" % [" ".join(words), game.failure])
		_broken = true
		# The suite now stops on a missing figure, and that error would hide the cause.
		Engine.print_error_messages = false
	return result


## Like `measure`, for short runs: each number is the median of `rounds`.
func median(rounds: int, script: String, args: Array, rival := "") -> Dictionary:
	return median_of(in_turns(rounds, script, [args], rival)[0])


## The results of `rounds` runs for each of `cases`. They take turns, so that a drift in the machine's speed meets all.
## Empty once a measurement broke, so that the suite stops.
func in_turns(rounds: int, script: String, cases: Array, rival := "") -> Array:
	var results := cases.map(func(_args): return [])
	for _round in rounds:
		for index in cases.size():
			results[index].append(measure(script, cases[index], rival))
	return [] if _broken else results


func median_of(results: Array) -> Dictionary:
	var middle := {}
	for key in results[0]:
		var values := results.map(func(result): return result[key])
		values.sort()
		middle[key] = values[values.size() >> 1]
	return middle


## For comparing runs of unlike length. On a shared machine most short runs escape the slow spells that every long run
## meets, so a median favors them.
func mean_of(results: Array, key: String) -> float:
	return results.reduce(func(sum, result): return sum + result[key], 0.0) / results.size()


## Whether a copy of `"limboai"` or `"beehave"` was given.
func has_rival(rival: String) -> bool:
	return not _game(rival).is_empty()


## A figure of Wits with no target, beside a baseline's if there is one.
func report(figure: String, wits: float, baseline := "", theirs := NAN) -> void:
	var row := {section = _section, figure = figure, wits = wits}
	if baseline:
		row.merge({baseline = baseline, baseline_value = theirs})
		if theirs > 0.0:
			row.ratio = wits / theirs
	rows.append(row)


## The target is that Wits' figure is at most `ratio` times the baseline's.
func at_most(ratio: float, figure: String, wits: float, baseline: String, theirs: float) -> void:
	report(figure, wits, baseline, theirs)
	rows[-1].merge({at_most = ratio, holds = wits <= ratio * theirs})


## The target is that Wits' figure is at least `ratio` times the baseline's.
func at_least(ratio: float, figure: String, wits: float, baseline: String, theirs: float) -> void:
	report(figure, wits, baseline, theirs)
	rows[-1].merge({at_least = ratio, holds = wits >= ratio * theirs})


## Fails the command unless `done`: a time means nothing when the work was skipped or wrong.
func require(done: bool, complaint: String) -> void:
	if not done:
		failures.append("%s: %s" % [_section, complaint])


## Shows the figures of `work.gd` in `result`, and requires that the agents thought at `think_rate`.
func report_work(result: Dictionary, think_rate: float) -> void:
	at_least(LEAST_THINKING, "thinks per agent and second", result.thinks, "think rate", think_rate)
	require(rows[-1].holds, "the agents thought too seldom")
	report("rays per agent and second", result.rays)
	report("paths per agent and second", result.paths)


## The target for ten times the agents: the frame grows no more than it does with no AI. Each pair is [small, large].
func report_growth(wits: Array, no_ai: Array) -> void:
	at_most(1.0, "growth of the mean frame", wits[1] / wits[0], "with no AI", no_ai[1] / no_ai[0])


## The target that counted work grows linearly: each agent of the `large` scene has as much as one of the `small`.
func report_linear(counts: Array, small: Dictionary, large: Dictionary) -> void:
	for count: String in counts:
		at_most(MOST_EXTRA_WORK, count + " per agent and second", large[count], "a tenth as many", small[count])


func _game(rival: String) -> String:
	return OS.get_environment("WITS_BENCH_GAME_" + (rival if rival else "wits").to_upper())
