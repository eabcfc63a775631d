@tool
extends RefCounted
## The keys of one tree or subtree: those of its blackboard plan, and those that its tasks use.

const _Job := preload("../job.gd")
const _Plan := preload("runtime/plan.gd")

## The types that a key keeps if no task writes it, with what [code]key_details[/code] calls them.
const KEPT_TYPES: Dictionary[int, String] = {
	TYPE_BOOL: "", TYPE_FLOAT: "", TYPE_STRING: "", TYPE_INT: "int", TYPE_STRING_NAME: "string_name"
}

## The plan's variables, with their values.
var planned: Dictionary[String, Variant] = {}
## The plan's variables that stand for one of the outer scope.
var mapping: Dictionary[String, String] = {}
var bindings: Dictionary[StringName, NodePath] = {}
var finds_nodes := true

var _read: Dictionary[String, bool] = {}
var _written: Dictionary[String, bool] = {}
## The names that are written in the outermost scope.
var _global: Dictionary[String, bool] = {}


static func default_of(type: int) -> Variant:
	var values := Array([], type, &"", null)
	values.resize(1)
	return values[0]


## Adds the stored [param properties] of a plan to what it has.
func add_plan(properties: Dictionary) -> void:
	finds_nodes = properties.get("prefetch_nodepath_vars", finds_nodes)
	for property: String in properties:
		var parts := property.split("/")
		var value: Variant = properties[property]
		if parts[0] == "var" and parts[-1] == "name":
			var type: int = properties.get("var/%s/type" % parts[1], TYPE_NIL)
			planned[parts[1]] = properties.get("var/%s/value" % parts[1], default_of(type))
		elif parts[0] == "mapping" and value:
			mapping[parts[1]] = value
		elif (parts[0] == "binding" or parts[-1] == "property_binding") and value:
			bindings[parts[1]] = value


## Notes a use, and returns the name of the key.
func use(variable: String, writes := false, is_global := false) -> String:
	if variable:
		(_written if writes else _read)[variable] = true
		if writes and is_global:
			_global[variable] = true
	return WitsImportedBlackboard.key_of(variable)


## Ties this scope to the one around it, and returns the [code]map[/code] of the [code]subtree[/code] task. In LimboAI
## a name that a scope lacks is read from the outer one, but writing it makes it the scope's own.
func tie_to(outer: RefCounted, job: _Job, where: String) -> Dictionary:
	var map := {}
	for variable: String in planned.merged(_read).merged(_written):
		var key := WitsImportedBlackboard.key_of(variable)
		if mapping.has(variable):
			map[key] = outer.use(mapping[variable], true)
		elif _global.has(variable) or not (planned.has(variable) or _written.has(variable)):
			map[key] = outer.use(variable, _global.has(variable), true)
		elif not planned.has(variable) and _read.has(variable) and outer.has(variable):
			job.difference(where, "`%s` starts empty here, not as the outer scope's. Add it to the `map`." % variable)
	return map


func has(variable: String) -> bool:
	return planned.has(variable) or _written.has(variable)


## Gives [param tree] its keys. One that a task writes may hold anything, as in LimboAI.
func declare_in(tree: BehaviorTreeResource) -> void:
	var defaults := {}
	var details := {}
	for variable: String in planned.merged(_read).merged(_written):
		var key := WitsImportedBlackboard.key_of(variable)
		defaults[key] = planned.get(variable)
		var is_fixed := not (_written.has(variable) or mapping.has(variable) or bindings.has(variable))
		var type: String = KEPT_TYPES.get(typeof(defaults[key]), "variant") if is_fixed else "variant"
		if type:
			details[key] = {"type": type}
	tree.blackboard = defaults
	tree.key_details = details


## The task that finds its nodes and binds its keys, or null if there is nothing to do.
func make_plan_task(start: NodePath) -> WitsTask:
	var exports := {"node_keys": [], "vectors": {}, "bound_properties": bindings}
	for variable in planned:
		if mapping.has(variable) or bindings.has(variable):
			continue
		if planned[variable] is NodePath and finds_nodes:
			exports.node_keys.append(variable)
		elif typeof(planned[variable]) in [TYPE_VECTOR2, TYPE_VECTOR3]:
			exports.vectors[variable] = planned[variable]
	if not (exports.node_keys or exports.vectors or bindings):
		return null
	return _Job.make_custom_task(_Plan, exports.merged({"start": start}))
