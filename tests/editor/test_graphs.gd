@tool
extends "tree_case.gd"

const TIMEOUT_SECONDS := 300
const Mouse := preload("mouse.gd")
const Picture := preload("res://addons/wits/editor/tree/machine_picture.gd")
const WAIT := {kind = "wait", seconds = 1}
const PRESETS := "res://addons/wits/presets"

var graph
var plots


func before_each():
	super()
	graph = screen.diagrams.graph
	plots = screen.diagrams.plots


func state(title: String, to: String, child := WAIT) -> Dictionary:
	return {kind = "state", name = title, transitions = [{to = to, done = "any"}], children = [child]}


func ring(titles: Array) -> Dictionary:
	var link := func(index): return state(titles[index], titles[(index + 1) % titles.size()])
	return {kind = "machine", children = range(titles.size()).map(link)}


func at(task: WitsTask) -> Vector2:
	return graph.global_position + graph.to_pixels(task)


func titles() -> Array:
	return graph.picture.boxes.keys().map(graph.picture.title_of)


func undo() -> void:
	screen.tasks.grab_focus()
	await press(COMMAND | KEY_Z)


## Where a point of a plot is in the window.
func on(plot: Control, point: Vector2) -> Vector2:
	return plot.global_position + plot.to_pixels(point)


func drag_handle(index: int, prefix: String, to: Vector2, skip := 0) -> void:
	var plot = plots.shown[index]
	plots.ensure_control_visible(plot)
	await settle()
	var handle = plot.handles.filter(func(it): return it.text.begins_with(prefix))[skip]
	await drag(on(plot, handle.at), on(plot, to))


func assert_labels_are_clear(picture: Picture, what: String) -> void:
	for arrow in picture.arrows:
		var which := "%s: %s → %s" % [what, picture.title_of(arrow.from), picture.title_of(arrow.to)]
		var box := arrow.label_box
		var corners := [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]
		var crossing := picture.arrows.filter(
			func(it): return Geometry2D.intersect_polyline_with_polygon(it.points, corners)
		)
		assert_eq(crossing, [arrow], which)
		assert_eq(arrow.lines, arrow.forms[0], which)
		assert_eq(picture.arrow_at(box.get_center(), 0.0), arrow, which)
		assert_false(picture.boxes.values().any(box.intersects), which)


func test_a_dragged_state_stays_put_through_undo_json_and_the_file_until_it_is_arranged():
	var tree := await open_json(ring(["a", "b", "c"]))
	var states := tree.root.children
	var plain := tree.to_json()
	var before := states.map(at)
	var goal: Vector2 = graph.global_position + Vector2(70, 30)
	Mouse.pull(before[1], goal)
	assert_near(at(states[1]), goal, 4.0)
	await press(KEY_ESCAPE)
	Mouse.button(goal, false)
	assert_eq([states.map(at), tree.to_json()], [before, plain], "Escape puts it back")

	await drag(before[1], goal)
	assert_near(at(states[1]), goal, 4.0)
	assert_near(at(states[0]), before[0], 1.0)
	assert_near(at(states[2]), before[2], 1.0)
	assert_eq(screen.tabs.current.findings, [])
	assert_false("graph_position" in screen.tasks.get_row("/1").get_text(1))
	var centres: Array = graph.picture.get_centres().values()
	await undo()
	assert_eq(tree.to_json(), plain)
	assert_near(at(states[1]), before[1], 1.0)
	await press(COMMAND | KEY_MASK_SHIFT | KEY_Z)
	assert_eq(graph.picture.get_centres().values(), centres)

	await click(screen.tabs.save_button)
	for copy in [from_disk(tree), BehaviorTreeResource.from_json(tree.to_json())]:
		await open_copy(copy)
		assert_eq(graph.picture.get_centres().values(), centres)
	await click(screen.diagrams.arrange_button)
	assert_false("graph_position" in screen.tabs.current.tree.to_json())
	assert_near(at(screen.tabs.current.tree.root.children[1]), before[1], 1.0)
	await undo()
	assert_eq(graph.picture.get_centres().values(), centres)


func test_states_are_added_under_the_mouse_and_wired_and_the_view_pans_and_zooms():
	var tree := await open_json(ring(["a", "b"]))
	var first := tree.root.children[0]
	var corner: Vector2 = graph.global_position + Vector2(60, 30)
	var before: Vector2 = graph.picture.boxes[first].get_center()
	await Mouse.double_click(corner)
	var added := tree.root.children[2]
	assert_eq(graph.picture.boxes[first].get_center(), before)
	assert_near(graph.to_pixels(added), Vector2(60, 30), 4.0)
	await drag(at(first), at(added))
	assert_eq(first.params.transitions[1], {to = added.name})
	assert_eq(graph.picture.boxes[first].get_center(), before)

	corner = graph.global_position + Vector2(10, 10)
	before = at(first)
	await drag(corner, corner + Vector2(40, 20))
	assert_near(at(first), before + Vector2(40, 20), 1.0)
	var gap := at(first).distance_to(at(added))
	Mouse.click(at(first), MOUSE_BUTTON_WHEEL_UP)
	assert_near(at(first), before + Vector2(40, 20), 1.0)
	assert_near(at(first).distance_to(at(added)) / gap, 1.15, 0.01)
	await click(screen.diagrams.fit_button)
	assert_true(Rect2(Vector2.ZERO, graph.size).encloses(graph.painter.view * graph.picture.get_bounds()))


