@tool
extends RefCounted
## Converts LimboAI's trees: their structure, scopes and scripts. [code]built_ins.gd[/code] has each class of task.

const _Job := preload("../job.gd")
const _BuiltIns := preload("built_ins.gd")
const _Param := preload("runtime/param.gd")
const _Scope := preload("scope.gd")
const _Scripts := preload("scripts.gd")
const _Text := preload("text_resource.gd")

## The properties that every task stores.
const COMMON: Array[String] = [
	"children", "custom_name", "_enabled", "script", "resource_name", "resource_local_to_scene"
]

## Paths from the brain's parent.
var scene_root := ^"."
var agent := ^"."
var scripts: _Scripts

var _job: _Job
## The files of the trees that are being converted, outermost first.
var _open: Array[String] = []
## The paths of the files that the present tree links to.
var _links: Array[String] = []


func _init(job: _Job) -> void:
	_job = job
	scripts = _Scripts.new(job)


func convert_tree(path: String) -> BehaviorTreeResource:
	path = ResourceUID.ensure_path(path)
	var record := _read_tree(path)
	if not record:
		return null
	_job.suggest("Replace scripts that move the body with `move_to` and the like.")
	_job.suggest("Then set the brain's `update_mode` to Wits and its `movement` to Auto, so that it senses and moves.")
	return _tree(record, path, _Scope.new(), {})


func _read_tree(path: String) -> Dictionary:
	var record := _Text.new(_job).read(path)
	if record and record[_Text.CLASS] != "BehaviorTree":
		_job.fail("%s is a %s. Give it a BehaviorTree of LimboAI's." % [path, record[_Text.CLASS]])
	elif record and not _Text.is_record(record.get("root_task")):
		_job.fail("%s has no root task. Give it one in LimboAI." % path)
	elif path in _open:
		_job.fail("%s is a subtree of itself. Break the cycle." % path)
	return {} if _job.failure else record


## [param derived] is the plan of the task that runs it as a subtree.
func _tree(record: Dictionary, path: String, scope: _Scope, derived: Dictionary) -> BehaviorTreeResource:
	var outer_links := _links
	_links = []
	_open.append(path)
	var tree := _scoped([record.root_task], [record.get("blackboard_plan"), derived], scope, path)
	_open.pop_back()
	var comments := PackedStringArray([record.get("description", ""), tree.root.comment])
	tree.root.comment = "\n".join(comments).strip_edges()
	tree = _job.write_tree(tree, path, [record, derived, scene_root, agent, _links])
	_links = outer_links
	_links.append(tree.resource_path if tree else "")
	return tree


func _scoped(records: Array, plans: Array, scope: _Scope, where: String) -> BehaviorTreeResource:
	for plan: Variant in plans:
		if plan:
			scope.add_plan(_properties(_whole(plan), _Scope.new(), where))
	var is_outermost := _open.size() == 1 and where == _open[0]
	if scope.bindings and not is_outermost:
		_job.problem(
			where, "a subtree cannot bind %s. Bind a key of the outer tree, and map it." % [scope.bindings.keys()]
		)
		scope.bindings.clear()
	var tasks := _tasks(records, scope, where)
	var tree := BehaviorTreeResource.new()
	tree.root = tasks[0] if tasks else _Job.make_task("always_fail")
	var plan_task := scope.make_plan_task(scene_root if is_outermost else agent)
	if plan_task:
		plan_task.children = [tree.root]
		tree.root = plan_task
	scope.declare_in(tree)
	return tree


## A comment goes on the task after it, or else on the one before.
func _tasks(records: Array, scope: _Scope, where: String) -> Array[WitsTask]:
	var tasks: Array[WitsTask] = []
	var comments := PackedStringArray()
	for entry: Variant in records.filter(_Text.is_record):
		var record := _whole(entry)
		if record.get(_Text.CLASS) == "BTComment":
			comments.append(record.get("custom_name", ""))
		elif record:
			tasks.append(_task(record, scope, where))
			tasks[-1].comment = ("\n".join(comments) + "\n" + tasks[-1].comment).strip_edges()
			comments.clear()
	if tasks:
		tasks[-1].comment = (tasks[-1].comment + "\n" + "\n".join(comments)).strip_edges()
	return tasks


func _task(record: Dictionary, scope: _Scope, where: String) -> WitsTask:
	var type: String = record[_Text.CLASS]
	var title: String = record.get("custom_name", "")
	var place := "%s > %s" % [where, title if title else type]
	var task: WitsTask
	if record.get("script"):
		task = _scripted(record, scope, place)
	elif type in ["BTSubtree", "BTNewScope"]:
		task = _subtree(record, scope, place)
	else:
		var children := _tasks(record.get("children", []), scope, place)
		task = _BuiltIns.new(_job, scope, place, scene_root, agent).convert_task(
			type, _properties(record, scope, place), children
		)
	task.name = title
	task.task_enabled = record.get("_enabled", true)
	if record.has("metadata/_weight_"):
		task.set_meta(_BuiltIns.WEIGHT, record["metadata/_weight_"])
	return task


