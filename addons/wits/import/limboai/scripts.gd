@tool
extends RefCounted
## Writes converted copies of a game's scripts: its tasks, and those that control a [code]BTPlayer[/code].

const _Job := preload("../job.gd")
const _Code := preload("source_code.gd")
const _Task := preload("runtime/task.gd")

const TASK_CLASSES: Array[String] = ["BTTask", "BTAction", "BTCondition", "BTDecorator", "BTComposite"]
## The overrides that mean the same in both addons.
const SHARED_OVERRIDES: Array[String] = ["_enter", "_tick", "_exit"]
const BARE := _Code.BARE
const EXTENDS := "^(?:@\\w+\\s+)*(?:class_name\\s+\\w+\\s+)?\\Kextends\\s+(?:%s|(\\w+))" % _Code.STRING
const MEMBER := "^(?:@\\w+(?:\\([^\\n]*?\\))?\\s+)*(?:static\\s+)?(?:var|const|func|signal)\\s+(\\w+)"
const OWN_STATUS := "(?:" + BARE + "|(?<=self\\.))(?:get_status\\(\\)|status\\b)"
const STATUS_MEMBERS := """


var status := Status.FRESH


func _tick(_delta: float) -> int:
	status = _limbo_tick(_delta if _delta > 0.0 else brain.get_physics_process_delta_time())
	return _STATUSES.find(status)
"""
## What a copy may still hold that has no counterpart.
const LEFT_OVER := (
	BARE
	+ "(LimboUtility|BehaviorTree|BlackboardPlan|BT[A-Z][a-z]\\w*)\\b"
	+ "|\\.(link_var|get_bt_instance|set_bt_instance|set_scene_root_hint|[gs]et_behavior_tree|behavior_tree)\\b"
)

var _job: _Job
var _tasks: Dictionary[String, _TaskScript] = {}
var _classes: Dictionary[String, Dictionary] = {}


## What is known of a converted task script, with the scripts that it extends.
class _TaskScript:
	var path: String
	## The members whose names [WitsTask] has too, and which got an underscore after them.
	var renamed: Array[String] = []
	## The strings that its variables and constants start with.
	var strings: Dictionary[String, String] = {}
	## Each use of the blackboard: the [code]method[/code], whether it is on an [code]outer[/code] scope, and the
	## [code]key[/code] or the [code]member[/code] that names it.
	var uses: Array[Dictionary] = []
	var aliases: Array[String] = []
	var has_enter := false
	var has_status := false


func _init(job: _Job) -> void:
	_job = job
	for info in ProjectSettings.get_global_class_list():
		_classes[info["class"]] = info


## [param source] is that of a built-in script. Null, and reported, if it cannot be converted.
func convert_task(path: String, source := "") -> _TaskScript:
	if _tasks.has(path):
		return _tasks[path]
	_tasks[path] = null
	if not source and (path.get_extension() != "gd" or not FileAccess.file_exists(path)):
		_job.problem(path, "it is missing, or is not GDScript. Write its task again, as a WitsTask.")
		return null
	source = source if source else FileAccess.get_file_as_string(path)
	var code := _Code.new(source)
	var base_path := _base_of(code, path)
	var base := (
		_TaskScript.new() if base_path in TASK_CLASSES else convert_task(base_path) if "/" in base_path else null
	)
	if not base:
		_job.problem(
			path, "it extends `%s`, which is no task that can be converted. Write it as a WitsTask." % base_path
		)
		return null
	var fingerprint := (source + base.path).md5_text()
	var task := _TaskScript.new()
	task.path = _job.place(path, "gd", fingerprint)
	_tasks[path] = task
	_read_members(code, task, base)
	_read_uses(code, task, base, path)
	_move(code, path, base.path if base.path else (_Task as Script).resource_path)
	_convert_task_names(code, task)
	_convert_overrides(code, task)
	_write(code, path, task.path, fingerprint)
	return task


## The script for a node in place of the one at [param path]: a copy if it names a [code]BTPlayer[/code], and else
## itself. Empty if the user has to replace the original.
func convert_user(path: String) -> String:
	if path.get_extension() != "gd" or not FileAccess.file_exists(path):
		return path
	var source := FileAccess.get_file_as_string(path)
	var code := _Code.new(source)
	var base := _base_of(code, path)
	var new_base := convert_user(base) if "/" in base else base
	var before := code.code
	if "BTPlayer" in source:
		_convert_player_names(code)
	if code.code == before and new_base in [base, ""]:
		return path if new_base == base else ""
	var fingerprint := (source + new_base).md5_text()
	if not new_base or code.find("\\bclass_name\\s"):
		var text := _job.place(path, "gd.txt", fingerprint)
		_write(code, path, text, fingerprint)
		_job.problem(path, "it uses BTPlayer, and a copy cannot have its class name. Replace its text with %s." % text)
		return ""
	var copy := _job.place(path, "gd", fingerprint)
	_move(code, path, new_base if "/" in new_base else "")
	_write(code, path, copy, fingerprint)
	return copy