func test_a_nested_machine_is_marked_and_opens_on_a_double_click_in_a_subtree_too():
	var path := scratch_path("inner.tres")
	ResourceSaver.save(BehaviorTreeResource.from_json(JSON.stringify({wits = 1, root = ring(["p", "q"])})), path)
	var outer := ring(["a", "b", "c"])
	outer.children[0].children = [{kind = "sequence", children = [WAIT, ring(["x", "y"])]}]
	outer.children[1].children = [{kind = "subtree", tree = path}]
	var states := (await open_json(outer)).root.children
	assert_eq(graph.picture.nested.keys(), [states[0], states[1]])
	assert_false(screen.diagrams.out_button.visible)
	await Mouse.double_click(at(states[0]))
	assert_eq([titles(), screen.diagrams.title.text], [["x", "y", "any state"], "a › machine"])
	await click(screen.diagrams.out_button)
	assert_eq([titles().size(), graph.painter.marked], [4, states[0]])
	await Mouse.double_click(at(states[1]))
	assert_eq([titles(), screen.tabs.current.tree.resource_path], [["p", "q", "any state"], path])
	assert_eq([screen.diagrams.out_button.visible, screen.diagrams.title.text], [true, "b › machine"])
	await click(screen.diagrams.out_button)
	assert_eq([picked(), graph.painter.marked, screen.diagrams.out_button.visible], [["/1"], states[1], false])


func test_a_built_in_subtrees_machine_has_a_way_out():
	var tree := await open_preset("boss")
	var phase: WitsTask = screen.tabs.current.get_tasks().filter(func(it): return it.name == "phase_3")[0]
	await pick(screen.tabs.current.slot_of(phase).address)
	await Mouse.double_click(at(phase))
	assert_ne(screen.tabs.current.tree, tree)
	await screenshot("graph_way_out")
	await click(screen.diagrams.out_button)
	assert_eq([screen.tabs.current.tree, graph.painter.marked], [tree, phase])


func test_a_state_dropped_on_any_state_goes_back():
	var tree := await open_json(ring(["a", "b", "c"]))
	var plain := tree.to_json()
	var before := at(tree.root.children[1])
	await drag(before, at(tree.root))
	assert_eq([at(tree.root.children[1]), tree.to_json()], [before, plain])
	await drag(at(tree.root), before)
	assert_eq(tree.root.params.transitions, [{to = "b"}])


func test_every_label_of_every_presets_machines_is_on_its_own_arrow_alone():
	var picture := Picture.new()
	picture.font = graph.get_theme_font(&"font", &"Label")
	var count := 0
	for file in Array(DirAccess.get_files_at(PRESETS)).filter(func(it): return it.ends_with(".tres")):
		var tree := load(PRESETS.path_join(file)) as BehaviorTreeResource
		for place in Picture._Slot.list(tree, true) if tree else []:
			if place.task.kind == "machine":
				picture.show_machine(place.task)
				assert_labels_are_clear(picture, file)
				count += picture.arrows.size()
	assert_true(count > 40, str(count))


func test_a_broken_machine_is_drawn():
	var tree := await open_json(ring(["a", "b", "c"]))
	tree.root.children[0].task_enabled = false
	tree.root.children[1].name = "a"
	tree.root.children[0].set("params/graph_position", ["left", INF])
	tree.root.children[1].set("params/graph_position", [1e30, 0])
	tree.root.children[2].set("params/transitions", [{to = "nowhere"}, {to = "c", condition = "x".repeat(900)}, 3])
	tree.root.children += [null]
	await settle()
	assert_eq(titles(), ["a", "a", "c", "any state"])
	assert_eq(graph.picture.first, tree.root.children[1])
	assert_true(graph.picture.get_bounds().size.length() < 1500)


func open_utility(curve: Curve) -> WitsTask:
	var considerations := [
		{input = "hunger", from = 0, to = 100, response = "power"},
		{input = "hunger", from = 100, to = 0, response = "logistic"},
		{input = "hunger", to = "hunger", response = "step", midpoint = "hunger"},
		{input = "hunger"},
	]
	var option := {kind = "option", name = "eat", considerations = considerations, children = [WAIT]}
	var tree := await open_json({kind = "utility", children = [option]}, {hunger = 1})
	var records: Array = tree.root.children[0].params.considerations.duplicate(true)
	records[3].curve = curve
	tree.root.children[0].set("params/considerations", records)
	await settle()
	return tree.root.children[0]


