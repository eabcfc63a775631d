extends "res://runner/case.gd"

const Pages := preload("res://scenes/manual/pages.gd")


func test_every_link_leads_to_a_file_and_a_heading():
	for page in Pages.all():
		for found in RegEx.create_from_string("\\]\\((?!https://)([^)#]*)#?([^)]*)\\)").search_all(Pages.prose(page)):
			var file: String = page.get_base_dir().path_join(found.get_string(1)) if found.get_string(1) else page
			var note := "%s: %s" % [page, found.get_string()]
			if assert_true(FileAccess.file_exists(Pages.root().path_join(file)), note) and found.get_string(2):
				assert_true(found.get_string(2) in Pages.anchors(file), note)


func test_the_readme_leads_to_every_page():
	for page in Pages.all().slice(1):
		assert_true("(%s)" % page in Pages.read("README.md"), page)


func test_every_json_sample_is_a_sound_tree_or_task():
	for page in Pages.all():
		for text in Pages.blocks(page, "json"):
			var whole: String = text if '"wits"' in text else '{"wits": 1, "root": %s}' % text
			assert_eq(BehaviorTreeResource.from_json(whole).validate(), [], "%s: %s" % [page, text])


func test_every_gdscript_sample_is_run_by_a_test():
	var tests := ""
	for file in DirAccess.get_files_at("res://scenes/manual"):
		tests += FileAccess.get_file_as_string("res://scenes/manual/" + file)
	var uses := RegEx.create_from_string('sample\\(\\s*"([^"]+)",\\s*"([^"]+)"').search_all(tests)
	for page in Pages.all():
		var own := uses.filter(func(use): return use.get_string(1) == page.get_file().get_basename())
		for text in Pages.blocks(page, "gdscript"):
			var is_run := own.any(func(use): return use.get_string(2) in text)
			assert_true(is_run, "%s: add a test to scenes/manual/test_samples.gd for: %s" % [page, text])


func test_code_blocks_name_a_language_that_these_tests_know():
	for page in Pages.all():
		for fence in RegEx.create_from_string("```(\\w+)").search_all(Pages.read(page)):
			assert_true(fence.get_string(1) in ["gdscript", "json", "sh", "rust", "text"], page)
