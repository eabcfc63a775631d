@tool
extends "res://runner/editor_case.gd"


func test_undoing_a_smaller_size_brings_back_the_cells():
	var grid: WitsGrid = load("res://samples/grid_v1.tres").duplicate()
	var saved := grid._data
	EditorInterface.edit_resource(grid)
	await settle()
	var fields: Array = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	fields = fields.filter(func(field): return field.get_edited_property() == &"size")
	fields[0].emit_changed(&"size", Vector2i(2, 2))
	await settle()
	assert_eq(grid.size, Vector2i(2, 2))
	var history := EditorInterface.get_editor_undo_redo()
	history.get_history_undo_redo(history.get_object_history_id(grid)).undo()
	assert_eq(grid._data, saved)
	await screenshot("grid_inspector")
	history.clear_history()
	EditorInterface.inspect_object(null)
