extends RefCounted
## One run of the exported benchmarks.

const PATIENCE_MSEC := 600_000
const POLL_MSEC := 50
const RESULT := "RESULT "
## Frames that run flat out on a busy machine outpace Jolt's worker threads. It warns, and waits for them.
const BUSY_MACHINE := "Jolt Physics job system exceeded"

## Why the run does not count. Empty when it does.
var failure := ""
## Off for another addon, whose engine errors are not ours to mend. A script error always counts.
var strict := true


func play(executable: String, words: PackedStringArray) -> Dictionary:
	var options := PackedStringArray(["--headless", "--fixed-fps", "60", "--"])
	var process := OS.execute_with_pipe(executable, options + words, false)
	if process.is_empty():
		failure = "cannot start " + executable
		return {}
	var printed := _read_to_end(process)
	var result = null
	for line in printed.split("\n"):
		if line.begins_with(RESULT):
			result = JSON.parse_string(line.trim_prefix(RESULT))
		elif _is_complaint(line):
			failure = "Godot complained"
	if not failure and result is not Dictionary:
		failure = "it printed no RESULT line"
	if failure:
		failure += "\n" + printed.strip_edges().left(4000)
		return {}
	return result


func _is_complaint(line: String) -> bool:
	var marks := ["ERROR:", "WARNING:", "panicked at"] if strict else ["SCRIPT ERROR:"]
	return marks.any(func(mark): return mark in line) and BUSY_MACHINE not in line


func _read_to_end(process: Dictionary) -> String:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	var printed := PackedByteArray()
	var running := true
	while running:
		OS.delay_msec(POLL_MSEC)
		running = OS.is_process_running(process.pid)
		for pipe: FileAccess in [process.stdio, process.stderr]:
			printed.append_array(pipe.get_buffer(pipe.get_length()))
		if running and Time.get_ticks_msec() > deadline:
			OS.kill(process.pid)
			failure = "killed after %d s" % (PATIENCE_MSEC / 1000.0)
			return printed.get_string_from_utf8()
	if OS.get_process_exit_code(process.pid) != 0:
		failure = "it ended with status %d" % OS.get_process_exit_code(process.pid)
	return printed.get_string_from_utf8()
