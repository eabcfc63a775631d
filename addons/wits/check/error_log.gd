extends Logger
## Keeps the errors that matter among those that a game logs.

## The last of Wits' messages, such as that of a callback which the body lacks.
var of_wits := ""
## The first script error in this folder. A function that has one gives up, and its caller goes on.
var of_check := ""

var _folder := (get_script() as Script).resource_path.get_base_dir() + "/"


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_notify: bool,
	type: int,
	_traces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if type == ERROR_TYPE_SCRIPT and file.begins_with(_folder) and not of_check:
		of_check = "%s:%d: %s" % [file.get_file(), line, text]
	elif type != ERROR_TYPE_WARNING and text.begins_with("Wits: "):
		of_wits = text.trim_prefix("Wits: ")
