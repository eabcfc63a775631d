extends Logger
## Counts Wits' own messages, which bad input earns, and keeps the first few of any other kind.

const Verdict := preload("res://runner/verdict.gd")

const MOST_KEPT := 20

## If set, other messages count as faults only when they contain this.
var only := ""
## What is being done, for the report.
var context := ""
var complaints := 0
var faults := []


func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
	var message: String = rationale if rationale else code
	if message.begins_with("Wits: "):
		complaints += 1
	elif faults.size() < MOST_KEPT and Verdict.BUSY_MACHINE not in message and (only.is_empty() or only in message):
		faults.append(
			"frame %d %s: %s (%s:%d)" % [Engine.get_physics_frames(), context, message, file.get_file(), line]
		)
