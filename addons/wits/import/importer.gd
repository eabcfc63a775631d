@tool
@icon("../icons/tree.svg")
@static_unload class_name WitsImporter
extends RefCounted
## Converts behavior trees from LimboAI and Beehave.
##
## It writes trees and converted copies of scripts under [code]folder[/code], and never changes or overwrites a file.
## What cannot be read gives [code]null[/code] and one error. [method get_report] tells of everything else.
##
## [codeblock]
## var tree := WitsImporter.from_limboai("res://ai/guard.tres")
## print(WitsImporter.get_report())
## [/codeblock]

const _Job := preload("job.gd")
const _SceneChange := preload("scene_change.gd")
const _LimboTrees := preload("limboai/trees.gd")
const _LimboScene := preload("limboai/scene.gd")
const _Beehave := preload("beehave/trees.gd")

## Where converted files go, unless a call names another folder.
const FOLDER := "res://wits_imported"

static var _report := ""


## Converts LimboAI's [code]BehaviorTree[/code] at [param path], with its subtrees, blackboard plan and task scripts.
## LimboAI need not be installed. Run the result on a [WitsLimboPlayer].
static func from_limboai(path: String, folder := FOLDER) -> BehaviorTreeResource:
	var job := _Job.new(folder)
	job.suggest("Run it on a WitsLimboPlayer. Convert to Wits, in the Scene dock, puts one in place of a BTPlayer.")
	return _finish(job, _LimboTrees.new(job).convert_tree(path))


## Converts the composites and decorators under a [code]BeehaveTree[/code] node. The leaves stay nodes, so the result
## is for a brain beside that node.
static func from_beehave(tree: Node, folder := FOLDER) -> BehaviorTreeResource:
	var job := _Job.new(folder)
	return _finish(job, _Beehave.convert_tree(job, tree))


## Puts a brain in charge of what a [code]BTPlayer[/code] or a [code]BeehaveTree[/code] did, as the Scene dock's entry
## does. It changes the nodes of that scene, and not its file. Returns the brain.
static func convert_node(node: Node, folder := FOLDER) -> AIBrain:
	var change := _plan(node, folder)
	if not change:
		return null
	change.apply()
	var brain := change.brains[node]
	for replaced in change.get_replaced():
		replaced.free()
	return brain


## What the latest import wrote, what it could not carry over, and what to switch on next.
static func get_report() -> String:
	return _report


static func _can_convert(node: Node) -> bool:
	return _LimboScene.is_player(node) or _Beehave.is_tree(node)


static func _plan(node: Node, folder := FOLDER) -> _SceneChange:
	var job := _Job.new(folder)
	return _finish(job, _LimboScene.plan(job, node) if _LimboScene.is_player(node) else _Beehave.plan(job, node))


static func _finish(job: _Job, result: Object) -> Object:
	_report = job.get_report()
	if job.failure:
		push_error("WitsImporter: " + job.failure)
		if result is _SceneChange:
			(result as _SceneChange).discard()
		return null
	return result