## The path of the script that it extends, or the name of an engine's class.
func _base_of(code: _Code, path: String) -> String:
	var found := code.find(EXTENDS)
	if found and found.get_string(1):
		return _absolute(code.get_string(found.get_string(1)), path)
	var base := found.get_string(2) if found else "RefCounted"
	return _classes[base].path if _classes.has(base) else base


static func _absolute(path: String, from: String) -> String:
	if path.is_relative_path():
		return from.get_slice("::", 0).get_base_dir().path_join(path).simplify_path()
	return ResourceUID.ensure_path(path)


func _read_members(code: _Code, task: _TaskScript, base: _TaskScript) -> void:
	task.renamed = base.renamed.duplicate()
	task.strings = base.strings.duplicate()
	task.aliases = base.aliases.duplicate()
	task.has_enter = base.has_enter
	task.has_status = base.has_status
	var taken := ClassDB.class_get_method_list(&"WitsTask", true) + ClassDB.class_get_property_list(&"WitsTask", true)
	for found in code.find_all(MEMBER):
		var member := found.get_string(1)
		if member not in SHARED_OVERRIDES and taken.any(func(info: Dictionary) -> bool: return info.name == member):
			task.renamed.append(member)
	for found in code.find_all("^@export\\s+var\\s+(\\w+)\\s*:\\s*String"):
		task.strings[found.get_string(1)] = ""
	for found in code.find_all(MEMBER + "[^=\\n(]*=\\s*" + _Code.STRING):
		task.strings[found.get_string(1)] = code.get_string(found.get_string(2))


func _read_uses(code: _Code, task: _TaskScript, base: _TaskScript, path: String) -> void:
	task.uses = base.uses.duplicate()
	var call := "(top\\(\\)|get_parent\\(\\))?\\.(get_var|has_var|set_var|erase_var|bind_var_to_property)\\(\\s*"
	for found in code.find_all(call + "(?:(?:%s|(?:self\\.)?(\\w+))\\s*[,)])?" % _Code.STRING):
		var use := {method = found.get_string(2), outer = found.get_start(1) >= 0, member = found.get_string(4)}
		use.key = code.get_string(found.get_string(3)) if found.get_string(3) else ""
		task.uses.append(use)
	if code.find("blackboard(?:\\(\\))?\\.get_parent\\(\\)"):
		_job.problem(path, "`blackboard.get_parent()` is now only what `set_parent` was given. Use `top()`.")
	if code.find("\\.(?!get_value\\b)\\w+\\((?:[^()\\n]*,\\s*)?blackboard\\s*[,)]"):
		_job.difference(path, "it passes on its `blackboard`, which is now a WitsLimboBlackboard. Mind the type.")


## Makes the code work from another folder, beside the original.
func _move(code: _Code, path: String, base: String) -> void:
	if base:
		code.replace(EXTENDS, "extends " + code.quote(base))
	code.replace("^@icon\\(.*?\\)\\s*|\\bclass_name\\s+\\w+\\s*", "")
	code.replace(
		BARE + "(preload|load)\\(\\s*%s\\s*\\)" % _Code.STRING,
		func(found: RegExMatch) -> String:
			return "%s(%s)" % [found.get_string(1), code.quote(_absolute(code.get_string(found.get_string(2)), path))]
	)


func _convert_task_names(code: _Code, task: _TaskScript) -> void:
	for member in task.renamed:
		code.replace("(?:%s|(?<=self\\.)|(?<=super\\.))%s\\b" % [BARE, member], member + "_")
	# An enum of the script's own may have these names too.
	code.replace(
		(
			"\\benum\\b[^{]*\\{[^}]*\\}(*SKIP)(*FAIL)|"
			+ BARE
			+ "(?:BT\\w*\\.)?(?:Status\\.)?(SUCCESS|FAILURE|RUNNING|FRESH)\\b"
		),
		"Status.$1"
	)
	code.replace(BARE + "BT\\w*\\.Status\\b", "Status")
	code.replace(BARE + "(?:%s)\\b" % "|".join(TASK_CLASSES), "WitsLimboChild")
	code.replace(BARE + "Blackboard\\b", "WitsLimboBlackboard")
	code.replace(BARE + "BTPlayer\\b", "WitsLimboPlayer")
	code.replace(BARE + "LimboUtility\\.(decorate_var|decorate_output_var)\\b", "$1")
	code.replace(BARE + "_generate_name\\b", "_describe_task")
	for found in code.find_all(BARE + "([A-Z]\\w*)"):
		var word := found.get_string(1)
		if not _classes.has(word) and word.begins_with("BB") and word != word.to_upper():
			code.replace(BARE + word + "\\b", "WitsLimboParam")
		elif _is_task_class(word) and convert_task(_classes[word].path):
			_alias(code, task, word)


