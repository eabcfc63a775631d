@tool
extends "tree_case.gd"

const TIMEOUT_SECONDS := 300
const Dialogs := preload("res://addons/wits/editor/dialogs.gd")
const AgentDialog := preload("res://addons/wits/editor/agents/agent_dialog.gd")
const Keys := preload("res://addons/wits/editor/tree/edits/keys.gd")


func photograph(theme: String) -> void:
	await open_preset("guard")
	await pick("/1")
	await screenshot("machine_" + theme)
	await open_preset("villager")
	await pick(screen.tabs.current.slots.filter(func(it): return it.task.kind == "option")[0].address)
	await screenshot("utility_" + theme)
	await open_preset("worker")
	Keys.remove(screen.tabs.current, screen.tabs.current.tree.blackboard.keys()[0])
	await pick(screen.tabs.current.slots.filter(func(it): return it.task.kind == "action")[1].address)
	field("condition").line.grab_focus()
	field("condition").line.clear()
	await type("tar")
	screen.tasks.show_statuses({"/0": WitsTask.RUNNING, "/0/0": WitsTask.SUCCESS, "/1": WitsTask.FAILURE})
	await screenshot("findings_" + theme)
	screen.tasks.show_statuses({})
	field("condition").line.clear()
	screen.tasks.grab_focus()
	screen.menu.open(screen.tasks.global_position + Vector2(300, 60))
	await screenshot("menu_" + theme)
	screen.menu.hide()
	await after_each()
	Dialogs.pop_up(AgentDialog.new(self))
	await screenshot("first_use_" + theme)
	EditorInterface.get_base_control().get_child(-1).hide()


func test_the_panels_follow_a_change_of_theme():
	await photograph("dark")
	await open_preset("guard")
	var on_dark: Color = screen.tasks.get_row("").get_custom_color(1)
	await use_theme("Light", true)
	assert_true(screen.tasks.get_row("").get_custom_color(1).get_luminance() < on_dark.get_luminance() - 0.2)
	await photograph("light")
	await use_theme("Default", false)
