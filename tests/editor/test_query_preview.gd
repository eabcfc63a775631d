@tool
extends "level_case.gd"

const FIND_VIEW := {
	kind = "find_position",
	name = "view",
	store = "spot",
	generator = "grid",
	radius = "reach",
	spacing = 1.5,
	tests = [{test = "sight", min = 1}, {test = "distance", to = "home", weight = -1}],
}
const TAKE_COVER := {kind = "take_cover", radius = 5, children = [{kind = "wait"}]}
const WALL := Vector3(-4, 1, 5)


func open_preview(level: Level, root_task: Dictionary) -> Node:
	var tree := {wits = 1, is_2d = level.is_flat, root = root_task}
	tree.blackboard = {reach = 6.0, spot = {vector = [0, 0, 0]}, home = null}
	level.brain.behavior = BehaviorTreeResource.from_json(JSON.stringify(tree))
	level.add_box("Screen", WALL, Vector3(0.6, 2, 3))
	level.guard.rotation = 0.0 if level.is_flat else Vector3(0, -PI / 2, 0)
	level.bake(self)
	var root := await open_level(level, tools.query)
	await click(tools.query.preview)
	await answered()
	return root


func answered() -> void:
	await settle()
	await wait_for_game(func(): return tools.query.is_up_to_date() or not tools.query.process.is_running())


func on_screen(place) -> Vector2:
	var layer = tools.query.marks.get_main_layer()
	return layer.global_position + layer.project(place)


func drag_marker(title: String, to) -> void:
	await drag(on_screen(tools.query.marks.markers[title].position), on_screen(to))
	await answered()


func best(level: Level) -> Vector3:
	var place = tools.query.marks.points[0].position
	assert_eq(tools.query.marks.points[0].verdict, "passed", tools.query.status.text)
	return level.metres([place.x, place.y] if level.is_flat else [place.x, place.y, place.z])


func try_both_queries(level: Level) -> void:
	var panel = tools.query
	var root := await open_preview(level, {kind = "sequence", children = [FIND_VIEW, TAKE_COVER]})
	assert_eq(panel.queries.item_count, 2)
	assert_eq(panel.marks.markers.keys(), ["Agent", "Target", "home"], panel.status.text)
	await drag_marker("Target", level.at(Vector3(1, 0, 5)))
	await drag_marker("Agent", level.at(Vector3(-7, 0, 6)))
	await drag_marker("home", level.at(Vector3(-6, 0, 5)))
	# Its home is behind the screen, so the best view is beside that.
	assert_between(absf(best(level).z - WALL.z), 1.5, 4.0)
	var dropped: Array = panel.marks.points.filter(func(point): return point.verdict == "dropped")
	assert_true(dropped.size() > 5 and dropped.all(func(point): return panel.marks.find_dropper(point) == "sight"))
	assert_false(panel.marks.points.any(func(point): return point.verdict == "outscored"))
	await drag_marker("home", level.at(Vector3(-2, 0, 7)))
	assert_true(best(level).distance_to(Vector3(-2, 0, 7)) < 1.2, str(best(level)))
	await rest_mouse(on_screen(panel.marks.points[9].position))
	if level.is_flat:
		await screenshot("query_2d")
	else:
		await photograph_level("query", level, panel)

	await click(panel.queries)
	await press(KEY_DOWN)
	await press(KEY_DOWN)
	await press(KEY_ENTER)
	await answered()
	assert_eq([panel.queries.selected, panel.marks.markers.keys()], [1, ["Agent", "Target"]])
	assert_true(best(level).distance_to(Vector3(-5, 0, 5)) < 1.6, str(best(level)))
	await drag_marker("Target", level.at(Vector3(-12, 0, 5)))
	assert_true(best(level).distance_to(Vector3(-3, 0, 5)) < 1.6, str(best(level)))
	assert_eq(root.get_node("Guard").position, level.at(Vector3(-10, 0, 6)))
	await click(panel.preview)
	assert_false(panel.process.is_running() or panel.marks.get_main_layer().visible)


