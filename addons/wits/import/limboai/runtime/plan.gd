extends WitsTask
## Does what a blackboard plan did as its tree started: it finds nodes, and binds keys. It gives its child's result.

## The keys whose [NodePath] is replaced by the node.
@export var node_keys: Array[StringName] = []
## Keys that mirror a property, each with a path such as [code]Health:current[/code].
@export var bound_properties: Dictionary[StringName, NodePath] = {}
## The defaults that are vectors. A brain gives those in its body's dimension, which a plan did not.
@export var vectors: Dictionary[StringName, Variant] = {}
## The path from the body to where those paths start.
@export var start := ^"."


static func bind_all(blackboard: WitsLimboBlackboard, from: Node, paths: Dictionary[StringName, NodePath]) -> void:
	for key in paths:
		var node := from.get_node(
			NodePath(String(paths[key]).get_slice(":", 0)) if paths[key].get_name_count() else ^"."
		)
		if node:
			blackboard.bind_var_to_property(key, node, paths[key].get_concatenated_subnames())


func _setup_task() -> void:
	apply(WitsLimboBlackboard.of(brain), body.get_node(start))


func apply(blackboard: WitsLimboBlackboard, from: Node) -> void:
	for key in node_keys:
		var path: Variant = blackboard.get_var(key)
		if path is NodePath:
			blackboard.set_var(key, from.get_node(path) if path else null)
	for key in vectors:
		if typeof(blackboard.get_var(key)) != typeof(vectors[key]):
			blackboard.set_var(key, vectors[key])
	var unbound: Dictionary[StringName, NodePath] = bound_properties.duplicate()
	for key: String in blackboard._brain.bindings:
		unbound.erase(key)
	bind_all(blackboard, from, unbound)
