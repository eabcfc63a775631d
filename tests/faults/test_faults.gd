extends "res://runner/case.gd"
## Tests of the runner. Each must fail, for the reason above it.

const TIMEOUT_SECONDS := 2


# Fails with: asserts nothing
func test_a_test_with_no_assertion_fails():
	pass


# Fails with: expected 1, got "a" (a note)
func test_a_false_assertion_fails():
	assert_eq("a", 1, "a note")


# Fails with: Nonexistent function 'missing'
func test_a_script_error_after_an_await_fails():
	assert_true(true)
	await frames(1)
	var nothing = null
	nothing.missing()


# Fails with: unexpected warning: careful
func test_a_warning_fails():
	assert_true(true)
	push_warning("careful")


# Fails with: unexpected error: again
func test_an_error_that_was_expected_once_fails_the_second_time():
	expect_error("again")
	push_error("again")
	push_error("again")


# Fails with: no error contained "never"
func test_an_expected_error_that_never_comes_fails():
	expect_error("never")


# Fails with: leaked
func test_a_leaked_node_fails():
	assert_ne(Node.new(), null)


# Fails with: the process ended
func test_a_crash_fails_and_the_next_tests_still_run():
	assert_true(true)
	OS.kill(OS.get_process_id())


# Fails with: not done after 2 s
func test_a_test_that_never_ends_fails():
	assert_true(true)
	await renamed


# Fails with: leaked at exit
func test_a_reference_cycle_fails():
	var cycle = RefCounted.new()
	cycle.set_meta("itself", cycle)
	assert_true(true)
