extends RefCounted
## Writes scripts with the paths and the properties of Beehave's, which is all that the importer reads of them.

const TREE := """extends Node
signal tree_enabled
signal tree_disabled
@export var enabled := true:
	set(value):
		enabled = value
		(tree_enabled if value else tree_disabled).emit()
@export var tick_rate := 1
@export var process_thread := 1
var status := -1
var actor: Node:
	get: return get_parent()
var blackboard := Notes.new()
class Notes:
	var values := {}
	func set_value(key, value, _section): values[key] = value
func get_running_action(): return blackboard.values.get("running_action")
func get_last_condition(): return blackboard.values.get("last_condition")
"""
## Writes what happens to it into the actor's `trace`, and gives each of its results in turn.
const LEAF := """extends Node
@export var results := "S"
var ticks := 0
func before_run(actor, _board): actor.trace.append("+" + name)
func after_run(actor, _board): actor.trace.append("-" + name)
func interrupt(actor, _board): actor.trace.append("!" + name)
func tick(actor, _board):
	actor.trace.append(str(name))
	ticks += 1
	return "SFR".find(results[mini(ticks, results.length()) - 1])
"""
const BRANCH := """extends Node
@export var wait_time := 0.0
@export var max_count := 0.0
@export var repetitions := 1
@export var use_weights := false
@export var resume_on_failure := false
var _weights := {}
func before_run(_actor, _board): pass
func after_run(_actor, _board): pass
func tick(actor, _board):
	actor.trace.append("by Beehave")
	return 0
"""

var _folder: String


func _init(folder: String) -> void:
	_folder = folder.path_join("beehave/nodes")


func tree(root: Node, properties := {}) -> Node:
	return _node("beehave_tree", TREE, properties, [root])


## `file` is such as `composites/sequence`.
func branch(file: String, children: Array, properties := {}) -> Node:
	return _node(file, BRANCH, properties, children)


func leaf(label: String, results: String, file := "action") -> Node:
	_script("leaves/leaf", LEAF)
	return _node("leaves/" + file, 'extends "leaf.gd"\n', {name = label, results = results}, [])


func _node(file: String, source: String, properties: Dictionary, children: Array) -> Node:
	var node := Node.new()
	node.set_script(_script(file, source))
	node.name = file.get_file().to_pascal_case()
	for property in properties:
		node.set(property, properties[property])
	for child in children:
		node.add_child(child, true)
	return node


func _script(file: String, source: String) -> Script:
	var path := _folder.path_join(file + ".gd")
	if not FileAccess.file_exists(path):
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		FileAccess.open(path, FileAccess.WRITE).store_string(source)
	return load(path)
