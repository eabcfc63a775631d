@tool
extends Logger
## Collects what one test asserts, and the errors and warnings that the engine logs meanwhile from any thread.

## An assertion in a loop would otherwise bury the rest.
const MOST_FAILURES := 12
## Frames that run flat out on a busy machine outpace Jolt's worker threads. It warns, and waits for them.
const BUSY_MACHINE := "Jolt Physics job system exceeded"

var _assertions := 0
var _failures: Array[String] = []
var _expected: Array[Dictionary] = []
var _logged: Array[Dictionary] = []
var _lock := Mutex.new()


## Like `==`, but false where that would be a script error.
static func equal(a, b) -> bool:
	for family in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]]:
		if typeof(a) in family and typeof(b) in family:
			return a == b
	if typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY:
		return Array(a) == Array(b)
	return typeof(a) == typeof(b) and a == b


func check(holds: bool, pattern: String, values: Array, note) -> bool:
	_assertions += 1
	if not holds:
		var shown := values.map(func(value): return '"%s"' % value if typeof(value) == TYPE_STRING else str(value))
		add_failure(_caller() + pattern % shown + (" (%s)" % [note] if str(note) else ""))
	return holds


func expect(kind: String, texts: Array) -> void:
	_assertions += 1
	_expected.append({kind = kind, texts = texts, where = _caller()})


func add_failure(text: String) -> void:
	if _failures.size() < MOST_FAILURES:
		_failures.append(text)


## Why the test failed. Empty when it passed. Call it once, when this logger has been removed.
func conclude() -> Array[String]:
	for wanted in _expected:
		var found := _logged.find_custom(_is_wanted.bind(wanted))
		if found < 0:
			add_failure('%sno %s contained "%s"' % [wanted.where, wanted.kind, '" and "'.join(wanted.texts)])
		else:
			_logged.remove_at(found)
	for entry in _logged:
		add_failure("unexpected {kind}: {text}".format(entry))
	if _assertions == 0 and _failures.is_empty():
		add_failure("the test asserts nothing")
	return _failures


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if BUSY_MACHINE in code:
		return
	_lock.lock()
	var kind := "warning" if error_type == ERROR_TYPE_WARNING else "error"
	_logged.append({kind = kind, text = (rationale + " " + code).strip_edges()})
	_lock.unlock()


func _is_wanted(entry: Dictionary, wanted: Dictionary) -> bool:
	return entry.kind == wanted.kind and wanted.texts.all(func(text): return text in entry.text)


func _caller() -> String:
	for trace in Engine.capture_script_backtraces():
		for frame in trace.get_frame_count():
			if not trace.get_frame_file(frame).begins_with("res://runner/"):
				return "%s:%d: " % [trace.get_frame_file(frame), trace.get_frame_line(frame)]
	return ""
