@tool
extends "debugger_case.gd"

const TIMEOUT_SECONDS := 400
const Mouse := preload("mouse.gd")
const TaskIds := preload("res://addons/wits/editor/tree/task_ids.gd")
const Slot := preload("res://addons/wits/editor/tree/slot.gd")
const INNER := """{"wits": 1, "root": {"kind": "sequence", "children": [
	{"kind": "check"}, {"kind": "wait", "name": "cower", "seconds": 9000}]}}"""
const OUTER := """{"wits": 1, "blackboard": {"patience": 1.5, "phase": 0}, "root": {"kind": "machine", "children": [
	{"kind": "state", "name": "calm", "children": [{"kind": "subtree", "tree": "%s", "condition": "phase < 1"}],
		"transitions": [{"to": "afraid", "condition": "phase > patience and not target.known"}]},
	{"kind": "state", "name": "afraid", "on_enter": [{"kind": "set", "key": "patience", "value": 9000}],
		"transitions": [{"to": "calm", "condition": "self.time < 0"}], "children": [{"kind": "sequence", "children": [
			{"kind": "check"}, {"kind": "check"}, {"kind": "subtree", "tree": "%s"}, {"kind": "check"}]}]}]}}"""

## One in each phase of the game: the subtree runs, it was aborted, and the second state runs.
var moments := []
var screen
var link: Debugging._EditorLink


func before_each():
	await super()
	screen = EditorInterface.get_editor_main_screen().get_node("WitsTreeEditor")
	link = get_tree().root.find_child("Debugging", true, false).link
	dock.custom_minimum_size.y = Debugging._Dock.LEAST_HEIGHT


func after_each():
	super()
	EditorInterface.inspect_object(null)
	while screen.tabs.current:
		screen.tabs.close(screen.tabs.current)


func saved(json: String, file: String, has_ids: bool) -> String:
	var tree := BehaviorTreeResource.from_json(json)
	var tasks: Array[WitsTask] = []
	tasks.assign(Slot.list(tree).map(func(it): return it.task) if has_ids else [])
	TaskIds.fill(tasks)
	var path := scratch_path(file)
	# The game would not know the uid of a file that was only just saved.
	for task in tasks.filter(func(it): return it.kind == "subtree"):
		task.set("params/tree", task.params.tree.resource_path)
	ResourceSaver.save(tree, path)
	return path


## The addresses of the edited tree's rows that are lit as running.
func running() -> Array:
	var play := screen.tasks._Look.icon(&"Play") as Texture2D
	var addresses: Array = screen.tabs.current.slots.map(func(it): return it.address)
	return addresses.filter(func(it): return screen.tasks.get_row(it).get_icon(1) == play)


func lit_states() -> Array:
	var graph = screen.diagrams.graph
	return graph.picture.boxes.keys().filter(graph.painter.is_running).map(func(it): return it.name)


func picked() -> Array:
	return [screen.tabs.current.tree.resource_path, screen.tasks.get_picked()[0].address]


func middle_of(tree: Tree, row: TreeItem) -> Vector2:
	tree.scroll_to_item(row)
	await settle()
	var area := tree.get_item_area_rect(row, 0)
	return tree.global_position + Vector2(area.end.x - 8, area.get_center().y)


func scrub(time: float) -> void:
	var lane := dock.timeline.lane
	Mouse.click(lane.global_position + Vector2(lane._x_of(time), 10))
	await soon(func(): return not watch.is_stale or watch.get_game() != null)
	watch.refresh()
	await settle()
	assert_near(watch.time, time, 0.1)


func click_tab(page: Control) -> void:
	var bar := dock.tabs.get_tab_bar()
	Mouse.click(bar.global_position + bar.get_tab_rect(dock.tabs.get_tab_idx_from_control(page)).get_center())
	await settle()
	watch.refresh()
	await settle()


func open_row(step: String) -> void:
	await Mouse.double_click(await middle_of(dock.tasks, dock.tasks.get_row(dock.tasks.find(step))))


func type(text: String) -> void:
	await super(text)
	watch.refresh()


func test_the_edited_tree_follows_a_game_and_its_recording():
	var inner := saved(INNER, "inner.tres", false)
	var outer := saved(OUTER % [inner, inner], "outer.tres", true)
	if not await play_village(outer):
		return
	EditorInterface.edit_resource(load(outer))
	await settle()
	assert_eq([running(), link.badge.visible], [[], false], "the selected agent runs another tree")
	Mouse.click(await middle_of(dock.list, dock.list.get_root().get_child(column(dock.list, 0).find("Subject"))))
	await soon(func(): return watch.agent.name == "Subject")
	get_tree().root.find_child("Debugging", true, false).plugin.hide_bottom_panel()
	for phase in 3:
		watch.get_game().send("set_value", [watch.selected, "phase", phase])
		await soon(func(): return watch.agent.values.any(func(it): return it.key == "phase" and it.value == phase))
		moments.append(watch.time + 0.5)
		await soon(func(): return watch.time > moments[-1] + 0.5)
	assert_eq(lit_states(), ["afraid"], "it is lit with the panel hidden")
	assert_eq([running(), link.badge.text], [["", "/1", "/1/0", "/1/0/2"], "Subject  ·  live"])
	assert_eq(screen.diagrams.graph.painter.get_taken_arrow().from.name, "calm")
	await click(link.badge)
	assert_true(
		dock.why.text.ends_with("afraid: phase (2) > patience (1.5) and not target.known (false)"), dock.why.text
	)
	await scrub(moments[0])
	EditorInterface.stop_playing_scene()
	await soon(func(): return watch.get_game() == null)
	assert_eq([running(), lit_states()], [["", "/0", "/0/0"], ["calm"]])

	await click_tab(dock.tasks)
	await open_row("cower")
	assert_eq([picked(), running()], [[inner, "/1"], ["", "/1"]], "a subtree opens, and is lit")
	await scrub(moments[1])
	assert_eq(running(), [])
	await scrub(moments[2])
	assert_eq(running(), ["", "/1"], "its second use lights it too")
	await open_row("check[1]")
	assert_eq(picked(), [outer, "/1/0/1"])
	await open_row("on_enter[0]")
	assert_eq(picked(), [outer, "/1"])

	var machine: WitsTask = screen.tabs.current.tree.root
	screen.tasks.grab_focus()
	await press(KEY_MASK_CMD_OR_CTRL | KEY_UP)
	assert_eq([machine.children[0].name, running()], ["afraid", ["", "/0", "/0/0", "/0/0/2"]], "a task keeps its light")
	await press(KEY_MASK_CMD_OR_CTRL | KEY_Z)
	await read_facts_and_log()
	await photograph()
	watch.show_source(watch.open_scene)
	await soon(func(): return running().is_empty() and not link.badge.visible, "the light goes out")


