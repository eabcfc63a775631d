extends "res://runner/case.gd"
## Where a name is used as a type, a game's `class_name` or autoload wins over a script's own constant, class or enum.

const DECLARATION := r'(?m)^\s*(?:class|enum|const(?= \w+(?:: \w+)? :?= preload\("[^"]*\.gd"))\s+(\w+)'


func names_under(folder: String) -> Array:
	var names := []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var source := FileAccess.get_file_as_string(folder.path_join(file))
			for found in RegEx.create_from_string(DECLARATION).search_all(source):
				names.append("%s in %s" % [found.get_string(1), file])
	for inner in DirAccess.get_directories_at(folder):
		names.append_array(names_under(folder.path_join(inner)))
	return names


func test_the_addons_own_types_have_names_that_no_game_declares():
	var names := names_under("res://addons/wits")
	for known in ["_Blackboard in dock.gd", "_Arrow in machine_picture.gd", "_Column in task_view.gd"]:
		assert_true(known in names, known)
	assert_eq(names.filter(func(it): return not it.begins_with("_") and not it.begins_with("Wits")), [])
