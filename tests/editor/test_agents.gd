@tool
extends "tree_case.gd"

## Classes that only the addon's own tools use.
const NOT_PUBLIC := [
	"WitsEditorParts",
	"WitsEditorRecording",
	"WitsEditorRules",
	"WitsEditorSaver",
	"WitsReference",
	"WitsEditorPlugin",
	"WitsScheduler"
]


## This file runs first and starts a scan. Too soon after the start, that crashes the thread that reads scripts' help.
func before_each():
	super()
	RenderingServer.render_loop_enabled = true


func act(node: Node, title: String) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	part("Agents").get_actions()[title].call()
	await settle()


func make_agent(body: Node, path: String, preset := "Guard") -> void:
	await act(body, "Make This an Agent...")
	var dialog = EditorInterface.get_base_control().get_child(-1)
	dialog.presets.select(range(dialog.presets.item_count).map(dialog.presets.get_item_text).find(preset))
	dialog.path.text = path
	dialog.get_ok_button().pressed.emit()
	await settle()


func test_one_action_makes_a_guard_with_its_own_copy_of_the_preset():
	var body := await open_scene(CharacterBody3D.new())
	var path := scratch_path("new_folder/mine.tres")
	await make_agent(body, path)
	var classes := body.get_children().map(func(child): return child.get_class())
	assert_eq(classes, ["CollisionShape3D", "NavigationAgent3D", "PerceptionSensor", "AIBrain"])
	var brain: AIBrain = body.get_node("AIBrain")
	assert_eq(brain.owner, body)
	assert_eq(brain.behavior.resource_path, path)
	assert_eq(from_disk(brain.behavior).to_json(), load("res://addons/wits/presets/guard.tres").to_json())
	assert_false("addons/wits" in FileAccess.get_file_as_string(path))
	assert_eq(brain.get_warnings() + body.get_node("PerceptionSensor").get_warnings(), PackedStringArray())
	assert_near(body.get_node("PerceptionSensor").position.y, 1.62)
	assert_eq(EditorInterface.get_inspector().get_edited_object(), brain)
	var is_listed := func(): return EditorInterface.get_resource_filesystem().get_file_type(path) != ""
	assert_true(await until(is_listed, 30.0), "the FileSystem dock has the copy")
	await press(COMMAND | KEY_Z)
	assert_eq(body.get_child_count(), 0)


func test_the_copy_of_a_preset_has_its_own_subtrees_and_they_are_2d_for_a_2d_body():
	var path := scratch_path("sneaky.tres")
	await make_agent(await open_scene(CharacterBody2D.new()), path, "Stealth Guard")
	var text := FileAccess.get_file_as_string(path)
	assert_false("addons/wits" in text)
	assert_eq([text.count('kind = "subtree"'), text.count("is_2d = true")], [4, 5])


func test_a_drone_flies_and_a_companion_is_on_the_players_side():
	var drone := await open_scene(CharacterBody3D.new())
	await make_agent(drone, scratch_path("drone.tres"), "Drone")
	assert_eq(drone.get_node("AIBrain").locomotion.kind, WitsLocomotion.KIND_FLY)
	assert_eq(drone.get_node("PerceptionSensor").faction, &"enemy")
	var companion := await open_scene(CharacterBody2D.new())
	await make_agent(companion, scratch_path("companion.tres"), "Companion")
	assert_eq([companion.get_node("WitsSensor2D").faction, companion.get_node("AIBrain").locomotion], [&"player", null])
	assert_eq(companion.get_node("WitsSensor2D").field_of_view, 360.0)


func test_a_tree_that_exists_is_not_overwritten_and_2d_gets_2d_nodes():
	var tree := await open_json({kind = "wait", seconds = 1})
	var body := await open_scene(CharacterBody2D.new())
	await make_agent(body, tree.resource_path)
	await act(body, "Make This a Target")
	assert_eq(outline(from_disk(body.get_node("AIBrain").behavior).root), "wait")
	assert_true(body.has_node("WitsSensor2D") and body.has_node("WitsTarget2D"))
	assert_true(body.get_node("WitsNoiseEmitter2D").auto_footsteps)


func test_a_spec_has_senses_tree_barks_tuning_and_warnings():
	var body := CharacterBody3D.new()
	var eyes := PerceptionSensor.new()
	var brain := AIBrain.new()
	eyes.sight_range = 23
	brain.behavior = load("res://addons/wits/presets/stealth_guard.tres").duplicate(true)
	brain.behavior.root.children[0].name = "<b>\n# x"
	brain.set("blackboard/walk_speed", 1.25)
	body.add_child(eyes, true)
	body.add_child(brain, true)
	var path := scratch_path("spec.md")
	assert_eq((await open_scene(body)).get_node("AIBrain").export_spec(path), OK)
	var text := FileAccess.get_file_as_string(path)
	for wanted in ["| `sight_range` | `23.0` |", "| `walk_speed` | `1.25` |", "```mermaid", "- In `", "on the floor"]:
		assert_true(wanted in text, wanted)
	assert_true("| `movement` | `Auto` |" in text and "- `on_enter[0]`: `bark line: Who's there?`" in text)
	assert_true("**`<b>\\n# x`**" in text and "#60;b#62;" in text and "\n# x" not in text)
	expect_error("Wits: /Scene/AIBrain: the spec cannot be written")
	assert_ne(EditorInterface.get_edited_scene_root().get_node("AIBrain").export_spec("res://no/folder/x.md"), OK)


func test_every_public_class_has_an_icon():
	var extension := ConfigFile.new()
	extension.load("res://addons/wits/wits.gdextension")
	var lacking := []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]:
			var path: String = extension.get_value("icons", type, "none")
			if type not in NOT_PUBLIC and not ResourceLoader.exists("res://addons/wits/" + path):
				lacking.append(type)
	for global in ProjectSettings.get_global_class_list():
		if global.path.begins_with("res://addons/wits") and not ResourceLoader.exists(global.icon):
			lacking.append(global["class"])
	assert_eq(lacking, [], "list these under [icons] in wits.gdextension")


func test_the_create_script_dialog_offers_the_template_and_leaves_the_project_as_it_was():
	var dialog: ScriptCreateDialog = get_tree().root.find_children("*", "ScriptCreateDialog", true, false)[0]
	dialog.config("WitsTask", scratch_path("task.gd"))
	dialog.popup_centered()
	await settle()
	assert_true(controls("OptionButton", dialog).any(func(menu): return "Custom Task" in menu.text))
	dialog.hide()
	assert_eq(ProjectSettings.get_setting("editor/script/templates_search_path"), "res://script_templates")