func read_facts_and_log() -> void:
	await click_tab(dock.blackboard.get_parent())
	assert_eq(
		[column(dock.blackboard, 0), column(dock.facts, 0)], [["patience", "phase"], ["self.time", "target.known"]]
	)
	assert_near(column(dock.facts, 1)[0].to_float(), moments[2], 2.0)
	await click_tab(dock.notes.get_parent())
	assert_eq(dock.notes.get_rows().size(), 3)
	assert_true("→ afraid" in dock.notes.get_selected().get_text(1))
	await scrub(moments[1])
	assert_true(dock.notes.get_selected().get_text(1).ends_with("subtree was aborted: not (phase (1) < 1)"))
	await click(dock.notes.filter)
	await type("PHASE -abort")
	assert_eq([dock.notes.get_rows().size(), dock.notes.get_selected() != null], [1, false])
	Mouse.click(await middle_of(dock.notes, dock.notes.get_root().get_child(0)))
	await soon(func(): return lit_states() == ["afraid"], "a click goes to the entry")
	dock.notes.filter.clear()
	await click(dock.notes.kinds[0])
	await soon(func(): return dock.notes.get_rows().is_empty(), "all its entries are changes of state")
	await click(dock.notes.kinds[0])


func photograph() -> void:
	var size := get_tree().root.size
	get_tree().root.size = Vector2i(1366, 768)
	for theme in ["Light", "Default"]:
		await use_theme(theme, theme == "Light")
		await click_tab(dock.tasks)
		var row := dock.tasks.get_item_area_rect(dock.tasks.get_root()).size.y
		assert_true(dock.tasks.size.y / row > 7, "%d rows" % (dock.tasks.size.y / row))
		assert_true(dock.tasks.visible and dock.tabs.get_tab_bar().get_tab_offset() == 0, "every tab is in sight")
		assert_true(Rect2(0, 0, 1366, 768).encloses(dock.get_global_rect()), str(dock.get_global_rect()))
		await screenshot("live_" + theme)
		await click_tab(dock.notes.get_parent() if theme == "Light" else dock.blackboard.get_parent())
		await screenshot("live_details_" + theme)
	get_tree().root.size = size


func test_a_row_of_the_open_scene_or_of_an_old_recording_opens_its_task():
	var inner := saved(INNER, "inner.tres", false)
	var brain := AIBrain.new()
	brain.behavior = load(saved(OUTER % [inner, inner], "outer.tres", false))
	var body := Node3D.new()
	body.add_child(brain)
	await open_scene(body)
	await soon(func(): return watch.agent.get("behavior") != null)
	await click_tab(dock.tasks)
	await Mouse.double_click(await middle_of(dock.tasks, dock.tasks.get_row("/0/0/0/1")))
	assert_eq([picked(), screen.is_visible_in_tree()], [[inner, "/1"], true])

	assert_true(watch.open("res://samples/recording_1.witsrec"))
	await soon(func(): return dock.list.get_rows().size() == 4)
	await select("Guard")
	await open_row("chase")
	assert_eq([picked()[0].get_file(), screen.tasks.get_picked()[0].task.name], ["guard.tres", "chase"])
	assert_eq(lit_states(), [watch.agent.state])


func test_a_tree_that_is_built_into_a_scene_opens_and_lights_its_plots():
	var option := func(title, input):
		var children := [{kind = "wait", seconds = 9000}]
		return {kind = "option", name = title, considerations = [{input = input}], children = children}
	var utility := {kind = "utility", children = [option.call("eat", "0.1"), option.call("nap", "0.9")]}
	var brain := AIBrain.new()
	brain.behavior = BehaviorTreeResource.from_json(JSON.stringify({wits = 1, root = utility}))
	var body := Node3D.new()
	body.add_child(brain)
	var path := (await open_scene(body)).scene_file_path
	if not await play(path, 1):
		return
	await soon(func(): return watch.agent.get("state") == "nap")
	await open_scene(Node.new())
	await click_tab(dock.tasks)
	await open_row("nap")
	await soon(func(): return screen.is_visible_in_tree() and link.badge.visible)
	assert_eq([picked()[0].get_slice("::", 0), picked()[1]], [path, "/1"])
	assert_eq(screen.diagrams.plots.shown.map(func(plot): return plot.is_running), [false, true])
	await screenshot("live_plots")
