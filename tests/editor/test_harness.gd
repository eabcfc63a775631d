@tool
extends "res://runner/editor_case.gd"


func test_a_click_and_a_shortcut_reach_the_editor():
	var scene = await open_scene(Node3D.new())
	EditorInterface.edit_node(scene)
	await settle()
	var sections = controls("EditorInspectorSection", EditorInterface.get_inspector())
	sections.map(func(section): section.unfold())
	await settle()
	var rows = controls("EditorProperty", EditorInterface.get_inspector())
	var row = rows.filter(func(property): return property.get_edited_property() == &"top_level")[0]
	await click(controls("CheckBox", row)[0])
	assert_true(scene.top_level)
	await press(KEY_MASK_CMD_OR_CTRL | KEY_Z)
	assert_false(scene.top_level)
