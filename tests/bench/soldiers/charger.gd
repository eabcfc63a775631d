extends RefCounted
## The tree of a soldier with no tactics: it runs at its target, firing as it goes, and strikes when it gets there.


## Its keys, and so its weapons and speeds, are `soldier`'s own.
static func tree(soldier: BehaviorTreeResource) -> BehaviorTreeResource:
	var burst := {kind = "shoot", range = "attack_range"}
	for key in ["ammo", "interval", "recovery", "shots", "spread", "windup", "projectile_speed"]:
		burst[key] = key
	var strike := {kind = "attack", range = "melee_range", windup = "melee_windup", condition = "target.visible"}
	var fire := {kind = "token", pool = "ranged", wait = false, children = [burst]}
	var fight := {kind = "selector", reactive = true, children = [strike, fire]}
	var run := {kind = "follow", speed = "run_speed", within = "melee_range * 0.6"}
	var charge := {kind = "parallel", name = "charge", children = [_for_ever(run), _for_ever(fight)]}
	var dead := {kind = "wait", name = "dead", condition = "health <= 0", seconds = "INF"}
	var made: Dictionary = JSON.parse_string(soldier.to_json())
	# The root's second branch, which reloads, stays.
	made.root.children[0] = {kind = "selector", reactive = true, children = [dead, charge]}
	return BehaviorTreeResource.from_json(JSON.stringify(made))


static func _for_ever(task: Dictionary) -> Dictionary:
	return {kind = "repeat", children = [{kind = "always_succeed", children = [task]}]}
