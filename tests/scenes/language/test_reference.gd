extends "res://scenes/brain/brain_case.gd"

const PRESETS := "res://addons/wits/presets/"


## The code blocks of the manual's page in one language.
func samples(language: String) -> Array:
	var page := FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://").path_join("../docs/deciding.md"))
	var blocks := RegEx.create_from_string("(?s)```%s\\r?\\n(.*?)```" % language).search_all(page)
	return blocks.map(func(block): return block.get_string(1))


func script_of(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	assert_eq(script.reload(), OK)
	return script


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


func test_the_manuals_first_tree_and_script_do_what_it_says():
	var body := Node.new()
	var brain := AIBrain.new()
	brain.name = "AIBrain"
	brain.behavior = BehaviorTreeResource.from_json(samples("json")[0])
	body.add_child(brain)
	body.set_script(script_of(samples("gdscript")[0]))
	add_child(body)
	assert_true(await until(func(): return brain.get_state() == &"idle", 1.0))
	body.hurt(90.0)
	assert_true(await until(func(): return brain.get_state() == &"rest", 1.0))
	assert_true(await until(func(): return brain.get_state() == &"idle", 4.0))
	assert_eq(brain.get_value(&"health"), 60.0)


func test_the_manuals_machine_goes_through_its_states():
	var tree := BehaviorTreeResource.from_json(samples("json")[1])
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


func test_the_manuals_custom_task_runs_in_a_tree_built_from_code():
	var heal: WitsTask = script_of(samples("gdscript")[1]).new()
	var tree: BehaviorTreeResource = script_of(samples("gdscript")[2]).new().make_tree(heal)
	assert_eq(tree.validate(), [])
	var brain := spawn(tree, false)
	for delta in [0.0, 2.0]:
		brain.think(delta)
	assert_eq([brain.get_state(), brain.get_value(&"health")], [&"heal", 70.0])
