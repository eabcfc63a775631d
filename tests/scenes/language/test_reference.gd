extends "res://scenes/brain/brain_case.gd"

const Pages := preload("res://scenes/manual/pages.gd")
const PRESETS := "res://addons/wits/presets/"
const NEEDS_EDITOR := true


func test_the_schema_and_the_task_reference_are_up_to_date():
	# Not preloaded: the editor tests parse this file in a project that lacks that one.
	var texts: Dictionary = load("res://reference.gd").files()
	for path in texts:
		var held := FileAccess.get_file_as_string(path).replace("\r\n", "\n")
		assert_true(held == texts[path], "%s: run `cargo xtask godot -- --headless --script res://reference.gd`" % path)


func test_no_preset_has_a_finding_or_silences_one():
	var presets := Array(ResourceLoader.list_directory(PRESETS)).filter(func(file): return file.ends_with(".tres"))
	assert_true("boss.tres" in presets)
	for file in presets:
		var preset = load(PRESETS + file)
		if preset is BehaviorTreeResource:
			assert_eq(preset.validate(), [], file)
			assert_false("ignore_warnings" in preset.to_json(), file)


func test_the_manuals_machine_goes_through_its_states():
	var tree := BehaviorTreeResource.from_json(Pages.blocks("docs/deciding.md", "json")[2])
	assert_eq(tree.validate(), [])
	var brain := spawn(tree, false)
	var states := []
	brain.state_changed.connect(func(_from, to): states.append([to, brain.get_value(&"lit")]))
	brain.think(0.0)
	brain.send_event(&"alarm")
	for delta in [0.0, 9.0, 1.0]:
		brain.think(delta)
	brain.set_value(&"power", 0)
	brain.think(0.0)
	assert_eq(states, [[&"quiet", false], [&"ringing", true], [&"quiet", false], [&"off", false]])
