extends "res://bench/suite.gd"
## What rollback costs against one frame of scripted guards, and what a saved game costs against a snapshot.

const ROLLED_BACK := 100
const SAVED := 1000
const MOST_JSON_BYTES := 1500.0


func run() -> void:
	if section("snapshots of %d CharacterBody3D guards" % ROLLED_BACK):
		_roll_back()
	if section("saved games of %d CharacterBody3D guards" % SAVED):
		_save()


func _roll_back() -> void:
	var wits := measure("saves/rollback.gd", ["wits", ROLLED_BACK, "slide", 1])
	var scripted := median(3, "guards/yard.gd", ["script", ROLLED_BACK, "slide", 1])
	at_most(1.0, "snapshot and restore (ms)", wits.take_ms + wits.restore_ms, "scripted frame", scripted.mean_ms)
	report("snapshot (ms)", wits.take_ms)
	report("restore (ms)", wits.restore_ms)
	report("snapshot per guard (bytes)", wits.bytes / ROLLED_BACK)
	require(wits.restored > 0 and wits.refused == 0, "snapshots were refused")
	require(wits.speed > scripted.speed / 4.0, "the guards hardly moved")


func _save() -> void:
	var wits := measure("saves/saving.gd", ["wits", SAVED, "slide", 1, 300])
	at_most(10.0, "save_state (ms)", wits.save_ms, "take_snapshot", wits.take_ms)
	at_most(10.0, "load_state (ms)", wits.load_ms, "restore_snapshot", wits.restore_ms)
	at_most(1.0, "JSON per guard (bytes)", wits.json_bytes / SAVED, "limit", MOST_JSON_BYTES)
	require(wits.refused == 0, "a save or a snapshot was refused")
	require(wits.speed > 1.0, "the guards hardly moved")
