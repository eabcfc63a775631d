@tool
extends "debugger_case.gd"

const TIMEOUT_SECONDS := 400
const Village := preload("res://scenes/debug/village.gd")
const SWITCH := """{"wits": 1, "blackboard": {"fear": 0, "calls": 0}, "root": {"kind": "machine", "children": [
	{"kind": "state", "name": "calm", "transitions": [{"to": "afraid", "condition": "fear > 4"}]},
	{"kind": "state", "name": "afraid", "ignore_warnings": ["no_way_out"], "children": [{"kind": "repeat", "children": [
		{"kind": "set", "key": "calls", "expression": "calls + 1"}]}]}]}}"""


class Story:
	extends "res://addons/wits/editor/debugger/sources/source.gd"

	func get_states(_id: int) -> Array[Dictionary]:
		return [{time = 0.0}, {time = 2.02}, {time = 2.1}, {time = 9.0}]

	func get_notes(_id: int) -> Array[Dictionary]:
		return [
			{time = 1.9, kind = 1, text = "it aims"},
			{time = 2.0, kind = 1, text = "it missed"},
			{time = 2.0, kind = 2, text = "attack_cancelled()"},
			{time = 5.0, kind = 1, text = "long ago"},
		]


func value_of(key: String) -> Variant:
	return watch.agent.values.filter(func(it): return it.key == key)[0].value


func type_value(key: String, text: String) -> void:
	await show_tab(dock.blackboard)
	dock.blackboard.get_root().get_child(column(dock.blackboard, 0).find(key)).select(1)
	assert_true(dock.blackboard.edit_selected(true))
	var line: LineEdit = dock.blackboard.find_children("*", "LineEdit", true, false)[0]
	line.text = text
	line.text_submitted.emit(text)


func test_the_demos_guards_are_found_through_the_debuggers_connection():
	if not await play("res://guard_level/guard_level.tscn", 7):
		return
	assert_eq(column(dock.list, 0), range(1, 8).map(func(number): return "Guard%d" % number))
	await soon(func(): return watch.time > 3.0 and watch.agent.cost > 0.0 and watch.agent.route.size() > 0)
	assert_eq(dock.list.get_rows()[0][1], "patrol")
	assert_true(watch.source.get_scenery(watch.agent.space, watch.time).outline.size() > 50)

	await click_at(dock.map, dock.map.to_pixels(watch.agents[6].position))
	await soon(func(): return watch.agent.name == "Guard7", "a click on the map selects")
	await select("Guard3")
	await screenshot("debugger_demo")
	dock.toolbar.filter.text_changed.emit("PATROL d2")
	await soon(func(): return column(dock.list, 0) == ["Guard2"], "the filter")
	dock.toolbar.filter.text_changed.emit("")

	var then := watch.time
	var place: Vector2 = watch.agent.position
	await soon(func(): return watch.agent.position.distance_to(place) > 1.0, "it walks on")
	await click(dock.timeline.lane)
	await soon(func(): return not watch.is_following and watch.time < watch.source.get_end() * 0.6, "a click scrubs")
	watch.go_to(then)
	await soon(func(): return watch.agent.position == place, "the past is shown")

	dock.toolbar.record.button_pressed = false
	await seconds(1.5)
	var end := watch.source.get_end()
	await seconds(1)
	assert_eq(watch.source.get_end(), end, "nothing comes while it is off")
	dock.toolbar.record.button_pressed = true
	await soon(func(): return watch.source.get_end() > end + 0.2, "it records again")

	var path := scratch_path("run.witsrec")
	watch.save(path)
	watch.go_to(INF)
	EditorInterface.stop_playing_scene()
	await soon(func(): return watch.source == watch.open_scene, "the open scene is shown again")
	assert_true(watch.open(path))
	await soon(func(): return dock.list.get_rows().size() == 7)
	await select("Guard3")
	watch.go_to(then)
	await soon(func(): return watch.agent.position == place, "the file has the same past")


func test_a_failure_has_only_the_reason_that_its_own_state_gave_just_before():
	var story := Story.new()
	assert_eq(story.add_failure_reason("a → b: it failed", 1, 2.05), "a → b: it failed (it missed)")
	assert_eq(story.add_failure_reason("a → b: it succeeded", 1, 2.05), "a → b: it succeeded")
	for time in [3.0, 9.5]:
		assert_eq(story.add_failure_reason("b → a: it failed", 1, time), "b → a: it failed")


func test_the_line_of_why_says_what_failed():
	var slow := {kind = "timeout", seconds = 0.5, children = [{kind = "wait", seconds = 99}]}
	var states := [
		{kind = "state", name = "calm", transitions = [{to = "trying", condition = "fear > 4"}]},
		{kind = "state", name = "trying", transitions = [{to = "over", done = "failure"}], children = [slow]},
		{kind = "state", name = "over", ignore_warnings = ["no_way_out"]},
	]
	var text := JSON.stringify({wits = 1, blackboard = {fear = 0}, root = {kind = "machine", children = states}})
	var path := scratch_path("slow.tres")
	ResourceSaver.save(BehaviorTreeResource.from_json(text), path)
	if await play_village(path):
		await select("Subject")
		await type_value("fear", "5")
		await soon(func(): return watch.agent.state == "over")
		assert_true("it failed" in dock.why.text and "ran out of time" in dock.why.text, dock.why.text)
		print("## ", dock.why.text)


