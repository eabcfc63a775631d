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
	field("condition").code.grab_focus()
	field("condition").code.clear()
	await type("tar")
	screen.tasks.show_statuses({"/0": WitsTask.RUNNING, "/0/0": WitsTask.SUCCESS, "/1": WitsTask.FAILURE})
	await screenshot("findings_" + theme)
	screen.tasks.show_statuses({})
	field("condition").code.clear()
	screen.tasks.grab_focus()
	screen.menu.open(screen.tasks.global_position + Vector2(300, 60))
	await screenshot("menu_" + theme)
	screen.menu.hide()
	await after_each()
	Dialogs.pop_up(AgentDialog.new(self))
	await screenshot("first_use_" + theme)
	EditorInterface.get_base_control().get_child(-1).hide()


func photograph_big_tree(theme: String) -> void:
	var window_size := get_tree().root.size
	get_tree().root.size = Vector2i(1366, 768)
	var tree := await open_preset("soldier")
	var document = screen.tabs.current
	var keys := tree.blackboard.keys()
	Keys.set_detail(document, keys.slice(0, 4), "group", "Combat")
	Keys.set_detail(document, keys.slice(0, 1), "description", "What it is for.")
	var places: Array = document.slots.duplicate()
	places.sort_custom(func(a, b): return a.task.condition.length() > b.task.condition.length())
	await pick(places[1].address)
	await press(COMMAND | KEY_K)
	await pick(places[0].address)
	await press(COMMAND | KEY_F)
	await type("target")
	screen.tasks.pick([places[0].address])
	await settle()
	var code: CodeEdit = field("condition").code
	code.grab_focus()
	await press(COMMAND | KEY_END)
	await type(" and nope and target.d")
	await screenshot("search_" + theme)
	assert_true(screen.get_global_rect().end.x <= EditorInterface.get_inspector().global_position.x)
	assert_true(EditorInterface.get_inspector().get_global_rect().end.x <= 1366, "all fits in a small window")
	await click_row(screen.blackboard.list, screen.blackboard.get_row(keys[0]))
	screen.search.close()
	await pick("")
	screen.blackboard._inspect()
	await press(KEY_F1)
	await screenshot("help_" + theme)
	await press(KEY_ESCAPE)
	await after_each()
	get_tree().root.size = window_size


func test_the_panels_follow_a_change_of_theme():
	await photograph("dark")
	await photograph_big_tree("dark")
	await open_preset("guard")
	var on_dark: Color = screen.tasks.get_row("").get_custom_color(1)
	await use_theme("Light", true)
	assert_true(screen.tasks.get_row("").get_custom_color(1).get_luminance() < on_dark.get_luminance() - 0.2)
	await photograph("light")
	await photograph_big_tree("light")
	await use_theme("Default", false)