func _is_task_class(word: String) -> bool:
	return _classes.has(word) and (_classes[word].base in TASK_CLASSES or _is_task_class(_classes[word].base))


## A copy has no class name, so the scripts that used one get a constant in its place.
func _alias(code: _Code, task: _TaskScript, word: String) -> void:
	code.replace(BARE + word + "\\b", word + "Copy")
	if word not in task.aliases:
		task.aliases.append(word)
		code.code += "\n\nconst %sCopy := preload(%s)\n" % [word, code.quote(_tasks[_classes[word].path].path)]


func _convert_overrides(code: _Code, task: _TaskScript) -> void:
	code.replace("^func\\s+_exit\\s*\\(\\s*\\)", "func _exit(_aborted: bool = false)")
	code.replace("(?:%s|(?<=self\\.)|(?<=super\\.))_tick\\b" % BARE, "_limbo_tick")
	_keep_status(code, task)
	if code.find_function("_enter"):
		code.start_function_with("_enter", "_note_entry()")
	elif not task.has_enter and code.find("elapsed_time\\b|" + BARE + "get_child\\("):
		code.code = code.code.strip_edges() + "\n\n\nfunc _enter() -> void:\n%s_note_entry()\n" % code.get_indentation()
	task.has_enter = task.has_enter or code.find_function("_enter") != null


## A script that reads its [code]status[/code] gets that member, and a tick that notes it. Others save that cost.
func _keep_status(code: _Code, task: _TaskScript) -> void:
	var is_declared := code.find("\\b(?:var|for)\\s+status\\b|^\\s*func\\b.*[(,]\\s*status\\b")
	if task.has_status or is_declared or not code.find(OWN_STATUS):
		return
	task.has_status = true
	code.replace(OWN_STATUS, "status")
	code.code = code.code.strip_edges() + STATUS_MEMBERS.replace("\t", code.get_indentation())


func _convert_player_names(code: _Code) -> void:
	var players := PackedStringArray(["[$%][\\w/]*BTPlayer\\w*"])
	var source := code.get_source()
	for found in RegEx.create_from_string("(\\w+)(?:\\s*:\\s*|\\s+is\\s+|\\s*(?::[ \\w]*)?=.*)BTPlayer").search_all(
		source
	):
		players.append("\\b" + found.get_string(1))
	code.replace("(%s|as BTPlayer\\))\\.restart\\b" % "|".join(players), "$1.start_over")
	code.replace(BARE + "BTPlayer\\.(IDLE|PHYSICS|MANUAL)\\b", "BTPlayer.UpdateMode.$1")
	code.replace(BARE + "BT(?:Task)?\\.(?:Status\\.)?(SUCCESS|FAILURE|RUNNING|FRESH)\\b", "BTPlayer.Status.$1")
	code.replace(BARE + "BT(?:Task)?\\.Status\\b", "int")
	code.replace(BARE + "BTPlayer\\b", "WitsLimboPlayer")
	code.replace(BARE + "Blackboard\\b", "WitsLimboBlackboard")


func _write(code: _Code, original: String, path: String, fingerprint: String) -> void:
	for found in code.find_all(LEFT_OVER):
		var word := found.get_string(1) + found.get_string(2)
		_job.problem(path, "`%s` has no counterpart in Wits. Rewrite the lines that use it." % word)
	if code.find("\\.restart\\(") and code.find("WitsLimboPlayer"):
		_job.difference(path, "if a `restart()` is the brain's, it forgets cooldowns. `start_over()` is LimboAI's.")
	if code.find("\\.set_parent\\(|\\.blackboard\\s*=[^=]"):
		_job.difference(path, "only scripts read a parent blackboard. For other tasks, use the tree's `shared_keys`.")
	var header := "# Converted from %s, which had the fingerprint %s.\n" % [original, fingerprint]
	_job.write_text(path, header + code.get_source())
