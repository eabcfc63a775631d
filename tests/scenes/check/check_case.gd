extends "res://runner/case.gd"
## Runs the level check as a game's CI would, in a process of its own.

const Level := preload("res://editor/check_levels.gd")
const SCRIPT := "res://addons/wits/check/check_level.gd"

var folder: DirAccess
## Of the last run.
var status := -1
var output := ""


func before_each():
	folder = DirAccess.create_temp("wits_check")


## Saves the level, frees it, and gives its file.
func save(level: Level) -> String:
	for node in level.root.find_children("*", "", true, false):
		node.owner = level.root
	var scene := PackedScene.new()
	scene.pack(level.root)
	level.root.free()
	var path := folder.get_current_dir().path_join("level.tscn")
	ResourceSaver.save(scene, path)
	return path


## The report. The patrols are not watched unless the options say so.
func check(path: String, options := []) -> Dictionary:
	var json := folder.get_current_dir().path_join("report.json")
	DirAccess.remove_absolute(json)
	run([path, "--patrol=0", "--json=" + json] + options)
	return JSON.parse_string(FileAccess.get_file_as_string(json)) if FileAccess.file_exists(json) else {}


func run(arguments: Array) -> void:
	var engine := ["--headless", "--fixed-fps", "60", "--path", ProjectSettings.globalize_path("res://")]
	var lines := []
	status = OS.execute(OS.get_executable_path(), engine + ["--script", SCRIPT, "--"] + arguments, lines, true)
	output = lines[0].replace("WARNING: " + Verdict.BUSY_MACHINE, "")
	assert_false("ERROR" in output or "WARNING" in output, output.left(3000))


## Checks the level, which must have these faults and no other.
func expect(level: Level, planted: Array, options := []) -> Dictionary:
	var report := check(save(level), options)
	if assert_true(report.has("faults"), output):
		assert_eq(level.compare(report.faults, planted), [], output)
		assert_eq(status, 1 if planted else 0)
	return report
