extends "res://runner/case.gd"


# Fails with: does not parse
func test_a_file_that_does_not_compile_fails():
	no_such_function()
