@icon("../../../icons/basics.svg")
class_name WitsLimboBlackboard
extends WitsImportedBlackboard
## Stands in for LimboAI's [code]Blackboard[/code] in converted scripts. A key that holds null counts as absent.

const _OWN := &"_limbo_blackboard"

var _brain: AIBrain


## The blackboard that works on the keys of [param brain].
static func of(brain: AIBrain) -> WitsLimboBlackboard:
	if not brain.has_meta(_OWN):
		var made := WitsLimboBlackboard.new()
		made._brain = brain
		made.attach(brain)
		brain.set_meta(_OWN, made)
	return brain.get_meta(_OWN)


func has_var(var_name: StringName) -> bool:
	return get_var(var_name) != null


func erase_var(var_name: StringName) -> void:
	set_var(var_name, null)


func clear() -> void:
	for var_name in list_vars():
		erase_var(var_name)


func list_vars() -> Array[StringName]:
	var names: Array[StringName] = []
	var keys := undeclared.keys()
	for property in _brain.get_property_list() if _brain else [] as Array[Dictionary]:
		if property.name.begins_with("blackboard/"):
			keys.append(property.name.trim_prefix("blackboard/"))
	for key: String in keys:
		var var_name := key.trim_suffix("_") if key_of(key.trim_suffix("_")) == key else key
		if has_var(var_name):
			names.append(var_name)
	return names


func get_vars_as_dict() -> Dictionary:
	var values := {}
	for var_name in list_vars():
		values[var_name] = get_var(var_name)
	return values


func populate_from_dict(values: Dictionary) -> void:
	for var_name: StringName in values:
		set_var(var_name, values[var_name])


func print_state() -> void:
	print(get_vars_as_dict())


func set_parent(blackboard: RefCounted) -> void:
	parent_scope = blackboard


func get_parent() -> WitsLimboBlackboard:
	return parent_scope


func top() -> WitsLimboBlackboard:
	return get_parent().top() if parent_scope else self


## Adds to the brain's [member AIBrain.bindings], so the tree must have the key.
func bind_var_to_property(var_name: StringName, object: Object, property: StringName, _create := false) -> void:
	var path := String(property)
	var body := _brain.get_parent()
	if object != body:
		# A binding is a path of properties from the body, and metadata counts as one.
		var link := "_bound_%d" % var_name.hash()
		body.set_meta(link, object)
		path = "metadata/%s:%s" % [link, property]
	_brain.bindings = _brain.bindings.merged({key_of(var_name): path}, true)


func unbind_var(var_name: StringName) -> void:
	var bindings := _brain.bindings.duplicate()
	bindings.erase(key_of(var_name))
	_brain.bindings = bindings
