extends "res://runner/case.gd"


func test_every_json_example_in_the_manual_is_a_sound_tree():
	var manual := FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://../docs/tactics.md"))
	var examples := manual.split("```json").slice(1)
	assert_true(examples.size() >= 5)
	for example in examples:
		var fields: Dictionary = JSON.parse_string(example.get_slice("```", 0))
		var tree := BehaviorTreeResource.from_json(
			JSON.stringify(fields if "wits" in fields else {wits = 1, root = fields})
		)
		assert_eq(tree.validate(), [], str(fields))
