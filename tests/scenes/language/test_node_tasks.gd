extends "res://scenes/brain/brain_case.gd"

const KEYS := {"n": 2, "text": "", "flag": true, "who": null, "result": ""}


class Actor:
	extends Node3D
	signal rang(times)
	var count := 0
	var anything = 1
	var friend: Node = null
	var tags: Array[String] = []

	func add(amount: int, more := 0) -> int:
		count += amount + more
		return count

	func refuse() -> bool:
		return false

	func vanish() -> void:
		get_parent().remove_child(self)
		queue_free()


class Listener:
	extends Logger
	var lines := []

	func _log_message(message: String, _error: bool) -> void:
		lines.append(message.strip_edges())


class Inquirer:
	extends Logger
	var ask: Callable

	func _log_error(_function, _file, _line, _code, _rationale, _notify, _type, _backtraces) -> void:
		ask.call()


var actor: Actor
var brain: AIBrain


## Thinks once with `task`, and gives how that ended, or "" while it runs. The actor has a child called "Hand".
func run(task: Dictionary) -> String:
	var end := func(word): return {"kind": "set", "key": "result", "value": word}
	var attempt := {"kind": "sequence", "children": [task, end.call("success")]}
	var outcome := {"kind": "selector", "children": [attempt, end.call("failure")]}
	actor = Actor.new()
	var hand := Actor.new()
	hand.name = "Hand"
	actor.add_child(hand)
	brain = AIBrain.new()
	brain.active = false
	brain.behavior = tree_of(outcome, KEYS)
	actor.add_child(brain)
	add_child(actor)
	return again()


func again() -> String:
	brain.think(0.1)
	return brain.get_value(&"result")


func test_call_passes_its_arguments_and_stores_the_result():
	assert_eq(run({"kind": "call", "method": "add", "args": [3, 4], "store": "n"}), "success")
	assert_eq([actor.count, brain.get_value(&"n")], [7, 7.0])
	assert_eq(run({"kind": "call", "method": "add", "args": "[n * 5]", "node": "Hand"}), "success")
	assert_eq([actor.count, actor.get_node("Hand").count], [0, 10])


func test_call_fails_on_false_which_only_a_bool_key_takes():
	assert_eq(run({"kind": "call", "method": "refuse", "store": "flag"}), "failure")
	assert_false(brain.get_value(&"flag"))
	assert_eq(run({"kind": "call", "method": "refuse", "store": "n"}), "failure")
	assert_eq(brain.get_value(&"n"), 2.0)


func test_a_task_works_on_the_node_in_a_key_and_fails_quietly_without_one():
	assert_eq(run({"kind": "call", "method": "add", "args": [1], "of": "who"}), "failure")
	var hand: Node = actor.get_node("Hand")
	brain.set_value(&"who", hand)
	assert_eq([again(), hand.count], ["success", 1])
	hand.free()
	assert_eq(again(), "failure")


func test_each_mistake_fails_and_is_reported_once():
	var mistakes := {
		"has no method `jump`": {"kind": "call", "method": "jump"},
		"has no node `Foot`": {"kind": "call", "method": "refuse", "node": "Foot"},
		"does not take these 0 arguments": {"kind": "call", "method": "add"},
		"does not take these 1 arguments": {"kind": "call", "method": "add", "args": ["x"]},
		"the key `text` cannot hold a number": {"kind": "get_property", "property": "count", "store": "text"},
		"has no property `cuont`": {"kind": "get_property", "property": "cuont", "store": "who"},
		"has no property `position:w`": {"kind": "set_property", "property": "position:w", "value": 1},
		"`count` cannot hold an array": {"kind": "set_property", "property": "count", "value": [1]},
		"has no signal `rung`": {"kind": "emit_signal", "signal": "rung"},
		"has no signal `ring`": {"kind": "wait_signal", "signal": "ring"},
	}
	for message in mistakes:
		expect_error(message)
		assert_eq([run(mistakes[message]), again()], ["failure", "failure"], message)


