extends "res://runner/case.gd"
## Builds brains from JSON. Their probes write to `diary`, as `+name` on entry, `-name` on exit and `!name` on abort.

const PROBE := "res://scenes/brain/probe.gd"

var diary := []


class Body:
	extends Node3D
	signal rung(first, second)
	signal hit

	var diary: Array
	var hit_points := 100.0
	## What each probe of that name does in its next `_tick` or `_exit`.
	var on_tick := {}
	var on_exit := {}

	func swing(result = true):
		diary.append("wind up")
		await hit
		diary.append("strike")
		await hit
		diary.append("recover")
		return result


func probe(label, more := {}):
	return {"kind": "script", "name": label, "path": PROBE}.merged(more)


func tree_of(root, blackboard := {}, more := {}) -> BehaviorTreeResource:
	var fields := {"wits": 1, "blackboard": blackboard, "root": root}.merged(more)
	return BehaviorTreeResource.from_json(JSON.stringify(fields))


## A tree whose root is a custom task with this source.
func scripted(source: String) -> BehaviorTreeResource:
	var script := GDScript.new()
	script.source_code = "extends WitsTask\n" + source
	script.reload()
	var tree := BehaviorTreeResource.new()
	tree.root = script.new()
	tree.root.name = "custom"
	return tree


## A brain under a body that is not yet in the scene tree.
func make(tree: BehaviorTreeResource) -> AIBrain:
	var body := Body.new()
	body.diary = diary
	var brain := AIBrain.new()
	brain.behavior = tree
	body.add_child(brain)
	return brain


func spawn(tree: BehaviorTreeResource, active := true) -> AIBrain:
	var brain := make(tree)
	brain.active = active
	add_child(brain.get_parent())
	return brain


## What the probes wrote since the last call.
func news() -> String:
	var text := " ".join(diary)
	diary.clear()
	return text


func step(brain: AIBrain, delta := 0.1) -> String:
	brain.think(delta)
	return news()