func hill() -> Curve:
	var curve := Curve.new()
	for point in [Vector2.ZERO, Vector2(0.5, 1), Vector2(1, 0)]:
		curve.add_point(point)
	return curve


func test_a_considerations_range_and_response_are_dragged_on_its_plot():
	var curve := hill()
	var option := await open_utility(curve)
	var record := func(index): return option.params.considerations[index]
	await drag_handle(0, "exponent", Vector2(50, 0.125))
	assert_near(record.call(0).exponent, 3.0, 0.2)
	await drag_handle(0, "to", Vector2(60, 1))
	assert_eq(record.call(0).to, 60.0)
	await drag_handle(0, "from", Vector2(66, 0))
	assert_between(record.call(0).from, 0.0, 59.9)
	await drag_handle(1, "midpoint", Vector2(70, 0.5))
	assert_near(record.call(1).midpoint, 0.3, 0.011)
	await drag_handle(1, "steepness", Vector2(60, 0.95))
	assert_near(Rules.plot(record.call(1), 11)[4], 0.95, 0.02)
	assert_eq(plots.shown[2].handles, [], "an expression is not replaced by a number")
	assert_eq(screen.tabs.current.findings, [])

	await drag_handle(3, "point", Vector2(0.25, 0.5), 1)
	assert_near(curve.get_point_position(1), Vector2(0.25, 0.5), 0.02)
	await undo()
	assert_eq([curve.point_count, curve.get_point_position(1)], [3, Vector2(0.5, 1)])
	await undo()
	assert_false(record.call(1).has("steepness"), "a drag is one step")
	assert_near(record.call(1).midpoint, 0.3, 0.011)


func open_fuzzy() -> WitsTask:
	var inputs := [
		{name = "near", input = "gap", shape = "left_shoulder", points = [0, 10]},
		{name = "middling", input = "gap", points = [5, 10, 15]},
		{name = "far", input = "gap", shape = "right_shoulder", points = [12, 20]},
	]
	var outputs := [
		{name = "low", points = [0, 0.2, 0.5]}, {name = "high", shape = "trapezoid", points = [0.3, 0.6, 0.8, 1]}
	]
	var rules := [{"if": "near", "then": "high"}, {"if": "far or middling", "then": "low"}]
	var fuzzy := {kind = "fuzzy", key = "fear", inputs = inputs, outputs = outputs, rules = rules}
	return (await open_json(fuzzy, {gap = 0, fear = 0})).root


func test_the_corners_of_fuzzy_sets_are_dragged_and_stay_in_order():
	var fuzzy := await open_fuzzy()
	assert_eq(plots.shown.size(), 2)
	await drag_handle(0, "middling", Vector2(8, 1), 1)
	assert_eq(fuzzy.params.inputs[1].points, [5, 8.0, 15])
	await drag_handle(1, "high", Vector2(0.95, 1), 1)
	assert_eq(fuzzy.params.outputs[1].points, [0.3, 0.8, 0.8, 1])
	await drag_handle(0, "far", Vector2(22, 0))
	assert_between(fuzzy.params.inputs[2].points[0], 12.0, 19.9)
	assert_eq(screen.tabs.current.findings, [])
	var plot = plots.shown[1]
	Mouse.pull(on(plot, Vector2(0.2, 1)), on(plot, Vector2(0.4, 1)))
	await press(KEY_ESCAPE)
	Mouse.button(on(plot, Vector2(0.4, 1)), false)
	assert_eq(fuzzy.params.outputs[0].points, [0, 0.2, 0.5])


func test_the_diagrams_fit_a_small_screen_in_both_themes():
	var size := get_tree().root.size
	get_tree().root.size = Vector2i(1366, 768)
	for theme in ["Light", "Default"]:
		await use_theme(theme, theme == "Light")
		await open_preset("boss" if theme == "Light" else "guard")
		var machines: Array = screen.tabs.current.slots.filter(func(it): return it.task.kind == "machine")
		await pick(machines[0].address + "/1")
		assert_true(Rect2(0, 0, 1366, 768).encloses(screen.diagrams.get_global_rect()))
		await screenshot("graph_" + theme)
		var height: float = graph.size.y
		await click(screen.diagrams.expand_button)
		assert_true(graph.size.y > height * 1.5)
		await screenshot("graph_expanded_" + theme)
		await click(screen.diagrams.expand_button)
		await open_utility(hill())
		await screenshot("responses_" + theme)
		await open_fuzzy()
		await screenshot("sets_" + theme)
	get_tree().root.size = size
