extends RefCounted
## The benchmark's tree in Wits.

var _tree: BehaviorTreeResource
var _brains: Array[AIBrain] = []


func _init(_engine: String) -> void:
	var blow := {kind = "sequence", children = [_raise("attacking"), _wait(0.6)]}
	var branches := [
		_reactive("sequence", [_check("health < 20"), _wait(1.0)]),
		_reactive(
			"sequence", [_check("sees"), _check("distance < 2"), {kind = "cooldown", seconds = 1, children = [blow]}]
		),
		_reactive("sequence", [_check("sees"), _wait(0.5)]),
		_reactive("sequence", [_check("heard"), _wait(5.0)]),
		{kind = "sequence", children = [_raise("moving"), _wait(2.0)]},
	]
	var keys := {health = 100.0, sees = false, distance = 10.0, heard = false, attacking = false, moving = false}
	var json := JSON.stringify({wits = 1, blackboard = keys, root = _reactive("selector", branches)})
	_tree = BehaviorTreeResource.from_json(json)


func attach(body: Node) -> Callable:
	var brain := AIBrain.new()
	brain.behavior = _tree
	brain.think_rate = 0.0
	body.add_child(brain)
	# A brain finishes starting on its next frame or when it is first used, and that belongs to the cost of a spawn.
	brain.random_float()
	_brains.append(brain)
	return brain.set_value


## How many agents have reached the tree's deepest branch.
func attackers() -> int:
	return _brains.filter(func(brain): return brain.get_value(&"attacking")).size()


func _reactive(kind: String, children: Array) -> Dictionary:
	return {kind = kind, reactive = true, children = children}


func _check(condition: String) -> Dictionary:
	return {kind = "check", condition = condition}


func _raise(key: String) -> Dictionary:
	return {kind = "set", key = key, value = true}


func _wait(seconds: float) -> Dictionary:
	return {kind = "wait", seconds = seconds}
