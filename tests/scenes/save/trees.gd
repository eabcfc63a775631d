extends RefCounted
## Short ways to write the trees that are saved.

const FOREVER := {kind = "wait", seconds = "INF"}


static func tree(root: Dictionary, blackboard := {}, more := {}) -> BehaviorTreeResource:
	var fields := {wits = 1, blackboard = blackboard, root = root}.merged(more)
	return BehaviorTreeResource.from_json(JSON.stringify(fields))


static func task(kind: String, children: Array, more := {}) -> Dictionary:
	return {kind = kind, children = children}.merged(more)


static func sequence(children: Array, more := {}) -> Dictionary:
	return task("sequence", children, more)


static func selector(children: Array, more := {}) -> Dictionary:
	return task("selector", children, more)


static func state(label: String, transitions := [], more := {}) -> Dictionary:
	return {kind = "state", name = label, transitions = transitions}.merged(more)


static func wait(seconds, label := "") -> Dictionary:
	return {kind = "wait", name = label, seconds = seconds}


## Adds one to a key, which shows how often it ran.
static func count(key: String) -> Dictionary:
	return {kind = "set", key = key, expression = key + " + 1"}


## Counts a `start`, does `errand`, counts an `end`, and stays in the state `done`.
static func once(errand: Dictionary, blackboard := {}) -> BehaviorTreeResource:
	var steps := [count("starts"), errand, count("ends"), wait("INF", "done")]
	return tree(sequence(steps), blackboard.merged({starts = 0, ends = 0}))


static func walk(goal: Vector3) -> BehaviorTreeResource:
	return once({kind = "move_to", name = "walk", to = "goal", speed = 3}, {goal = {vector = [goal.x, goal.y, goal.z]}})
