@tool
extends RefCounted
## The project's scripts that extend [WitsTask].

const _Files := preload("../files.gd")
const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Rules := preload("../rules.gd")

const FAMILY := "Your tasks"
const TEMPLATE := "editor/templates/WitsTask/custom_task.gd"


## It goes by what the editor's scan noted, so it loads no other script.
static func find() -> Array[Script]:
	var bases := {}
	for global in ProjectSettings.get_global_class_list():
		bases[String(global["class"])] = String(global.base)
	var scripts: Array[Script] = []
	for folder in _Files.get_folders():
		if folder.get_path().begins_with(_Look.addon_path("import/")):
			continue
		for index in folder.get_file_count():
			if _native_base(folder.get_file_script_class_extends(index), bases) == "WitsTask":
				var script := load(folder.get_file_path(index)) as Script
				if script and not script.is_abstract():
					scripts.append(script)
	return scripts


## [param scripts] and then the kinds, each with its [code]name[/code], [code]family[/code], [code]help[/code],
## [code]icon[/code], and the [code]source[/code] to make a task from.
static func list_with_kinds(scripts: Array[Script]) -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	for script in scripts:
		var entry := {"name": _Kinds.script_title(script), "family": FAMILY, "source": script}
		if _Rules.has_errors(script):
			entry.icon = _Look.icon(&"StatusError")
			entry.help = "%s has a syntax error." % script.resource_path
		else:
			entry.icon = _Kinds.icon_of(_Kinds.SCRIPT)
			entry.help = ("%s\n%s" % [read_docs(script).get("", ""), script.resource_path]).strip_edges()
		entries.append(entry)
	for kind in _Kinds.all():
		entries.append(kind.merged({"source": kind.name, "icon": _Kinds.icon_of(kind.name)}))
	return entries


## A script's doc comments by the name of their variable. The script's own has an empty name.
static func read_docs(script: Script) -> Dictionary[String, String]:
	var variable := RegEx.create_from_string(r"^(?:@.*\s)?var\s+(\w+)")
	var docs: Dictionary[String, String] = {}
	var comment := PackedStringArray()
	var is_head := true
	for line in script.source_code.split("\n"):
		var member := variable.search(line)
		if line.begins_with("##"):
			comment.append(line.trim_prefix("##").strip_edges())
		elif member or not line.begins_with("@"):
			is_head = is_head and not member and not line.trim_prefix("static ").begins_with("func ")
			if comment and (member or is_head):
				docs.get_or_add(member.get_string(1) if member else "", " ".join(comment))
			comment.clear()
	return docs


## Writes a new task from the template, and opens it.
static func create(path: String) -> void:
	var lines := Array(FileAccess.get_file_as_string(_Look.addon_path(TEMPLATE)).split("\n"))
	var script := GDScript.new()
	script.source_code = "\n".join(lines.filter(func(line: String) -> bool: return not line.begins_with("# meta-")))
	script.reload()
	if _Files.save(script, path):
		EditorInterface.edit_resource(script)


static func _native_base(base: String, bases: Dictionary) -> String:
	# Classes can extend each other in a circle while they are being written.
	for step in bases.size():
		if not bases.has(base):
			break
		base = bases[base]
	return base