func _subtree(record: Dictionary, outer: _Scope, where: String) -> WitsTask:
	var scope := _Scope.new()
	var plan: Dictionary = record.blackboard_plan if record.get("blackboard_plan") else {}
	var tree: BehaviorTreeResource
	if record[_Text.CLASS] == "BTNewScope":
		tree = _scoped(record.get("children", []), [plan], scope, where)
	elif _Text.is_record(record.get("subtree")):
		var path: String = record.subtree.get(_Text.FILE, "%s::subtree" % _open[-1].get_slice("::", 0))
		var subtree: Dictionary = _read_tree(path) if record.subtree.has(_Text.FILE) else record.subtree
		tree = _tree(subtree, path, scope, plan) if subtree.get("root_task") else null
	if not tree:
		return _BuiltIns.stand_in(_job, where, "it has no subtree", [])
	return _Job.make_task("subtree", {"tree": tree, "map": scope.tie_to(outer, _job, where)})


func _scripted(record: Dictionary, scope: _Scope, where: String) -> WitsTask:
	var children := _tasks(record.get("children", []), scope, where)
	var source: String = record.script.get("script/source", "")
	var path: String = record.script.get(
		_Text.FILE, "%s::%s" % [_open[-1].get_slice("::", 0), source.md5_text().left(8)]
	)
	var converted := scripts.convert_task(path, source)
	if not converted or _job.failure:
		return _BuiltIns.stand_in(_job, where, "%s could not be converted" % path, children)
	_links.append(converted.path)
	var stored := _properties(record, scope, where)
	for use in converted.uses:
		var variable: Variant = use.key if use.key else stored.get(use.member, converted.strings.get(use.member))
		if variable is String or variable is StringName:
			scope.use(variable, use.method not in ["get_var", "has_var"], use.outer)
		else:
			_job.difference(path, "a key whose name it computes is neither saved nor shown, unless the tree has it.")
	var exports := {}
	for property: String in stored:
		if property not in COMMON and not property.begins_with("metadata/"):
			exports[property + "_" if property in converted.renamed else property] = stored[property]
	var script: Script = load(converted.path)
	if script and script.get_instance_base_type() == &"WitsTask":
		return _Job.make_custom_task(script, exports, children)
	_job.problem(converted.path, "it does not compile. Mend the error that the output shows.")
	return _Job.make_task("script", {"path": converted.path, "exports": exports}, children)


## The record itself, for one that is in another file.
func _whole(record: Dictionary) -> Dictionary:
	return _Text.new(_job).read(record[_Text.FILE]) if record.has(_Text.FILE) else record


## The values of a record's own properties.
func _properties(record: Dictionary, scope: _Scope, where: String) -> Dictionary:
	var values := {}
	for property: String in record:
		if property not in [_Text.CLASS, "children", "script"]:
			values[property] = _value(record[property], scope, where)
	return values


func _value(value: Variant, scope: _Scope, where: String) -> Variant:
	if value is Array:
		return value.map(_value.bind(scope, where))
	if value is not Dictionary:
		return value
	if _Text.is_record(value):
		return _resource(value, scope, where)
	var values := {}
	for key: Variant in value:
		values[key] = _value(value[key], scope, where)
	return values


func _resource(record: Dictionary, scope: _Scope, where: String) -> Resource:
	var type: String = record[_Text.CLASS]
	if type.begins_with("BB"):
		return _param(type, _properties(_whole(record), scope, where), scope)
	var is_limbo := type.begins_with("BT") or type in ["BehaviorTree", "BlackboardPlan"]
	var exists := ResourceLoader.exists(record[_Text.FILE]) if record.has(_Text.FILE) else ClassDB.can_instantiate(type)
	if is_limbo or not exists:
		_job.problem(where, "%s could not be carried over. Set that value again." % record.get(_Text.FILE, "a " + type))
		return null
	if record.has(_Text.FILE):
		return load(record[_Text.FILE])
	var resource: Resource = ClassDB.instantiate(type)
	for property: String in record.keys().slice(1):
		_Job.assign(resource, property, _value(record[property], scope, where))
	return resource


static func _param(type: String, stored: Dictionary, scope: _Scope) -> _Param:
	var param := _Param.new()
	var value_type: int = stored.get("type", TYPE_NIL)
	for candidate in TYPE_MAX:
		if type_string(candidate).trim_prefix("Packed").to_lower() == type.trim_prefix("BB").to_lower():
			value_type = candidate
	param.value_source = stored.get("value_source", _Param.SAVED_VALUE)
	param.saved_value = stored.get("saved_value", _Scope.default_of(value_type))
	param.variable = stored.get("variable", &"")
	param.is_node = type == "BBNode"
	if param.value_source == _Param.BLACKBOARD_VAR:
		scope.use(param.variable)
	return param
