extends "res://bench/suite.gd"
## What rollback costs: a snapshot of guards in the yard and its restoring, against one frame of scripted guards.

const AGENTS := 100


func run() -> void:
	if not section("%d CharacterBody3D guards" % AGENTS):
		return
	var wits := measure("snapshots/rollback.gd", ["wits", AGENTS, "slide", 1])
	var scripted := median(3, "guards/yard.gd", ["script", AGENTS, "slide", 1])
	at_most(1.0, "snapshot and restore (ms)", wits.take_ms + wits.restore_ms, "scripted frame", scripted.mean_ms)
	report("snapshot (ms)", wits.take_ms)
	report("restore (ms)", wits.restore_ms)
	report("snapshot per guard (bytes)", wits.bytes / AGENTS)
	report("save_state (ms)", wits.save_ms)
	report("load_state (ms)", wits.load_ms)
	report("save as JSON per guard (bytes)", wits.json_bytes / AGENTS)
	require(wits.restored > 0 and wits.refused == 0, "snapshots were refused")
	require(wits.speed > scripted.speed / 4.0, "the guards hardly moved")
