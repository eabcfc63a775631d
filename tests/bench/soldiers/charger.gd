extends RefCounted
## The tree of a soldier with no tactics: it runs at its target, firing as it goes, and strikes when it gets there.


## Its keys, and the branch that works its gun, are `soldier`'s own.
static func tree(soldier: BehaviorTreeResource) -> BehaviorTreeResource:
	var strike := {kind = "attack", range = "melee_range", windup = "melee_windup", condition = "target.visible"}
	var run := {kind = "follow", speed = "run_speed", within = "melee_range * 0.6"}
	var charge := {kind = "parallel", name = "charge", children = [_for_ever(run), _for_ever(strike)]}
	var dead := {kind = "wait", name = "dead", condition = "health <= 0", seconds = "INF"}
	var made: Dictionary = JSON.parse_string(soldier.to_json())
	made.root.children[1] = {kind = "selector", reactive = true, children = [dead, charge]}
	return BehaviorTreeResource.from_json(JSON.stringify(made))


static func _for_ever(task: Dictionary) -> Dictionary:
	return {kind = "repeat", children = [{kind = "always_succeed", children = [task]}]}