func test_a_called_method_may_take_its_own_body_out_of_the_scene():
	var steps := [{"kind": "call", "method": "vanish"}, {"kind": "call", "method": "add", "args": [1]}]
	run({"kind": "sequence", "children": steps})
	assert_eq(actor.count, 0)
	await frames(2)
	assert_false(is_instance_valid(actor))


func test_properties_and_their_parts_are_written_and_read():
	var steps := [
		{"kind": "set_property", "property": "position:y", "expression": "n + 1"},
		{"kind": "set_property", "property": "count", "expression": "n"},
		{"kind": "set_property", "property": "tags", "value": ["a"]},
		{"kind": "set_property", "property": "anything", "value": "retyped"},
		{"kind": "get_property", "property": "friend", "store": "who"},
		{"kind": "set_property", "property": "friend", "expression": "self.body", "node": "Hand"},
		{"kind": "get_property", "property": "position:y", "store": "n"},
		{"kind": "get_property", "property": "name", "store": "text", "node": "Hand"},
	]
	assert_eq(run({"kind": "sequence", "children": steps}), "success")
	assert_eq([actor.position.y, actor.count, actor.tags, actor.anything], [3.0, 2, ["a"], "retyped"])
	assert_eq(actor.get_node("Hand").friend, actor)
	assert_eq([brain.get_value(&"n"), brain.get_value(&"text")], [3.0, "Hand"])


func test_emit_signal_reaches_its_handlers_within_the_think():
	run({"kind": "emit_signal", "signal": "rang", "args": "[n]"})
	actor.rang.connect(func(times): brain.set_value(&"n", times + 1))
	assert_eq([again(), brain.get_value(&"n")], ["success", 3.0])


func test_wait_signal_wakes_the_brain_and_stores_the_first_argument():
	assert_eq(run({"kind": "wait_signal", "signal": "rang", "store": "n"}), "")
	brain.think_rate = 0.1
	brain.active = true
	await frames(10)
	assert_eq(brain.get_value(&"result"), "")
	actor.rang.emit(5)
	actor.rang.emit(6)
	await frames(2)
	assert_eq([brain.get_value(&"result"), brain.get_value(&"n")], ["success", 5.0])
	assert_false(actor.rang.has_connections())


func test_wait_signal_lets_go_when_it_is_aborted_or_its_brain_is_freed():
	run({"kind": "wait_signal", "signal": "rang", "condition": "flag"})
	assert_true(actor.rang.has_connections())
	brain.set_value(&"flag", false)
	assert_eq([again(), actor.rang.has_connections()], ["failure", false])
	brain.set_value(&"flag", true)
	again()
	brain.free()
	assert_false(actor.rang.has_connections())


func test_wait_signal_fails_when_its_node_is_freed_unless_that_was_the_signal():
	for case in [["rang", "failure"], ["tree_exiting", "success"]]:
		run({"kind": "wait_signal", "signal": case[0], "node": "Hand"})
		actor.get_node("Hand").free()
		assert_eq(again(), case[1])


func test_log_prints_the_bodys_path_the_message_and_the_value():
	var listener := Listener.new()
	OS.add_logger(listener)
	run({"kind": "log", "message": "[b]%s {n} is", "expression": "n + 0.5"})
	OS.remove_logger(listener)
	assert_eq(listener.lines, ["%s: [b]%%s {n} is 2.5" % actor.get_path()])


func test_a_tree_from_a_mod_may_log_but_not_reach_into_nodes():
	for kind in ["call", "get_property", "set_property", "emit_signal", "wait_signal"]:
		expect_error("the task kind `%s`" % kind)
		assert_eq(BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "root": {"kind": kind}}), false), null)
	assert_ne(BehaviorTreeResource.from_json('{"wits": 1, "root": {"kind": "log"}}', false), null)


func test_a_logger_may_call_the_brain_whose_error_it_hears():
	run({"kind": "wait"})
	var heard := []
	var logger := Inquirer.new()
	logger.ask = func(): heard.append(brain.get_value(&"result"))
	brain.set_value(&"result", "known")
	brain.bindings = {"result": "no_such_property"}
	expect_error("the body has no such property")
	OS.add_logger(logger)
	brain.think(0.1)
	OS.remove_logger(logger)
	assert_eq(heard, ["known"])
