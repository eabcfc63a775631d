extends SceneTree
## Runs the suites that `cargo xtask bench` names, and reports them. Marked lines become its standard output.

const Plot := preload("res://bench/plot.gd")
const Table := preload("res://bench/table.gd")

const MARK := "@@wits "


func _initialize() -> void:
	var args := Array(OS.get_cmdline_user_args())
	var as_json := "--json" in args
	var rows: Array[Dictionary] = []
	var failures: Array[String] = []
	for word: String in args.filter(func(arg): return arg != "--json"):
		var suite_name := word.get_slice("::", 0)
		var suite = load("res://bench/%s/suite.gd" % suite_name).new()
		suite.wanted = word.get_slice("::", 1) if "::" in word else ""
		suite.run()
		Engine.print_error_messages = true
		if suite.rows.is_empty() and suite.failures.is_empty():
			suite.failures.append("nothing was measured")
		for row in suite.rows:
			rows.append({suite = suite_name}.merged(row))
		for failure in suite.failures:
			failures.append("%s: %s" % [suite_name, failure])
		if not as_json:
			_say(Table.text(suite_name, suite.rows))
	FileAccess.open(OS.get_environment("WITS_BENCH_PLOT"), FileAccess.WRITE).store_string(Plot.new().draw(rows))
	var machine := {
		godot = Engine.get_version_info().string, processor = OS.get_processor_name(), cores = OS.get_processor_count()
	}
	if as_json:
		_say(JSON.stringify({format = 1, machine = machine, rows = rows, failures = failures}, "  ", false))
	else:
		_say("Godot {godot}, {processor}, {cores} cores".format(machine))
		_say(Table.summary(rows, failures))
	quit(1 if failures else 0)


func _say(text: String) -> void:
	for line in text.split("\n"):
		print(MARK, line)
