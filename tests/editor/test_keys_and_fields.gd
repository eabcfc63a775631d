@tool
extends "file_case.gd"
## Keys with their types and details, key pickers, the expression editor and tooltips.

const TIMEOUT_SECONDS := 300


func click_key(key: String) -> void:
	await click_row(screen.blackboard.list, screen.blackboard.get_row(key))


func type_default(key: String, text: String) -> void:
	var list: Tree = screen.blackboard.list
	await click_at(list.global_position + list.get_item_area_rect(screen.blackboard.get_row(key), 1).get_center())
	await press(KEY_F2)
	await type(text)
	await press(KEY_ENTER)


## Clicks a control of the Inspector, which may have to scroll to it.
func click_in_inspector(control: Control) -> void:
	EditorInterface.get_inspector().ensure_control_visible(control)
	await settle()
	await click(control)


func label_of(property: String) -> Vector2:
	return inspector_row(property).global_position + Vector2(20, 12)


func test_the_uses_of_a_key_are_its_real_ones():
	var children := [
		{kind = "wait", seconds = "age * 2"},
		{kind = "check", condition = "page > 1 or mood == 'age'"},
		{kind = "set", key = "age", value = 1},
		{kind = "wait", name = "age"},
	]
	await open_json({kind = "sequence", children = children}, {age = 1, page = 1, mood = ""})
	await click_key("age")
	await click(screen.blackboard.find_button)
	await press(KEY_TAB)
	await press(COMMAND | KEY_A)
	assert_eq([screen.search.line.text, picked()], ["key:age", ["/0", "/2"]])
	await click_key("mood")
	await press(COMMAND | KEY_F)
	await press(KEY_ENTER)
	assert_eq(picked(), ["/1"])
	await press(KEY_ESCAPE)


func test_a_key_of_each_new_type_is_added_set_and_saved():
	var tree := await open_json(WAIT)
	var typed := {"Int": "3", "String Name": "idle", "Color": "#ff0000", "Dictionary": '{"wood": 2}', "Variant": "[1]"}
	for title in typed.keys() + ["Resource"]:
		await click(screen.blackboard.add_button)
		await choose(screen.blackboard.add_button.get_popup(), [title])
		await settle()
		await type("my_" + title.to_snake_case())
		await press(KEY_ENTER)
		if typed.has(title):
			await type_default("my_" + title.to_snake_case(), typed[title])
	await type_default("my_int", "2.5")
	await click_key("my_resource")
	inspector_row("default").emit_changed(&"default", load("res://addons/wits/presets/profiles/easy.tres"))
	await settle()
	screen.tabs.current.save()
	var saved := from_disk(tree)
	var values := ["int", "string_name", "color", "dictionary", "variant"].map(
		func(it): return saved.blackboard["my_" + it]
	)
	assert_eq(values, [3, &"idle", Color.RED, {"wood": 2}, [1]])
	assert_eq(saved.blackboard.my_resource.resource_path.get_file(), "easy.tres")
	assert_eq(saved.key_details.values().map(func(it): return it.type), ["int", "resource", "string_name", "variant"])
	assert_eq(saved.validate(), [])


func test_a_keys_details_are_edited_in_the_inspector_and_follow_it():
	var tree := await open_json({kind = "wait", seconds = "rest"}, {rest = 2.5, other = 1})
	await click_key("rest")
	await click(field("description").get_child(0))
	await type("How long it [b]naps.")
	inspector_row("group").emit_changed(&"group", "Sleep")
	await click(controls("OptionButton", inspector_row("type"))[0])
	await choose(controls("OptionButton", inspector_row("type"))[0].get_popup(), ["int"])
	var details := {"description": "How long it [b]naps.", "group": "Sleep", "type": "int"}
	assert_eq([tree.key_details, tree.blackboard.rest], [{"rest": details}, 2])
	assert_eq(screen.blackboard.get_row("rest").get_parent().get_text(0), "Sleep")
	assert_eq(
		await tooltip_at(middle_of(screen.blackboard.list, screen.blackboard.get_row("rest"))),
		"rest: int How long it [b]naps."
	)

	await click(field("name").line)
	await press(COMMAND | KEY_A)
	await type("nap")
	await press(KEY_ENTER)
	assert_eq([tree.key_details, tree.root.params.seconds, field("name").line.text], [{"nap": details}, "nap", "nap"])
	await click_row(screen.blackboard.list, screen.blackboard.get_row("nap").get_parent())
	await press(KEY_F2)
	await type("Night")
	await press(KEY_ENTER)
	assert_eq(tree.key_details.nap.group, "Night")
	await click_key("nap")
	await press(KEY_DELETE)
	assert_eq([tree.key_details, tree.blackboard.keys()], [{}, ["other"]])
	await press(COMMAND | KEY_Z)
	assert_eq(tree.key_details.nap.description, details.description)

	await pick("")
	await press(COMMAND | KEY_C)
	var other := await open_json({kind = "sequence", children = [WAIT]})
	await pick("")
	await press(COMMAND | KEY_V)
	assert_eq(other.key_details, tree.key_details)

	EditorInterface.edit_node(await open_scene(brain_with({behavior = tree})))
	await settle()
	unfold_inspector()
	await settle()
	EditorInterface.get_inspector().ensure_control_visible(inspector_row("blackboard/nap"))
	await settle()
	var sections := controls("EditorInspectorSection", EditorInterface.get_inspector())
	var around := sections.filter(func(section): return section.is_ancestor_of(inspector_row("blackboard/nap")))
	assert_eq(around.size(), 2, "its group is a section within the blackboard's")
	await screenshot("brain_keys")
	assert_true(details.description in await tooltip_at(label_of("blackboard/nap")))


