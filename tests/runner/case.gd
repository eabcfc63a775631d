@tool
extends Node
## What every test file extends. Each `test_*` method is one test, runs on a fresh node in the tree, and may await.
##
## A test fails when an assertion does, when it asserts nothing, when it leaves a node outside the tree, and on any
## error or warning that it did not expect. A failed assertion returns false, and the test goes on.
##
## A file that extends another `test_*.gd` runs that file's tests too.
##
## A file may define `const BOTH_PHYSICS_ENGINES := true` to run on Godot Physics as well as on Jolt, and
## `const TIMEOUT_SECONDS := 300` for tests that need more than two minutes of game time.
##
## Tests run on the engine's and Wits' default settings. `const DETERMINISTIC := true` turns `Wits.deterministic` on
## and the navigation threads off for a file. A list of tests' names in place of `true` does so for those alone.

const Verdict := preload("res://runner/verdict.gd")

## Set by the runner.
var case_verdict: Verdict


## Runs before each test of the file, and may await.
func before_each():
	pass


## Runs after each test of the file, and may await.
func after_each():
	pass


func assert_true(value, note = "") -> bool:
	return case_verdict.check(is_same(value, true), "expected true, got %s", [value], note)


func assert_false(value, note = "") -> bool:
	return case_verdict.check(is_same(value, false), "expected false, got %s", [value], note)


func assert_eq(actual, expected, note = "") -> bool:
	return case_verdict.check(Verdict.equal(actual, expected), "expected %s, got %s", [expected, actual], note)


func assert_ne(actual, unwanted, note = "") -> bool:
	return case_verdict.check(not Verdict.equal(actual, unwanted), "expected anything but %s", [unwanted], note)


## For numbers and vectors.
func assert_near(actual, expected, tolerance = 0.001, note = "") -> bool:
	var gap = actual - expected
	var near: bool = (absf(gap) if gap is float or gap is int else gap.length()) <= tolerance
	return case_verdict.check(near, "expected %s ± %s, got %s", [expected, tolerance, actual], note)


## Both ends are included.
func assert_between(actual, low, high, note = "") -> bool:
	return case_verdict.check(actual >= low and actual <= high, "expected %s to %s, got %s", [low, high, actual], note)


func fail(note) -> void:
	case_verdict.check(false, "failed", [], note)


## Demands exactly one error that contains `text`, at any time in this test. Call it twice for two.
func expect_error(text: String) -> void:
	case_verdict.expect("error", [text])


## Demands exactly one warning that contains `text` and each of `more`, at any time in this test.
func expect_warning(text: String, ...more: Array) -> void:
	case_verdict.expect("warning", [text] + more)


## Lets `count` physics frames run. Like the test itself, it resumes just before a frame's `_physics_process`.
func frames(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


## Lets game time pass. It obeys `Engine.time_scale`, and goes on while the tree is paused.
func seconds(duration: float) -> void:
	await until(func(): return false, duration)


## Tests `condition` now and after each physics frame. False if `limit` seconds of game time pass first.
func until(condition: Callable, limit := 10.0) -> bool:
	while not condition.call():
		var delta := Engine.time_scale / Engine.physics_ticks_per_second
		if limit <= delta / 2.0:
			return false
		limit -= delta
		await get_tree().physics_frame
	return true
