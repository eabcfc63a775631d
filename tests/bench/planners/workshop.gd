extends RefCounted
## A crafting game of 60 actions: 5 journeys, and 55 recipes for 36 items. The first four items are gathered. Each other
## is made at one place from one or two that are about half as far up, and the goal is the last.

const PLACES: Array[String] = ["camp", "forest", "mine", "river", "forge"]
const ITEMS := 36
const RAW_ITEMS := 4
const RECIPES := 55
const PRODUCT := &"item_35"
## The state of a crafter that has no plan.
const IDLE := &"idle"
const WORK := [{kind = "wait", seconds = 0.5}]


static func behavior(game_seed: int) -> BehaviorTreeResource:
	var random := RandomNumberGenerator.new()
	random.seed = game_seed
	var keys := {at = PLACES[0], travel_cost = 2.0}
	var actions := []
	for place in PLACES:
		var effects := {at = place}
		actions.append(
			{kind = "action", name = "go_" + place, effects = effects, cost = "travel_cost", children = WORK}
		)
	for index in RECIPES:
		var item := index if index < ITEMS else random.randi_range(RAW_ITEMS, ITEMS - 1)
		keys["item_%d" % item] = 0.0
		actions.append(_recipe("make_%d" % index, item, random))
	var planner := {kind = "goap", goals = [{wants = "%s >= 1" % PRODUCT}], children = actions}
	var root := {kind = "selector", children = [planner, {kind = "wait", name = IDLE}]}
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = keys, root = root}))


## Gives `brain` raw items and a cost of travel that no crafter of another `number` has, so they share no search.
static func equip(brain: AIBrain, number: int) -> void:
	brain.set_value(&"travel_cost", 2.0 + number / 1024.0)
	for item in RAW_ITEMS:
		brain.set_value("item_%d" % item, number >> 2 * item & 3)


static func is_at_work(brain: AIBrain) -> bool:
	return brain.get_state() not in [&"", IDLE]


static func _recipe(label: String, item: int, random: RandomNumberGenerator) -> Dictionary:
	var half := item >> 1
	var parts := [] if item < RAW_ITEMS else [random.randi_range(half - 2, half), random.randi_range(0, half)]
	var condition := "at == '%s'" % PLACES[random.randi() % PLACES.size()]
	var effects := {"item_%d" % item: "item_%d + 1" % item}
	for part: int in parts:
		var key := "item_%d" % part
		if key not in effects:
			condition += " and %s >= 1" % key
			effects[key] = key + " - 1"
	var cost := random.randi_range(1, 3)
	return {kind = "action", name = label, condition = condition, effects = effects, cost = cost, children = WORK}
