extends SceneTree
## Checks a level from the command line. [constant USAGE] says how.

const _LevelCheck := preload("level_check.gd")
const _Stage := preload("stage.gd")

const SOUND := 0
const FAULTY := 1
const NOT_CHECKED := 2
const USAGE := """godot --headless --fixed-fps 60 --script %s -- LEVEL.tscn [OPTION...]
  --agent=PATH        checks only the agents at or under this path in the level. It may be given several times
  --patrol=SECONDS    how long the patrols are watched for blind spots: 120 unless given, and 0 leaves that out
  --wait=SECONDS      how long the level's scripts get to build it, if the check starts too early
  --json=FILE         also writes the report there
The exit status is 0 for no fault, 1 for some, and 2 if the level could not be checked."""
const MOST_NAMES := 3

var _is_done := false


func _initialize() -> void:
	_Stage.prepare_engine()
	await physics_frame
	var options := _read_options(OS.get_cmdline_user_args())
	var report := options if options.has("error") else await _check(options)
	if not report.has("error"):
		_print(report)
	if options.get("json"):
		var file := FileAccess.open(options.json, FileAccess.WRITE)
		if not file or not file.store_line(JSON.stringify(report, "", false)):
			report = {"error": "Cannot write %s. Give --json a file in a folder that exists." % options.json}
	_is_done = true
	if report.has("error"):
		printerr("Wits: " + report.error)
		quit(NOT_CHECKED)
	else:
		quit(FAULTY if report.faults else SOUND)


func _finalize() -> void:
	if not _is_done:
		var fix := 'If a script quit the game, have it do nothing while Engine.has_meta("%s").' % _Stage.META
		printerr("Wits: The check was stopped before its end. " + fix)
		quit(NOT_CHECKED)


func _read_options(arguments: PackedStringArray) -> Dictionary:
	var options := {"agent": PackedStringArray(), "patrol": _LevelCheck.PATROL_SECONDS, "wait": 0.0, "json": ""}
	var usage := " Use:\n" + USAGE % get_script().resource_path
	for argument in arguments:
		var option := argument.get_slice("=", 0).trim_prefix("--")
		var value := argument.substr(option.length() + 3)
		if not argument.begins_with("--"):
			if options.has("level"):
				return {"error": "It checks one level at a time, and was given a second: %s.%s" % [argument, usage]}
			options.level = ProjectSettings.localize_path(argument)
		elif option == "agent" and value:
			options.agent.append(value)
		elif option == "json" and value:
			options.json = value
		elif (
			option in ["patrol", "wait"] and value.is_valid_float() and is_finite(float(value)) and float(value) >= 0.0
		):
			options[option] = float(value)
		else:
			return {"error": "It cannot take %s.%s" % [argument, usage]}
	return options if options.has("level") else {"error": "No level was given after the two dashes." + usage}


func _check(options: Dictionary) -> Dictionary:
	var scene := load(options.level) as PackedScene if ResourceLoader.exists(options.level) else null
	if not scene or not scene.can_instantiate():
		return {"error": "Cannot load the scene %s. Check its path, and import the project first." % options.level}
	var stage := _Stage.new()
	root.add_child(stage)
	await stage.open(scene, options.wait)
	var check := _LevelCheck.new(stage)
	check.agents = options.agent
	check.patrol_seconds = options.patrol
	var report := await check.run()
	if report.has("error"):
		report.error = "%s: %s" % [options.level, report.error]
	return report


func _print(report: Dictionary) -> void:
	for fault: Dictionary in report.faults:
		var names: Array = fault.agents.slice(0, MOST_NAMES)
		var more: int = fault.agents.size() - names.size()
		var agents := ", ".join(names) + (" and %d more" % more if more else "")
		print("%s: %s at %s for %s: %s" % [report.level, fault.kind, _format(fault.position), agents, fault.message])
		for goal: Dictionary in fault.cuts_off:
			print("    It cuts off: %s at %s" % [goal.title, _format(goal.position)])
	if report.has("sight"):
		var blind := [report.level, report.sight.seconds, roundi(report.sight.never_seen * 100.0)]
		print("%s: in %d s of patrols, %d%% of the floor was never seen" % blind)
	var counts := [_count(report.faults.size(), "fault"), _count(report.errands, "errand")]
	print("%s: %s in %s of %s" % ([report.level] + counts + [_count(report.agents.size(), "agent")]))


func _format(position: Array) -> String:
	return "(%s)" % ", ".join(position.map(func(part: float) -> String: return "%.1f" % snappedf(part, 0.1)))


func _count(number: int, noun: String) -> String:
	return "%d %s%s" % [number, noun, "" if number == 1 else "s"]
