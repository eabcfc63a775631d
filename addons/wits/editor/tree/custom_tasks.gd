@tool
extends RefCounted
## The project's scripts that extend [WitsTask].

const _Files := preload("../files.gd")
const _Look := preload("../look.gd")

const TEMPLATE := "editor/templates/WitsTask/custom_task.gd"


## It goes by what the editor's scan noted, so it loads no other script.
static func find() -> Array[Script]:
	var bases := {}
	for global in ProjectSettings.get_global_class_list():
		bases[String(global["class"])] = String(global.base)
	var scripts: Array[Script] = []
	for folder in _Files.get_folders():
		for index in folder.get_file_count():
			if _native_base(folder.get_file_script_class_extends(index), bases) == "WitsTask":
				var script := load(folder.get_file_path(index)) as Script
				if script and not script.is_abstract():
					scripts.append(script)
	return scripts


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