func unfold_inspector() -> void:
	for section in EditorInterface.get_inspector().find_children("*", "EditorInspectorSection", true, false):
		section.unfold()


func test_each_key_picker_makes_a_new_key_in_one_step():
	var inner := stored(tree_of(WAIT, {spot = [1, 2]}), "inner.tres")
	var goap := {
		kind = "goap",
		children = [{kind = "action", name = "act", effects = {old = true}, children = [WAIT]}],
		goals = [{name = "g", wants = "old"}]
	}
	var children := [{kind = "set", key = "old", value = true}, {kind = "subtree", tree = inner.resource_path}, goap]
	var tree := await open_json({kind = "sequence", children = children}, {old = false})
	await pick("/0")
	await click(field("params/key").button)
	await choose(field("params/key").button.get_popup(), ["New Key..."])
	await type("old")
	assert_true(dialog().get_ok_button().disabled, "that name is taken")
	await type("er")
	await press(KEY_ENTER)
	assert_eq([tree.root.children[0].params.key, tree.blackboard], ["older", {"old": false, "older": 0.0}])
	await pick("/0")
	await press(COMMAND | KEY_Z)
	assert_eq([tree.root.children[0].params.key, tree.blackboard], ["old", {"old": false}])

	await pick("/1")
	await click_in_inspector(field("params/map").add_button)
	await choose(field("params/map").add_button.get_popup(), ["spot"])
	await click_in_inspector(field("params/map").fields.spot.button)
	await choose(field("params/map").fields.spot.button.get_popup(), ["New Key..."])
	await press(KEY_ENTER)
	assert_eq([tree.root.children[1].params.map, tree.blackboard.get("spot")], [{"spot": "spot"}, []])
	await click_in_inspector(field("params/map").fields.spot.button)
	await choose(field("params/map").fields.spot.button.get_popup(), ["New Key..."])
	assert_eq([dialog().key.text, dialog().get_ok_button().disabled], ["spot_2", false])
	await press(KEY_ENTER)
	assert_eq(tree.root.children[1].params.map, {"spot": "spot_2"})

	await pick("/2/0")
	await click_in_inspector(field("params/effects").add_button)
	await choose(field("params/effects").add_button.get_popup(), ["New Key..."])
	await type("wood")
	await press(KEY_ENTER)
	assert_true(tree.blackboard.has("wood") and slot("/2/0").task.params.effects.has("wood"))


