@tool
extends "res://runner/editor_case.gd"


func test_the_help_shows_the_doc_comments():
	EditorInterface.get_script_editor().goto_help("class_name:Wits")
	var shown := func(): return controls("RichTextLabel").any(func(page): return "no limit" in page.get_parsed_text())
	assert_true(await until(shown, 60.0), "the page explains budget_usec")
	await screenshot("help")


func test_the_editors_own_classes_have_no_page():
	var has_page := func(type: String) -> bool:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await settle()
		return controls("RichTextLabel").any(func(page): return type in page.get_parsed_text().left(60))
	assert_true(await has_page.call("WitsGrid"))
	assert_false(await has_page.call("WitsEditorRules"))
	assert_false(await has_page.call("WitsEditorRecording"))
	assert_false(await has_page.call("WitsEditorSaver"))
	var scanned := EditorInterface.get_resource_filesystem().get_filesystem_path("res://addons/wits/editor")
	assert_eq(scanned, null, "each script that the editor scans is listed in its help")
