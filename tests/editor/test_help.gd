@tool
extends "res://runner/editor_case.gd"


func test_the_help_shows_the_doc_comments():
	EditorInterface.get_script_editor().goto_help("class_name:Wits")
	var shown := func(): return controls("RichTextLabel").any(func(page): return "no limit" in page.get_parsed_text())
	assert_true(await until(shown, 60.0), "the page explains budget_usec")
	await screenshot("help")
