extends "res://scenes/guard/yard.gd"
## The guards' yard, with the combat presets. The player looks along −Z, as the agents do.

const PRESETS := "res://addons/wits/presets/"
const CHEST := Vector3(0, 1.3, 0)

## Every line that anybody said.
var lines := []


func fighter(preset: String, at := Vector3.ZERO, values := {}) -> AIBrain:
	var brain := guard(at)
	brain.behavior = load(PRESETS + preset + ".tres")
	brain.barked.connect(lines.append)
	for key in values:
		brain.set_value(key, values[key])
	return brain


func fighter_of(root: Dictionary, at := Vector3.ZERO) -> AIBrain:
	var brain := guard(at)
	brain.behavior = BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "root": root}))
	brain.barked.connect(lines.append)
	return brain


## Agents round the player, each facing it.
func ring(count: int, radius: float, make: Callable) -> Array:
	var brains := []
	for index in count:
		var angle := TAU * index / count
		brains.append(make.call(player.position + Vector3.BACK.rotated(Vector3.UP, angle) * radius))
		brains[-1].get_parent().rotation.y = angle
	return brains


func profile(values: Dictionary) -> WitsProfile:
	var made := WitsProfile.new()
	for key in values:
		made.set(key, values[key])
	return made


func eyes(brain: AIBrain) -> PerceptionSensor:
	return brain.get_parent().get_node("PerceptionSensor")


func count(brain: AIBrain, what: String) -> int:
	return attacks[brain].filter(func(entry): return entry[0] == what).size()


## Waits for its next `started`, `blow` or `cancelled`.
func next(brain: AIBrain, what: String, limit := 10.0) -> bool:
	var before := count(brain, what)
	var came := await until(func(): return count(brain, what) > before, limit)
	return assert_true(came, "no %s: %s; %s" % [what, names(states[brain]), names(attacks[brain])])
