extends RefCounted
## Counts what Wits does from the moment that this is made.

var frames_that_allocated := 0

var _allocations := _count_allocations()
var _totals: Dictionary = Wits.get_stats()
var _frame := Engine.get_physics_frames()


## Each total of `Wits.get_stats()`, for one agent and one second of game time.
func rates(agents: int) -> Dictionary:
	var seconds := float(Engine.get_physics_frames() - _frame) / Engine.physics_ticks_per_second
	var now := Wits.get_stats()
	var found := {}
	for key in now:
		if now[key] is int:
			found[key] = (now[key] - _totals[key]) / (agents * seconds)
	return found


func end_frame() -> void:
	var before := _allocations
	_allocations = _count_allocations()
	frames_that_allocated += int(_allocations > before)


func _count_allocations() -> int:
	return ClassDB.class_call_static(&"WitsScheduler", &"count_allocations")


## The engine's own count of memory leaves out what extensions allocate, so this asks the system. 0 on Windows.
static func resident_bytes() -> int:
	if OS.get_name() == "macOS":
		var kilobytes := []
		OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], kilobytes)
		return int(kilobytes[0]) * 1024
	var statm := FileAccess.open("/proc/%d/statm" % OS.get_process_id(), FileAccess.READ)
	return int(statm.get_line().get_slice(" ", 1)) * 4096 if statm else 0
