extends "res://bench/suite.gd"
## A reactive tree of 20 tasks, ticked on every frame. Figures are for one agent, beyond a body with one empty child.

const AGENTS := 1000
const ROUNDS := 5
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
		report(TICK, wits.tick_us, "LimboAI, GDScript checks", _cost("limbo_script", 1, "limboai").tick_us)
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


func _cost(engine: String, rounds: int, rival := "") -> Dictionary:
	var result := median(rounds, "tree/ticks.gd", [engine, AGENTS], rival)
	for key in ["tick_us", "spawn_us", "bytes"]:
		result[key] -= _empty[key]
	return result