func test_an_expression_has_lines_colours_completion_and_offers_its_unknown_names_as_keys():
	var tree := await open_json({kind = "check"}, {patience = 1})
	tree.key_details = {"patience": {"description": "Seconds that it waits."}}
	await pick("")
	var code: CodeEdit = field("condition").code
	var one_line := code.size.y
	await click(code)
	await type("pat")
	assert_true("Seconds that it waits." in field("condition").suggestions.help.text)
	await press(KEY_TAB)
	await type(" > 2")
	await press(KEY_MASK_SHIFT | KEY_ENTER)
	await type("and target.visi")
	var caret := code.global_position + code.get_caret_draw_pos() + Vector2.UP * code.get_line_height() / 2
	assert_false(field("condition").suggestions.get_global_rect().has_point(caret), "the list leaves the line in view")
	await press(KEY_ENTER)
	await type(" and angry")
	await press(KEY_ENTER)
	assert_eq(tree.root.condition, "patience > 2\nand target.visible and angry")
	assert_eq(screen.tasks.get_row("").get_text(1), "if patience > 2 and target.visible and angry")
	assert_true(code.size.y > one_line)

	var color_at := func(line, column): return code.syntax_highlighter.get_line_syntax_highlighting(line)[column].color
	var colors := {}
	for place in [[0, 0], [0, 11], [1, 0], [1, 4], [1, 23]]:
		colors[color_at.callv(place)] = true
	assert_eq(colors.size(), 5, "a key, a number, a keyword, a fact and an unknown name")
	await click(controls("Button", field("condition").new_keys)[0])
	await click(dialog().types)
	await choose(dialog().types.get_popup(), ["Bool"])
	await click(dialog().get_ok_button())
	assert_eq([tree.blackboard.get("angry"), tree.validate(), color_at.call(1, 23)], [false, [], color_at.call(0, 0)])
	assert_false(field("condition").new_keys.visible)


func test_a_new_key_is_drawn_as_a_key_at_once():
	(await open_json({kind = "check"})).root.condition = "min_gap"
	await pick("")
	var code: CodeEdit = field("condition").code
	var count_red := func():
		await screenshot("expression_new_key")
		var image := get_tree().root.get_texture().get_image().get_region(code.get_global_rect())
		var count := 0
		for x in image.get_width():
			for y in image.get_height():
				count += int(image.get_pixel(x, y).r - image.get_pixel(x, y).g > 0.3)
		return count
	assert_true(await count_red.call() > 0)
	await click(controls("Button", field("condition").new_keys)[0])
	await press(KEY_ENTER)
	assert_eq(await count_red.call(), 0)


func test_a_subtrees_row_has_its_name_and_the_keys_that_it_renames():
	var tree := await open_json(WAIT, {spot = 1, speed = 1})
	var inner := tree_of({kind = "sequence", children = [WAIT, WAIT.merged({name = "rest"})]}, {spot = 1, pace = 1})
	tree.root.kind = "subtree"
	tree.root.params = {"tree": inner, "map": {"spot": "spot"}}
	await settle()
	assert_eq(screen.tasks.get_row("").get_text(1), "rest")
	inner.resource_name = "break"
	tree.root.set("params/map", {"spot": "spot", "pace": "speed"})
	await settle()
	assert_eq(screen.tasks.get_row("").get_text(1), "break  ·  map: {pace: speed}")


func test_completion_knows_the_variables_of_the_body():
	var tree := await open_json({kind = "check"})
	var path := scratch_path("body.gd")
	write(path, "extends Node3D\nvar stamina := 1.0\n")
	var body := Node3D.new()
	body.set_script(load(path))
	body.add_child(brain_with({behavior = tree}))
	await open_scene(body)
	EditorInterface.edit_resource(tree)
	await pick("")
	await click(field("condition").code)
	await type("body.sta")
	await press(KEY_TAB)
	await type(" > 1")
	await press(KEY_ENTER)
	assert_eq(tree.root.condition, "body.stamina > 1")


func test_a_long_expression_is_all_in_view():
	var condition := " and ".join(range(15).map(func(index): return "self.time > %d.5" % index))
	await open_json({kind = "check", condition = condition})
	await pick("")
	var code: CodeEdit = field("condition").code
	assert_true(code.get_line_wrap_count(0) > 5)
	assert_false(code.get_v_scroll_bar().visible or code.get_h_scroll_bar().visible)


func test_every_parameter_has_its_tooltip():
	var tree := await open_json({kind = "sequence", children = [WAIT]})
	await pick("")
	assert_true("Tests its earlier checks" in await tooltip_at(label_of("params/reactive")))
	await click(controls("CheckBox", inspector_row("params/reactive"))[0])
	assert_eq(tree.root.params, {"reactive": true}, "the row still takes clicks")
	await pick("/0")
	assert_true("seconds: number (s)" in await tooltip_at(label_of("params/seconds")))
	for kind in Rules.get_kinds():
		var task := WitsTask.new()
		task.kind = kind.name
		EditorInterface.inspect_object(task, "", true)
		var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
		# The graph sets that one, and the Inspector does not show it.
		for param in kind.params.filter(func(it): return it.name != "graph_position"):
			var own := rows.filter(func(row): return row.get_edited_property() == "params/" + param.name)
			assert_true(
				own.size() == 1 and param.help.replace("`", "").left(15) in own[0].accessibility_description,
				kind.name + "." + param.name
			)
