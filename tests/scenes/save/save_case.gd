extends "res://scenes/brain/brain_case.gd"
## Yards, JSON and other processes.

const Yard := preload("res://scenes/save/yard.gd")


func new_yard(rounds := 2) -> Yard:
	var yard := Yard.new()
	add_child(yard)
	yard.populate(rounds)
	return yard


func through_json(data):
	return JSON.parse_string(JSON.stringify(data))


## Runs `script` with `words`, and gives its output. It must end by itself, and well.
func run_game(script: String, words: Array) -> String:
	var engine := ["--headless", "--fixed-fps", "60", "--quit-after", "2000000"]
	var project := ["--path", ProjectSettings.globalize_path("res://"), "--script", script, "--"]
	var output := []
	assert_eq(OS.execute(OS.get_executable_path(), engine + project + words, output, true), 0, output[0].right(3000))
	return output[0]


## What a method of `other_process.gd` gives.
func elsewhere(method: String, job: Dictionary):
	var folder := DirAccess.create_temp("wits")
	var files := ["job", "result"].map(func(file): return folder.get_current_dir().path_join(file))
	FileAccess.open(files[0], FileAccess.WRITE).store_string(JSON.stringify(job))
	var output := run_game("res://scenes/save/other_process.gd", [method] + files)
	var judged: String = output.replace("WARNING: " + Verdict.BUSY_MACHINE, "")
	assert_false("ERROR" in judged or "WARNING" in judged, output.left(3000))
	return JSON.parse_string(FileAccess.get_file_as_string(files[1]))


func assert_same_lines(actual, expected, note: String) -> void:
	for index in mini(actual.size(), expected.size()):
		if actual[index] != expected[index]:
			var ours := Array(actual[index].split(" | "))
			var theirs := Array(expected[index].split(" | "))
			var extra := ours.filter(func(it): return it not in theirs)
			var lacking := theirs.filter(func(it): return it not in ours)
			return fail("%s, %d frames on: %s instead of %s" % [note, index, extra, lacking])
	assert_eq(actual.size(), expected.size(), note)
