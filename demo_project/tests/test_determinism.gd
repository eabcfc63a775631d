extends "res://runner/case.gd"

const NEEDS_EDITOR := ["test_two_processes_give_the_same_hash_after_10000_frames_of_the_arena"]


func play(stall_usec: int) -> String:
	var engine := ["--headless", "--fixed-fps", "60", "--quit-after", "100000"]
	var script := ["--path", ProjectSettings.globalize_path("res://"), "--script", "res://tests/war_hash.gd"]
	var output := []
	OS.execute(OS.get_executable_path(), engine + script + ["--", 10_000, stall_usec], output, true)
	assert_false("ERROR" in output[0], output[0].left(2000))
	return output[0].get_slice("RESULT ", 1).strip_edges()


func test_two_processes_give_the_same_hash_after_10000_frames_of_the_arena():
	var quiet := play(0)
	assert_true(int(quiet.get_slice(" ", 0)) >= 4, "there was no real fight: " + quiet)
	assert_eq(play(5000), quiet)
