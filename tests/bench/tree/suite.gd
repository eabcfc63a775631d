extends "res://bench/suite.gd"
## A reactive tree of 20 tasks, ticked on every frame. Figures are for one agent, beyond a body with one empty child.

const AGENTS := 1000
const ROUNDS := 5
const IMPORT_ROUNDS := 3
const TICK := "tick (µs)"
const SPAWN := "spawn (µs)"
const MEMORY := "memory (bytes)"

var _empty: Dictionary


func run() -> void:
	if not section("1000 agents, 20 tasks"):
		return
	_empty = median(ROUNDS, "tree/ticks.gd", ["none", AGENTS])
	var wits := _cost("wits", ROUNDS)
	at_most(1.0, TICK, wits.tick_us, "GDScript state machine", _cost("fsm", ROUNDS).tick_us)
	if has_rival("limboai"):
		var limbo := _cost("limbo", 1, "limboai")
		report(TICK, wits.tick_us, "LimboAI", limbo.tick_us)
		_compare_imported()
		at_most(1.0 / 10.0, SPAWN, wits.spawn_us, "LimboAI", limbo.spawn_us)
		at_most(1.0 / 10.0, MEMORY, wits.bytes, "LimboAI", limbo.bytes)
	else:
		report(SPAWN, wits.spawn_us)
		report(MEMORY, wits.bytes)
	if has_rival("beehave"):
		var beehave := _cost("beehave", 1, "beehave")
		report(TICK, wits.tick_us, "Beehave", beehave.tick_us)
		report(SPAWN, wits.spawn_us, "Beehave", beehave.spawn_us)
		report(MEMORY, wits.bytes, "Beehave", beehave.bytes)
	report_work(wits, 60.0)
	report("agents that attacked", wits.attackers)
	require(wits.attackers > 0, "no agent reached the attack")


## The same files, whose leaves are all scripts, in LimboAI and after `WitsImporter.from_limboai`.
func _compare_imported() -> void:
	var runs := in_turns(IMPORT_ROUNDS, "tree/ticks.gd", [["imported", AGENTS], ["limbo_script", AGENTS]], "limboai")
	var imported := median_of(runs[0])
	var limbo := median_of(runs[1])
	var title := "tick of an imported tree of scripts (µs)"
	at_most(1.0, title, imported.tick_us - _empty.tick_us, "LimboAI", limbo.tick_us - _empty.tick_us)
	require(imported.thinks >= 60.0 * LEAST_THINKING, "the imported agents did not tick on every frame")
	require(absi(imported.attackers - limbo.attackers) <= AGENTS / 50.0, "the imported agents decided otherwise")


func _cost(engine: String, rounds: int, rival := "") -> Dictionary:
	var result := median(rounds, "tree/ticks.gd", [engine, AGENTS], rival)
	for key in ["tick_us", "spawn_us", "bytes"]:
		result[key] -= _empty[key]
	return result
