extends "res://runner/case.gd"
## Has Godot compile scripts with untyped declarations as errors.

const WARNINGS := "debug/gdscript/warnings/"
## The folders of the demo project that are not the game.
const NOT_THE_DEMO: Array[String] = ["res://addons", "res://runner", "res://tests"]


func before_each():
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", 2)
	# Addons are exempt by default: through the first setting in Godot 4.5, and the second since.
	ProjectSettings.set_setting(WARNINGS + "exclude_addons", false)
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {})
	await frames(2)
	var untyped := GDScript.new()
	untyped.source_code = "var anything = 1"
	untyped.resource_path = "res://addons/wits/untyped.gd"
	expect_error('"anything" has no static type')
	assert_ne(untyped.reload(), OK, "the check must be able to fail")


func test_the_addon_is_typed():
	_compile("res://addons/wits")


func test_the_demo_is_typed():
	_compile("res://")


func _compile(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			ResourceLoader.load(folder.path_join(file), "", ResourceLoader.CACHE_MODE_IGNORE)
	for inner in DirAccess.get_directories_at(folder):
		if folder.path_join(inner) not in NOT_THE_DEMO:
			_compile(folder.path_join(inner))
