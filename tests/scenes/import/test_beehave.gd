extends "import_case.gd"
## Each of Beehave's composites and decorators, imported.

const StandIn := preload("beehave_stand_in.gd")

const FRAME := 1.0 / 60.0

var bee: StandIn
var tree: Node


func before_each():
	super()
	bee = StandIn.new(folder)


func start(root: Node, properties := {}) -> void:
	body.free()
	make_body()
	tree = bee.tree(root, properties)
	body.add_child(tree)
	brain = WitsImporter.convert_node(tree, folder)


func results(count: int) -> String:
	var letters := ""
	for _update in count:
		brain.update(FRAME)
		letters += "SFR"[tree.status]
	return letters


## Each of `leaves` is the results of one, and they are named a, b and so on.
func check(file: String, leaves: Array, expected: String, trace := "", properties := {}) -> void:
	var children := range(leaves.size()).map(func(index): return bee.leaf("abc"[index], leaves[index]))
	start(bee.branch(file, children, properties))
	assert_eq(results(expected.length()), expected, file)
	if trace:
		assert_eq(" ".join(body.trace), trace, file)


func test_composites():
	check("composites/sequence", ["S", "RF"], "RF", "+a a -a +b b b -b")
	check("composites/selector", ["F", "RS"], "RS", "+a a -a +b b b -b")
	check("composites/sequence_reactive", ["SF", "R"], "RF", "+a a -a +b b +a a -a !b")
	check("composites/selector_reactive", ["FR", "R"], "RR", "+a a -a +b b +a a !b")
	check("composites/sequence_star", ["S", "FS"], "FSS", "+a a -a +b b -b +b b -b +a a -a +b b -b")
	check("composites/sequence_random", ["S", "S"], "S".repeat(20))
	assert_eq([body.trace.count("a"), body.trace.count("b")], [20, 20])
	check("composites/selector_random", ["S", "S"], "S".repeat(500), "", {use_weights = true, _weights = {&"a": 9}})
	assert_between(body.trace.count("b"), 20, 90)


func test_decorators():
	check("decorators/inverter", ["RSF"], "RFS")
	check("decorators/succeeder", ["RF"], "RS")
	check("decorators/failer", ["RS"], "RF")
	check("decorators/until_fail", ["SSF"], "RRS")
	check("decorators/repeater", ["S"], "RRS", "", {repetitions = 3})
	check("decorators/delayer", ["F"], "RRF", "", {wait_time = 1.5 * FRAME})
	check("decorators/time_limiter", ["R"], "RRF", "+a a a !a", {wait_time = 1.5 * FRAME})
	check("decorators/limiter", ["R"], "RRF", "+a a a !a", {max_count = 2})
	check("decorators/cooldown", ["FS"], "FFFSFFS", "", {wait_time = 1.5 * FRAME})


func test_a_branch_with_no_twin_stays_with_beehave():
	check("composites/sequence_random", ["F"], "S", "by Beehave", {resume_on_failure = true})
	check("composites/my_own", ["F"], "S", "by Beehave")
	assert_report_has("BeehaveTree/MyOwn: Wits has no twin of it")


func test_the_tree_node_still_controls_and_tells():
	var leaves := [bee.leaf("a", "S", "condition"), bee.leaf("b", "R")]
	start(bee.branch("composites/sequence", leaves), {tick_rate = 3})
	await frames(30)
	assert_between(body.trace.count("b"), 9, 10)
	assert_eq([tree.get_last_condition(), tree.get_running_action(), tree.process_thread], leaves + [2])
	tree.enabled = false
	await frames(6)
	assert_eq([body.trace.back(), tree.get_running_action()], ["!b", null])
	tree.enabled = true
	await frames(6)
	assert_eq(body.trace.count("+a"), 2)


func test_a_plain_brain_runs_the_tree_and_signals_its_end():
	tree = bee.tree(bee.leaf("a", "RSF"))
	body.add_child(tree)
	brain = AIBrain.new()
	brain.behavior = WitsImporter.from_beehave(tree, folder)
	brain.behavior_finished.connect(body.trace.append)
	body.add_child(brain)
	await until(func(): return false in body.trace)
	assert_eq(body.trace, ["+a", "a", "a", "-a", true, "+a", "a", "-a", false])
	assert_eq(tree.process_thread, 1, "the source is as it was")


func test_what_is_no_tree_or_has_a_brain_is_refused():
	expect_error("is no BeehaveTree")
	assert_eq(WitsImporter.from_beehave(body, folder), null)
	start(bee.leaf("a", "S"))
	expect_error("has a brain already")
	assert_eq(WitsImporter.convert_node(tree, folder), null)