func test_dragging_markers_runs_a_trees_queries_in_3d():
	await try_both_queries(Level.new())


func test_dragging_markers_runs_a_trees_queries_in_2d():
	await try_both_queries(Level.new(true))


func test_a_query_file_follows_turns_edits_and_the_level():
	var level := Level.new(true)
	level.give_script(level.guard, "extends CharacterBody2D\nfunc northness(point, _node): return -point.y / 32")
	var root := await open_preview(level, TAKE_COVER)
	var panel = tools.query
	var query := WitsQuery.new()
	query.generator = "cone"
	query.radius = 3
	query.spacing = 1
	query.tests = [WitsQueryTest.new()]
	query.tests[0].test = "callback"
	query.tests[0].method = &"northness"
	query.tests[0].weight = 1
	var path := scratch_path("query.tres")
	ResourceSaver.save(query, path)
	panel.open_file(path)
	await answered()
	assert_true(best(level).distance_to(Vector3(-7.6, 0, 4.2)) < 0.6, str(best(level)))

	var layer = panel.marks.get_main_layer()
	await drag(layer.global_position + panel.marks.tip_of("Agent", layer), on_screen(level.at(Vector3(-15, 0, 6))))
	await answered()
	assert_true(best(level).distance_to(Vector3(-12.4, 0, 4.2)) < 0.6, str(best(level)))

	edit_property(load(path).tests[0], &"weight", -1.0)
	await answered()
	assert_true(best(level).distance_to(Vector3(-12.4, 0, 7.8)) < 0.6, str(best(level)))

	edit_property(root.get_node("Region"), &"position", level.at(Vector3(0, 0, -3)))
	await answered()
	assert_true(best(level).z < 6.5, "the south wall has come nearer: %s" % best(level))

	edit_property(load(path), &"around", "nowhere")
	await answered()
	assert_true("nowhere" in panel.status.text and panel.marks.points.is_empty(), panel.status.text)


func test_every_query_of_the_soldier_runs():
	var level := Level.new()
	level.brain.behavior = load("res://addons/wits/presets/soldier.tres")
	level.add_box("Crate", Vector3(-10, 0.5, 3), Vector3(2, 1, 1))
	level.bake(self)
	await open_level(level, tools.query)
	part("Agents").get_actions()["Preview Query"].call()
	var titles := range(tools.query.queries.item_count).map(tools.query.queries.get_item_text)
	assert_eq(titles, ["flee", "heal", "advance", "suppress"].map(func(it): return "take_cover in " + it))
	for index in tools.query.queries.item_count:
		tools.query.queries.select(index)
		tools.query.queries.item_selected.emit(index)
		await answered()
		assert_true("points pass" in tools.query.status.text, "%d: %s" % [index, tools.query.status.text])
		for row in tools.query.table.get_root().get_children():
			var texts := range(tools.query.table.columns).map(row.get_text)
			assert_false("-0.0" in str(texts), str(texts))
	await screenshot("query_soldier")


func test_a_query_in_no_named_task_is_named_by_its_subtrees_file():
	var level := Level.new(true)
	var inner := {wits = 1, root = {kind = "sequence", children = [TAKE_COVER, TAKE_COVER]}}
	var path := scratch_path("hide.tres")
	ResourceSaver.save(BehaviorTreeResource.from_json(JSON.stringify(inner)), path)
	level.brain.behavior = BehaviorTreeResource.new()
	level.brain.behavior.root = WitsTask.new()
	level.brain.behavior.root.kind = "subtree"
	level.brain.behavior.root.params = {tree = load(path)}
	await open_level(level, tools.query)
	var title := "take_cover in " + path.get_file()
	assert_eq(range(tools.query.queries.item_count).map(tools.query.queries.get_item_text), [title, title + " (2)"])


func edit_property(object: Object, property: StringName, value) -> void:
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Edit", UndoRedo.MERGE_DISABLE, object)
	manager.add_do_property(object, property, value)
	manager.add_undo_property(object, property, object.get(property))
	manager.commit_action()
