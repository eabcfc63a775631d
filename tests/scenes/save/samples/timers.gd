extends "sample.gd"
## One tree with every kind of task that keeps time or count, saved two seconds in. Each counts in a key of its own.

## When each key changes after the save, in seconds, up to `WATCHED`.
const CHANGES := {
	intros = [],
	reply = [0.0],
	quests = [4.0],
	wages = [],
	waits = [1.0],
	gifts = [2.5],
	runs = [1.0, 2.5],
	timeouts = [1.5],
	delays = [0.5],
	rounds = [0.4, 1.6],
	tries = [0.4, 1.6],
	sum = [0.4, 1.6],
	shuffled = [0.4, 1.6],
	axes = [],
	wood = [0.5, 2.0],
	packed = [],
	rides = [1.0],
	bought = [2.0],
	meals = [3.5],
	nested = [1.0],
}
const WATCHED := 5.0


func populate() -> void:
	var blackboard := {item = 0}
	for key in CHANGES:
		blackboard[key] = 0
	var branches := _timers() + _loops() + [_machine(), _goap(), _htn(), _utility()]
	var root := Trees.task("parallel", branches.map(func(branch): return Trees.sequence([branch, Trees.FOREVER])))
	add_thinker("clerk", Trees.tree(root, blackboard)).think_rate = 60.0


func play() -> bool:
	await super()
	brains.clerk.send_event(&"reply", 7)
	return true


func _after(seconds: float, key: String) -> Dictionary:
	return Trees.sequence([Trees.wait(seconds), Trees.count(key)])


func _again(child: Dictionary) -> Dictionary:
	return Trees.task("repeat", [Trees.task("always_succeed", [child])])


func _timers() -> Array:
	var inner := {wits = 1, blackboard = {nested = 0}, root = _after(3.0, "nested")}
	return [
		Trees.sequence([Trees.count("wages"), _after(3.0, "waits")]),
		_again(Trees.task("cooldown", [Trees.count("gifts")], {seconds = 4.5})),
		_again(Trees.task("run_limit", [_after(1.5, "runs")], {times = 3})),
		Trees.selector([Trees.task("timeout", [Trees.FOREVER], {seconds = 3.5}), Trees.count("timeouts")]),
		Trees.task("delay", [Trees.count("delays")], {seconds = 2.5}),
		{kind = "subtree", tree = inner, map = {nested = "nested"}},
	]


func _loops() -> Array:
	var attempt := Trees.task("always_fail", [_after(1.2, "tries")])
	var add := Trees.sequence([Trees.wait(1.2), {kind = "set", key = "sum", expression = "sum + item"}])
	return [
		Trees.task("repeat", [_after(1.2, "rounds")], {times = 3}),
		Trees.task("always_succeed", [Trees.task("retry", [attempt], {times = 3})]),
		Trees.task("for_each", [add], {array = "[1, 10, 100]", key = "item"}),
		Trees.task("random_sequence", [_after(1.2, "shuffled"), _after(1.2, "shuffled"), _after(1.2, "shuffled")]),
	]


func _machine() -> Dictionary:
	var listen := {kind = "wait_event", event = "reply", store = "reply"}
	var talk := [Trees.state("ask", [{to = "listen", after = 0.5}]), Trees.state("listen", [], {children = [listen]})]
	var ways_out := [{to = "intro", event = "reset"}, {to = "over", after = 5}]
	var states := [
		Trees.state("intro", [{to = "quest", after = 1}], {on_enter = [Trees.count("intros")]}),
		Trees.state("quest", ways_out, {children = [Trees.task("machine", talk, {history = true})]}),
		Trees.state("over", [], {on_enter = [Trees.count("quests")]}),
	]
	return Trees.task("machine", states)


func _action(label: String, seconds: float, key: String, condition := "") -> Dictionary:
	return Trees.task(
		"action", [Trees.wait(seconds)], {name = label, condition = condition, effects = {key: key + " + 1"}}
	)


func _goap() -> Dictionary:
	var actions := [_action("fetch_axe", 1.0, "axes"), _action("chop", 1.5, "wood", "axes > 0")]
	return Trees.task("goap", actions, {goals = [{name = "stock_up", wants = "wood >= 2"}]})


func _htn() -> Dictionary:
	var actions := [_action("pack", 1.0, "packed"), _action("ride", 2.0, "rides"), _action("buy", 1.0, "bought")]
	return Trees.task("htn", actions, {methods = [{task = "shop", steps = ["pack", "ride", "buy"]}]})


func _utility() -> Dictionary:
	var eat := Trees.task("option", [Trees.count("meals")], {name = "eat", cooldown = 5.5})
	return _again(Trees.task("utility", [eat, Trees.task("option", [Trees.FOREVER], {name = "idle", weight = 0.2})]))
