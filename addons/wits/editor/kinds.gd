@tool
extends RefCounted
## The table of task kinds, and what a task is called and looks like.

const _Look := preload("look.gd")
const _Rules := preload("rules.gd")
const _Statics := preload("statics.gd")

const SCRIPT := "script"
const DESCRIBE := &"_describe_task"
const UNKNOWN := {"name": "", "family": "", "help": "", "params": [], "has_children": true, "parents": []}
const EXPORTED := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE
## Holds the stand-in for a custom task's script while that is missing.
const MISSING_SCRIPT := &"_missing_script"


static func all() -> Array[Dictionary]:
	_read()
	return _Statics.kinds.values()


static func named(kind: String) -> Dictionary:
	_read()
	return _Statics.kinds.get(kind, UNKNOWN)


static func kind_of(task: WitsTask) -> String:
	if not task:
		return ""
	return SCRIPT if has_script(task) and task.kind.is_empty() else task.kind


## Whether one is attached, even if its file is missing.
static func has_script(task: WitsTask) -> bool:
	return task.get_script() != null or task.get(MISSING_SCRIPT) != null


## The entries of its property list that are exported.
static func get_exports(script: Script) -> Array[Dictionary]:
	var is_exported := func(property: Dictionary) -> bool: return property.usage & EXPORTED == EXPORTED
	return script.get_script_property_list().filter(is_exported)


## A custom task's exports and their values, whether its script is attached or is a parameter.
static func exports_of(task: WitsTask) -> Dictionary:
	if not task.get_script():
		return task.params.exports if task.params.get("exports") is Dictionary else {}
	var exports := {}
	for property in get_exports(task.get_script()):
		exports[property.name] = task.get(property.name)
	return exports


## What a custom task says of itself in [code]_describe_task[/code]. Only a tool script can run in the editor.
static func describe(task: WitsTask) -> String:
	var script := script_of(task)
	if not script or not script.can_instantiate() or script.get_instance_base_type() != &"WitsTask":
		return ""
	if not task.get_script():
		var exports := exports_of(task)
		task = create(script)
		for export: Variant in exports:
			task.set(str(export), exports[export])
	var text: Variant = task.call(DESCRIBE) if task.has_method(DESCRIBE) else null
	return text.replace("\n", " ") if text is String else ""


## Whether a custom task runs children. One that does not is a leaf, and what is added goes after it.
static func runs_children(script: Script) -> bool:
	while script and "tick_child" not in script.source_code:
		script = script.get_base_script()
	return script != null


## What a parameter takes and its default, with code between backticks.
static func terms_of(param: Dictionary) -> String:
	var default: Variant = param.default
	if param.required:
		return param.takes + "; required"
	if default == null or (typeof(default) in [TYPE_STRING, TYPE_ARRAY, TYPE_DICTIONARY] and not default):
		return param.takes
	return "%s; default `%s`" % [param.takes, str(default).trim_suffix(".0")]


static func tooltip_of(param: Dictionary) -> String:
	return ("%s: %s\n%s" % [param.name, terms_of(param), param.help]).replace("`", "")


## A custom task's script, whether it is attached or is the parameter [code]path[/code].
static func script_of(task: WitsTask) -> Script:
	if kind_of(task) != SCRIPT:
		return null
	var script: Variant = task.get_script() if task.get_script() else task.params.get("path")
	return script if script is Script else null


## The tree that a [code]subtree[/code] runs.
static func subtree_of(task: WitsTask) -> BehaviorTreeResource:
	var tree: Variant = task.params.get("tree") if kind_of(task) == "subtree" else null
	if tree is String and ResourceLoader.exists(tree):
		tree = load(tree)
	return tree if tree is BehaviorTreeResource else null


## The dictionaries in a list parameter, such as [code]transitions[/code].
static func records_of(task: WitsTask, param: String) -> Array:
	var list: Variant = task.params.get(param) if task else null
	return list.filter(func(item: Variant) -> bool: return item is Dictionary) if list is Array else []


static func script_title(script: Script) -> String:
	return String(script.get_global_name()) if script.get_global_name() else file_title(script)


static func file_title(resource: Resource) -> String:
	if resource.is_built_in():
		return resource.resource_name if resource.resource_name else "built-in"
	return resource.resource_path.get_file().get_basename()


## A tree with no file and no name goes by its first task that has a name.
static func tree_title(tree: BehaviorTreeResource) -> String:
	var title := first_name_in(tree.root) if tree.is_built_in() and not tree.resource_name else ""
	return title if title else file_title(tree)


## The first name at or under [param top], in the order of the rows. Empty if there is none.
static func first_name_in(top: WitsTask) -> String:
	var waiting := [top]
	var seen := {}
	while waiting:
		var task: WitsTask = waiting.pop_back()
		if task and task.name:
			return task.name
		if task and not seen.has(task):
			seen[task] = true
			for index in task.children.size():
				waiting.append(task.children[-1 - index])
	return ""


## Its name, or else what it is.
static func title_of(task: WitsTask) -> String:
	if task and task.name:
		return task.name
	if script_of(task):
		return script_title(script_of(task))
	if task and task.get(MISSING_SCRIPT):
		return file_title(task.get(MISSING_SCRIPT))
	return kind_of(task) if kind_of(task) else "(empty)"


static func icon_of(kind: String) -> Texture2D:
	var family: String = named(kind).family
	return _Look.task_icon(kind, family) if family else _Look.icon(&"MissingNode")


## [param source] is the name of a kind, or a custom task's script.
static func create(source: Variant) -> WitsTask:
	var task := WitsTask.new()
	if source is Script:
		task.set_script(source)
	else:
		task.kind = source
	return task


static func _read() -> void:
	if _Statics.kinds.is_empty():
		for kind: Dictionary in _Rules.get_kinds():
			_Statics.kinds[kind.name] = kind
