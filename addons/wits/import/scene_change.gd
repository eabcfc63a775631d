@tool
extends RefCounted
## The edits that put brains in charge of a scene. They can be undone.

const _Job := preload("job.gd")

## The brain for each node that ran a tree.
var brains: Dictionary[Node, AIBrain] = {}
## Whether a brain takes its node's place, children, groups and connections, or stands beside it.
var replaces := false

## For each node whose script changes, the script and the stored properties that it does not have now.
var _other_states: Dictionary[Node, Dictionary] = {}
## The same, for nodes that keep their script.
var _other_values: Dictionary[Node, Dictionary] = {}


func set_script_of(node: Node, script: Script) -> void:
	var state := {script = script}
	for property in (node.get_script() as Script).get_script_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			state[property.name] = node.get(property.name)
	_other_states[node] = state


func set_values_of(node: Node, values: Dictionary) -> void:
	_other_values[node] = values


func get_replaced() -> Array[Node]:
	return brains.keys().filter(func(node: Node) -> bool: return replaces and brains[node] != node)


func get_added() -> Array[AIBrain]:
	return brains.values().filter(func(brain: AIBrain) -> bool: return not brains.has(brain))


func apply() -> void:
	var successors := {}
	for node in brains:
		if brains[node] == node:
			continue
		if replaces:
			_replace(node, brains[node])
			successors[node] = brains[node]
		else:
			node.add_sibling(brains[node], true)
			brains[node].owner = node.owner
	_swap_states(successors)


func revert() -> void:
	var successors := {}
	for node in brains:
		if brains[node] == node:
			continue
		if replaces:
			_replace(brains[node], node)
			successors[brains[node]] = node
		else:
			node.get_parent().remove_child(brains[node])
	_swap_states(successors)


## For a change that will not be applied.
func discard() -> void:
	for brain in get_added():
		brain.free()


func _swap_states(successors: Dictionary) -> void:
	for node: Node in _other_states.keys():
		var state := _other_states[node]
		set_script_of(node, node.get_script())
		for property: String in state:
			var value: Variant = state[property]
			_Job.assign(node, property, successors.get(value, value) if value is Node else value)
	for node in _other_values:
		for property: String in _other_values[node]:
			var present: Variant = node.get(property)
			node.set(property, _other_values[node][property])
			_other_values[node][property] = present


static func _replace(old: Node, new: Node) -> void:
	var is_unique := old.unique_name_in_owner
	old.unique_name_in_owner = false
	new.name = old.name
	old.replace_by(new, true)
	new.unique_name_in_owner = is_unique
	for info in old.get_signal_list():
		for link in old.get_signal_connection_list(info.name):
			var is_new: bool = new.has_signal(info.name) and not new.is_connected(info.name, link.callable)
			if link.flags & CONNECT_PERSIST and is_new:
				new.connect(info.name, link.callable, link.flags)
