extends "res://runner/case.gd"
## What the importer's tests share. Each test has a folder of its own, which is removed afterwards.

const Limbo := preload("limbo_text.gd")

const SAMPLES := "res://scenes/import/limboai/"

var folder: String
var body: Body
var brain: AIBrain


class Body:
	extends Node2D

	var trace := []
	var health := 7

	func note(first: Variant = "called", second: Variant = null) -> bool:
		trace.append(first if second == null else [first, second])
		return false


func before_each():
	folder = "user://import_%d_%d" % [OS.get_process_id(), Time.get_ticks_usec()]
	make_body()


func after_each():
	_remove(folder)


func make_body() -> void:
	body = Body.new()
	add_child(body, true)


func write(file: String, text: String) -> String:
	var path := folder.path_join(file)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func probe(label: String, results: String, more := {}) -> Dictionary:
	var script := Limbo.file("Script", SAMPLES + "tasks/probe.gd")
	return Limbo.task("BTAction", {script = script, label = label, results = results}.merged(more))


func import(root: Dictionary, plan := Limbo.plan({})) -> BehaviorTreeResource:
	return WitsImporter.from_limboai(Limbo.new().write(folder + "/tree.tres", root, plan), folder + "/out")


## Puts the tree on a brain that thinks only in `update`, in place of any earlier one.
func run(tree: BehaviorTreeResource) -> void:
	if brain:
		brain.free()
	body.trace.clear()
	brain = WitsLimboPlayer.new()
	brain.update_mode = WitsLimboPlayer.UpdateMode.MANUAL
	brain.behavior = tree
	brain.id = &"agent"
	body.add_child(brain)


## The root's status after each update, as a letter.
func statuses(count: int, delta := 0.25) -> String:
	var letters := []
	var note := func(status): letters.append(" RFS"[status])
	brain.updated.connect(note)
	for _update in count:
		brain.update(delta)
	brain.updated.disconnect(note)
	return "".join(letters)


func assert_report_has(text: String) -> void:
	assert_true(text in WitsImporter.get_report(), "`%s` is not in:\n%s" % [text, WitsImporter.get_report()])


func _remove(path: String) -> void:
	if DirAccess.dir_exists_absolute(path):
		for inner in DirAccess.get_directories_at(path):
			_remove(path.path_join(inner))
		for file in DirAccess.get_files_at(path):
			DirAccess.remove_absolute(path.path_join(file))
		DirAccess.remove_absolute(path)
