@tool
extends RefCounted
## Converts Beehave's nodes. Composites and decorators become tasks. Leaves, and any branch under a script of the game's
## own, stay nodes that a task runs.

const _Job := preload("../job.gd")
const _SceneChange := preload("../scene_change.gd")
const _Brain := preload("runtime/brain.gd")
const _Branch := preload("runtime/branch.gd")
const _Cooldown := preload("runtime/cooldown.gd")
const _Limiter := preload("runtime/limiter.gd")
const _SequenceStar := preload("runtime/sequence_star.gd")

## By the end of its script's path: the kind or script for a node, its fixed parameters, and those that are properties
## of the node.
const TASKS: Dictionary[String, Array] = {
	"nodes/composites/sequence.gd": ["sequence", {}, {}],
	"nodes/composites/sequence_reactive.gd": ["sequence", {"rerun": true}, {}],
	"nodes/composites/sequence_random.gd": ["random_sequence", {}, {}],
	"nodes/composites/sequence_star.gd": [_SequenceStar, {}, {}],
	"nodes/composites/selector.gd": ["selector", {}, {}],
	"nodes/composites/selector_reactive.gd": ["selector", {"rerun": true}, {}],
	"nodes/composites/selector_random.gd": ["random_selector", {}, {}],
	"nodes/decorators/inverter.gd": ["invert", {}, {}],
	"nodes/decorators/succeeder.gd": ["always_succeed", {}, {}],
	"nodes/decorators/failer.gd": ["always_fail", {}, {}],
	"nodes/decorators/until_fail.gd": ["until", {"result": "failure"}, {}],
	"nodes/decorators/repeater.gd": ["repeat", {}, {"times": "repetitions"}],
	"nodes/decorators/delayer.gd": ["delay", {}, {"seconds": "wait_time"}],
	"nodes/decorators/time_limiter.gd": ["timeout", {}, {"seconds": "wait_time"}],
	"nodes/decorators/cooldown.gd": [_Cooldown, {}, {"seconds": "wait_time"}],
	"nodes/decorators/limiter.gd": [_Limiter, {}, {"ticks": "max_count"}],
}


static func is_tree(node: Node) -> bool:
	return is_instance_valid(node) and _Branch.extends_script(node, _Branch.TREE_SCRIPT)


static func convert_tree(job: _Job, node: Node) -> BehaviorTreeResource:
	if not is_tree(node):
		var given := "`%s`" % node.name if is_instance_valid(node) else "null"
		job.fail("%s is no BeehaveTree. Give it one, with Beehave installed." % given)
		return null
	if node.get_child_count() != 1:
		job.fail("`%s` has %d children, so Beehave never runs it. Give it one." % [node.name, node.get_child_count()])
		return null
	var tree := BehaviorTreeResource.new()
	tree.root = _task(job, node, node.get_child(0))
	var scene := node.owner if node.owner else node
	var source := "%s::%s" % [scene.scene_file_path if scene.scene_file_path else "beehave", node.name]
	job.suggest("Keep Beehave installed, since the leaves are still its nodes and use its blackboard.")
	job.suggest("Replace leaves with Wits' tasks one by one. Then delete the BeehaveTree, and the brain's script.")
	job.suggest("Set the brain's `update_mode` to Wits and its `movement` to Auto, so that it senses and moves.")
	return job.write_tree(tree, source, tree.to_json())


static func plan(job: _Job, node: Node) -> _SceneChange:
	if is_tree(node) and not node.get_parent():
		job.fail("`%s` is the root of its scene. Convert it in a scene that has it under a body." % node.name)
	elif is_tree(node) and get_brain(node):
		job.fail("`%s` has a brain already. Delete that to convert it again." % node.name)
	var tree := null if job.failure else convert_tree(job, node)
	if not tree:
		return null
	var brain: AIBrain = AIBrain.new()
	brain.set_script(_Brain)
	brain.name = "AIBrain"
	brain.behavior = tree
	brain.process_mode = node.process_mode
	brain.movement = AIBrain.MOVEMENT_MANUAL
	brain.turning = AIBrain.TURNING_NONE
	brain.set(&"beehave_tree", NodePath("../" + node.name))
	job.difference(node.name, "its `interrupt()` no longer reaches the running leaf. Call the brain's.")
	var change := _SceneChange.new()
	change.brains[node] = brain
	return change


## The brain that has taken over from [param node], if any.
static func get_brain(node: Node) -> AIBrain:
	for sibling in node.get_parent().get_children() if node.get_parent() else [] as Array[Node]:
		if sibling.get_script() == _Brain and sibling.get_node_or_null(sibling.get(&"beehave_tree")) == node:
			return sibling
	return null


static func _task(job: _Job, tree: Node, node: Node) -> WitsTask:
	var path := "%s/%s" % [tree.name, tree.get_path_to(node)]
	var task := _converted(job, tree, node)
	if not task and not node.has_method(&"tick"):
		job.problem(path, "it has no `tick`, so it is disabled. Move it out of the tree.")
		task = _Job.make_task("always_fail")
		task.task_enabled = false
	elif not task:
		if not _Branch.extends_script(node, "nodes/leaves/leaf.gd"):
			job.difference(path, "Wits has no twin of it, so Beehave still runs this branch.")
		task = _Job.make_custom_task(_Branch, {"node": NodePath(path)})
	task.name = node.name
	task.comment = node.editor_description
	return task


## Null for a node that has to stay.
static func _converted(job: _Job, tree: Node, node: Node) -> WitsTask:
	var script: Script = node.get_script()
	var file := "/".join(script.resource_path.split("/").slice(-3)) if script else ""
	var has_no_twin: bool = node.get(&"resume_on_failure") or node.get(&"resume_on_interrupt")
	if not TASKS.has(file) or has_no_twin or node.get_child_count() == 0 or node.get(&"repetitions") == 0:
		return null
	var children: Array[WitsTask] = []
	for child: Node in node.get_children().slice(0, 1 if "decorators" in file else node.get_child_count()):
		children.append(_task(job, tree, child))
	var params: Dictionary = TASKS[file][1].duplicate()
	for param: String in TASKS[file][2]:
		params[param] = maxf(node.get(TASKS[file][2][param]), 0.0)
	if file.ends_with("delayer.gd"):
		job.difference(node.name, "after an interruption it now waits its whole time again.")
	if node.get(&"use_weights"):
		params["weights"] = node.get_children().map(func(it: Node) -> int: return node._weights.get(it.name, 1))
	if TASKS[file][0] is Script:
		return _Job.make_custom_task(TASKS[file][0], params, children)
	return _Job.make_task(TASKS[file][0], params, children)