func test_a_game_can_be_edited_stopped_stepped_and_given_a_new_tree():
	var tree := BehaviorTreeResource.from_json(SWITCH)
	var tree_path := scratch_path("switch.tres")
	ResourceSaver.save(tree, tree_path)
	EditorInterface.get_resource_filesystem().scan_sources()
	await soon(func(): return EditorInterface.get_resource_filesystem().get_file_type(tree_path) != "")
	if not await play_village(tree_path):
		return
	await select("Subject")
	await show_tab(dock.tasks)
	var row := dock.tasks.get_row(dock.tasks.find("afraid"))
	dock.tasks.button_clicked.emit(row, 1, 0, MOUSE_BUTTON_LEFT)
	await type_value("fear", "5")
	await soon(func(): return dock.toolbar.status.text == "Stopped: Subject entered afraid", "the breakpoint")
	await soon(func(): return watch.agent.state == "afraid" and dock.is_visible_in_tree())
	assert_eq(dock.why.text, "Subject  ·  calm → afraid: fear (5) > 4")
	assert_eq(value_of("calls"), 1.0)
	await show_tab(dock.tasks)
	await screenshot("debugger_stopped")

	await type_value("calls", "10")
	await soon(func(): return value_of("calls") == 10.0, "a stopped game takes edits")
	await click(dock.toolbar.step)
	await soon(func(): return "thought once" in dock.toolbar.status.text and dock.is_visible_in_tree(), "the step")
	assert_eq(value_of("calls"), 11.0)
	await click(dock.toolbar.resume)
	await soon(func(): return value_of("calls") > 13.0, "it goes on")

	watch.clear_breakpoints()
	tree.root.children[0].params = {ignore_warnings = ["no_way_out"]}
	tree.root.children[0].name = "fearless"
	tree.root.children = [tree.root.children[0]]
	ResourceSaver.save(tree, tree_path)
	await soon(func(): return watch.agent.state == "fearless", "the saved tree runs")
	assert_eq(value_of("fear"), 5.0)
	await click(dock.toolbar.pause)
	await soon(func(): return dock.toolbar.status.text == "Stopped", "the pause")


func test_with_no_game_it_shows_the_open_scenes_agents_and_their_problems():
	EditorInterface.open_scene_from_path("res://guard_level/guard_level.tscn")
	EditorInterface.set_main_screen_editor("Wits")
	await soon(func(): return dock.list.get_rows().size() == 7)
	await show_tab(dock.tasks)
	assert_eq(watch.agent.cones.size(), 5)
	await screenshot("debugger_scene")

	var body := CharacterBody3D.new()
	body.name = "Lost"
	body.add_child(AIBrain.new())
	await open_scene(body)
	await soon(func(): return column(dock.list, 0) == ["Lost"])
	await show_tab(dock.problems)
	assert_true("has no tree" in dock.problems.get_rows()[0][1])
	await screenshot("debugger_problems")


func test_a_recording_shows_memory_scores_plans_and_queries_in_both_themes():
	assert_true(watch.open("res://samples/recording_3.witsrec"))
	await soon(func(): return dock.list.get_rows().size() == 4)
	await use_theme("Light", true)
	await tour("light")
	await use_theme("Default", false)
	await tour("dark")


func tour(theme: String) -> void:
	await select("Guard")
	await show_tab(dock.memory)
	assert_eq(dock.memory.get_rows()[0].slice(0, 3), PackedStringArray(["Player", "sight", "in view"]))
	await screenshot("debugger_memory_" + theme)
	await show_tab(dock.tasks)
	await screenshot("debugger_tree_" + theme)
	await show_tab(dock.notes)
	await click(dock.timeline.back)
	await soon(func(): return "%.2f" % watch.time == dock.notes.get_rows()[0][0], "it goes to the last note")
	await screenshot("debugger_log_" + theme)
	watch.go_to(INF)
	await select("Worker")
	await show_tab(dock.choices)
	assert_eq(column(dock.choices, 0).slice(0, 2), ["Plan", "1. fetch_axe"])
	await screenshot("debugger_plan_" + theme)
	await select("Villager")
	assert_true("work" in column(dock.choices, 0))
	await screenshot("debugger_scores_" + theme)
	await select(Village.ODD_NAME)
	await show_tab(dock.blackboard)
	assert_eq(column(dock.blackboard, 0), ["spot", "foe"])
	assert_true("[color=red]rest" in column(dock.list, 1))
	await screenshot("debugger_query_" + theme)


func test_the_map_has_a_flyers_path_and_a_vehicles_arcs():
	var traffic := Node3D.new()
	traffic.set_script(load("res://scenes/debug/traffic.gd"))
	var scene := PackedScene.new()
	scene.pack(traffic)
	traffic.free()
	var path := scratch_path("traffic.tscn")
	ResourceSaver.save(scene, path)
	if await play(path, 2):
		await soon(func(): return watch.agents.all(func(agent): return agent.route.size() > 1))
		var routes := watch.agents.map(func(agent): return agent.route)
		assert_near(routes[0][-1], Vector2(-5, -8), 0.1)
		assert_near(routes[1][-1], Vector2(0, -8), 0.5)
		assert_true(routes[1].size() > 8, str(routes[1]))
		await screenshot("debugger_traffic")
