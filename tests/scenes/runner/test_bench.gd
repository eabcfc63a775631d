extends "res://runner/case.gd"

const NEEDS_EDITOR := ["test_a_broken_measurement_is_one_failure_and_leaves_no_figures"]


class BrokenSuite:
	extends "res://bench/suite.gd"

	## Every machine that runs the tests has it, and it refuses Godot's options.
	func _game(_rival: String) -> String:
		return "cargo"


func test_a_broken_measurement_is_one_failure_and_leaves_no_figures():
	var suite := BrokenSuite.new()
	var runs := suite.in_turns(3, "senses/field.gd", [["wits", 100], ["none", 100]])
	Engine.print_error_messages = true
	assert_eq(runs, [])
	assert_eq(suite.failures.size(), 1)
	assert_true("field.gd wits 100: it ended with status" in suite.failures[0], suite.failures[0])
