@tool
extends "res://runner/editor_case.gd"


func test_the_inspector_shows_a_profiles_values():
	var profile: WitsProfile = load("res://addons/wits/presets/profiles/hard.tres").duplicate()
	EditorInterface.edit_resource(profile)
	await settle()
	var fields := controls("EditorProperty", EditorInterface.get_inspector())
	var shown := fields.map(func(field): return field.get_edited_property())
	assert_true(&"accuracy" in shown and &"hearing" in shown and &"voice" in shown, str(shown))
	assert_false(&"_format_version" in shown)
	await screenshot("profile")
