extends RefCounted
## Writes trees as LimboAI stores them. A resource is a dictionary with its class under `type_name`.

var _links := ""
var _resources := ""
var _count := 0


static func task(type: String, properties := {}, children := []) -> Dictionary:
	return {type_name = type}.merged(properties).merged({children = children} if children else {})


static func file(type: String, path: String) -> Dictionary:
	return {type_name = type, file = path}


static func value(saved: Variant) -> Dictionary:
	return task("BBVariant", {type = typeof(saved), saved_value = saved})


static func key(variable: StringName, type := "BBVariant") -> Dictionary:
	return task(type, {value_source = 1, variable = variable})


static func node(path: NodePath) -> Dictionary:
	return task("BBNode", {saved_value = path})


static func plan(variables: Dictionary, more := {}) -> Dictionary:
	var properties := {}
	for variable in variables:
		properties["var/%s/name" % variable] = StringName(variable)
		properties["var/%s/type" % variable] = typeof(variables[variable])
		properties["var/%s/value" % variable] = variables[variable]
	return task("BlackboardPlan", properties.merged(more))


func write(path: String, root: Dictionary, blackboard_plan := plan({})) -> String:
	var main := _properties({blackboard_plan = blackboard_plan, root_task = root})
	var text := '[gd_resource type="BehaviorTree" format=3]\n\n%s\n%s[resource]\n%s' % [_links, _resources, main]
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _properties(resource: Dictionary) -> String:
	var text := ""
	for property in resource:
		if property != "type_name":
			var typed: bool = property in ["args", "input_values"]
			var written: String = '"%s"' % property if " " in property else property
			text += ("%s = Array[BBVariant](%s)\n" if typed else "%s = %s\n") % [written, _text(resource[property])]
	return text


func _text(stored: Variant) -> String:
	if stored is Array:
		return "[%s]" % ", ".join(stored.map(_text))
	if stored is not Dictionary or not stored.has("type_name"):
		return var_to_str(stored)
	_count += 1
	var id := _count
	if stored.has("file"):
		_links += '[ext_resource type="%s" path="%s" id="%d"]\n' % [stored.type_name, stored.file, id]
		return 'ExtResource("%d")' % id
	var properties := _properties(stored)
	_resources += '[sub_resource type="%s" id="%d"]\n%s\n' % [stored.type_name, id, properties]
	return 'SubResource("%d")' % id
