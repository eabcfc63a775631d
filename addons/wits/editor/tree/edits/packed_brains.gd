@tool
extends RefCounted
## The overrides and bindings of one tree's brains in a packed scene. Instantiating the scene and packing it again
## would run its tool scripts, and change more than these.

const _Keys := preload("keys.gd")

const OVERRIDE := "blackboard/"
const BINDINGS := "bindings"
## In a scene's [code]_bundled.nodes[/code], each node is this many numbers, a count of properties with a name and a
## value for each, and a count of groups with a name for each.
const NODE_HEADER := 5
## Set in a property's name when its value is the path of a node.
const IS_NODE := 1 << 30

var _scene: PackedScene
var _tree: BehaviorTreeResource


func _init(scene: PackedScene, tree: BehaviorTreeResource) -> void:
	_scene = scene
	_tree = tree


## Each place that names the key, in words.
func describe(key: String) -> PackedStringArray:
	var state := _scene.get_state()
	var places := PackedStringArray()
	for place in _find(key):
		var what := "binding" if state.get_node_property_name(place.x, place.y) == BINDINGS else "override"
		places.append("the %s on %s" % [what, _path_of(state, place.x)])
	return places


func rename(from: String, to: String) -> void:
	var state := _scene.get_state()
	var bundle: Dictionary = _scene.get(&"_bundled")
	var nodes: PackedInt32Array = bundle.nodes
	var starts := PackedInt32Array([0])
	for node in state.get_node_count():
		var groups := starts[node] + NODE_HEADER + 1 + 2 * state.get_node_property_count(node)
		starts.append(groups + 1 + nodes[groups])
	# Nodes share names and values, so each change adds a new one.
	for place in _find(from):
		var at := starts[place.x] + NODE_HEADER + 1 + 2 * place.y
		if state.get_node_property_name(place.x, place.y) == BINDINGS:
			bundle.variants.append(_Keys.with_renamed(bundle.variants[nodes[at + 1]], from, to))
			nodes[at + 1] = bundle.variants.size() - 1
		else:
			bundle.names.append(OVERRIDE + to)
			nodes[at] = nodes[at] & IS_NODE | bundle.names.size() - 1
	bundle.nodes = nodes
	_scene.set(&"_bundled", bundle)


## The indices of a node and of its property.
func _find(key: String) -> Array[Vector2i]:
	var state := _scene.get_state()
	var places: Array[Vector2i] = []
	for node in state.get_node_count():
		for index in state.get_node_property_count(node):
			var property := state.get_node_property_name(node, index)
			var value: Variant = state.get_node_property_value(node, index)
			var names_it: bool = (
				property == OVERRIDE + key or property == BINDINGS and value is Dictionary and key in value
			)
			if names_it and _behaviors(state, _path_of(state, node)).slice(0, 1) == [_tree]:
				places.append(Vector2i(node, index))
	return places


## What this scene, and then the scenes that it instances or inherits, set the node's [code]behavior[/code] to.
static func _behaviors(state: SceneState, path: String) -> Array:
	var own := []
	var inherited := []
	for node in state.get_node_count():
		var at := _path_of(state, node)
		for index in state.get_node_property_count(node) if at == path else 0:
			if state.get_node_property_name(node, index) == &"behavior":
				own.append(state.get_node_property_value(node, index))
		var is_around := at == "." or at == path or path.begins_with(at + "/")
		if is_around and state.get_node_instance(node):
			var inner := "." if at == path else path.trim_prefix(at + "/")
			inherited.append_array(_behaviors(state.get_node_instance(node).get_state(), inner))
	return own + inherited


static func _path_of(state: SceneState, node: int) -> String:
	return str(state.get_node_path(node)).simplify_path() if node > 0 else "."
