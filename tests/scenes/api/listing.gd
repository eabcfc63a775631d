extends RefCounted
## The public API as text. Each line is one promise, and can be read without the lines around it.

const FILE := "res://scenes/api/api.txt"
const RENEW := "cargo xtask godot -- --headless --script res://scenes/api/renew.gd"
const ADDON := "res://addons/wits/"
## Classes that start so serve the addon itself.
const INTERNAL: Array[String] = ["WitsEditor", "WitsScheduler", "WitsReference"]
const OVERRIDES: Array[String] = ["_check", "_enter", "_tick", "_exit", "_save", "_load"]
const HEADING := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY


## What the addon offers now. An empty line parts the sections.
static func present() -> Array:
	var sections := native_classes().map(_native) + script_classes().map(_scripted)
	sections += _reference() + [_settings(), _stats()] + _presets("presets")
	return sections.reduce(func(lines, section): return lines + [""] + section)


static func promised() -> Array:
	return Array(FileAccess.get_file_as_string(FILE).replace("\r", "").split("\n", false))


static func missing(lines: Array, from: Array) -> Array:
	return lines.filter(func(line): return line != "" and line not in from)


static func native_classes() -> Array:
	var names := Array(ClassDB.get_class_list()).filter(_is_public)
	names.sort()
	return names


## Entries of the project's global class list.
static func script_classes() -> Array:
	var found := ProjectSettings.get_global_class_list().filter(func(entry): return entry.path.begins_with(ADDON))
	found.sort_custom(func(a, b): return String(a.class) < String(b.class))
	return found


static func _is_public(type: String) -> bool:
	var is_ours := ClassDB.class_get_api_type(type) in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
	return is_ours and not INTERNAL.any(func(start): return type.begins_with(start))


static func _native(type: String) -> Array:
	var members := []
	# The singleton's values are shared, and its defaults are the project settings.
	var sample = ClassDB.instantiate(type) if ClassDB.can_instantiate(type) and type != "Wits" else null
	for property in ClassDB.class_get_property_list(type, true):
		if not property.usage & HEADING:
			members.append(_property(property, sample))
	for method in ClassDB.class_get_method_list(type, true):
		if not method.name.begins_with("_") or type == "WitsTask" and method.name in OVERRIDES:
			members.append(_method(method))
	members += ClassDB.class_get_signal_list(type, true).map(_signal)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		members.append("const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)])
	return _class(type, ClassDB.get_parent_class(type), members, sample)


static func _scripted(entry: Dictionary) -> Array:
	var script: GDScript = load(entry.path)
	var sample = script.new()
	var is_open := func(member): return not (member.name.begins_with("_") or member.name.begins_with("@"))
	var members := []
	for property in script.get_script_property_list().filter(is_open):
		if not property.usage & HEADING:
			members.append(_property(property, sample))
	members += (
		script.get_script_method_list().filter(func(it): return is_open.call(it) or it.name == "_init").map(_method)
	)
	members += script.get_script_signal_list().filter(is_open).map(_signal)
	var constants := script.get_script_constant_map()
	for constant in constants:
		if not constant.begins_with("_"):
			var value = constants[constant]
			members.append("const %s = %s" % [constant, value.resource_path if value is Resource else _text(value)])
	# Scenes name a script by its path.
	return _class(entry.class, entry.base, members + ["script " + entry.path], sample)


static func _class(type: String, base: String, members: Array, sample) -> Array:
	if sample and sample is not RefCounted:
		sample.free()
	members.sort()
	return ["class %s extends %s" % [type, base]] + members.map(func(member): return type + " " + member)


static func _property(property: Dictionary, sample) -> String:
	var line := "var %s: %s" % [property.name, _type(property)]
	if sample:
		var value = sample.get(property.name)
		line += " = " + (value.get_class() if value is Object and value else _text(value))
	return line + (" (%s)" % property.hint_string if property.hint == PROPERTY_HINT_ENUM else "")


static func _method(method: Dictionary) -> String:
	var opening := "static func" if method.flags & METHOD_FLAG_STATIC else "func"
	var gives: bool = method.return.type != TYPE_NIL or method.return.usage & PROPERTY_USAGE_NIL_IS_VARIANT
	return "%s %s(%s) -> %s" % [opening, method.name, _arguments(method), _type(method.return) if gives else "void"]


static func _signal(entry: Dictionary) -> String:
	return "signal %s(%s)" % [entry.name, _arguments(entry)]


static func _arguments(method: Dictionary) -> String:
	var words: Array = method.args.map(func(argument): return "%s: %s" % [argument.name, _type(argument)])
	for index in method.default_args.size():
		words[index - method.default_args.size()] += " = " + _text(method.default_args[index])
	return ", ".join(words)


static func _type(info: Dictionary) -> String:
	if info.class_name:
		return info.class_name
	if info.type == TYPE_ARRAY and info.hint_string:
		return "Array[%s]" % info.hint_string.rsplit(":")[-1]
	return "Variant" if info.type == TYPE_NIL else type_string(info.type)


static func _text(value) -> String:
	return "%s" % [value] if value is float else var_to_str(value).replace("\n", " ")


## Kinds, facts, functions and warnings: the tables of the task reference, without their prose.
static func _reference() -> Array:
	var sections := []
	var owner := ""
	var rest := {"## Facts": "fact", "## Functions": "function", "## Warnings": "warning"}
	for line in ClassDB.class_call_static(&"WitsReference", &"get_manual").split("\n"):
		if line.begins_with("### ") or line in rest:
			owner = rest.get(line, "kind " + line.trim_prefix("### "))
			sections.append([] if line in rest else [owner])
		elif owner and line.begins_with("| `"):
			var cells := Array(line.replace("`", "").trim_prefix("| ").split(" | ")).slice(0, -1)
			var default: String = " = " + cells[2] if cells.size() > 2 and cells[2] else ""
			sections[-1].append("%s %s%s" % [owner, ": ".join(cells.slice(0, 2)), default])
		elif owner and "It takes " in line:
			sections[-1].append("%s takes %s" % [owner, line.rsplit("It takes ", true, 1)[1].replace("`", "")])
	return sections


static func _settings() -> Array:
	var lines := []
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with("wits/"):
			var default = ProjectSettings.property_get_revert(property.name)
			lines.append("setting %s: %s = %s" % [property.name, _type(property), _text(default)])
	lines.sort()
	return lines


static func _stats() -> Array:
	var lines := Wits.get_stats().keys().map(func(key): return "get_stats key %s" % key)
	lines.sort()
	return lines


static func _presets(folder: String) -> Array:
	var sections := []
	for file in ResourceLoader.list_directory(ADDON + folder):
		var path := folder.path_join(file)
		if file.ends_with("/"):
			sections += _presets(path)
			continue
		var preset := load(ADDON + path)
		var lines := []
		if preset is BehaviorTreeResource:
			for key in preset.blackboard:
				lines.append("%s key %s = %s" % [path, key, _text(preset.blackboard[key])])
			for state in _states(preset.root):
				lines.append("%s state %s" % [path, state])
		lines.sort()
		sections.append(["%s is a %s" % [path, preset.get_class()]] + lines)
	return sections


## The names that `is_in_state` can test, as the keys of a dictionary.
static func _states(task: WitsTask) -> Dictionary:
	var names := {task.name: true} if task.name else {}
	for child in [task.params.tree.root] if task.kind == "subtree" else task.children:
		names.merge(_states(child))
	return names
