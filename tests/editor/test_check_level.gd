@tool
extends "level_case.gd"


func run_check() -> Dictionary:
	var panel = tools.check
	panel.patrol.value = 30
	await click(panel.start)
	assert_true(panel.cancel.visible and panel.progress.visible)
	await wait_for_game(func(): return not panel.process.is_running())
	assert_true(panel.report.has("faults"), panel.status.text)
	return panel.report


func check_five_faults(level: Level) -> void:
	var panel = tools.check
	var planted := level.plant_five_faults(self)
	var root := await open_level(level, panel)
	var text := FileAccess.get_file_as_string(root.scene_file_path)
	var count := root.find_children("*", "", true, false).size()
	assert_eq(panel.start.text, "Check for Guard")
	var report := await run_check()
	assert_eq(level.compare(report.faults, planted), [])
	assert_eq(panel.list.get_root().get_child_count(), 5)
	assert_between(report.sight.never_seen, 0.3, 0.9)
	var layer = panel.marks.get_main_layer()
	await click_place(layer.global_position + panel.marks.pin_of(1, layer))
	assert_eq([panel.list.get_selected().get_index(), panel.marks.chosen], [1, 1])
	if level.is_flat:
		await screenshot("check_level_2d")
	else:
		await photograph_level("check_level", level, panel)
	await click_place(middle_of(panel.list, panel.list.get_root().get_child(0)))
	await click_place(middle_of(panel.list, panel.list.get_root().get_child(0)), true)
	var place = panel.marks.to_place(report.faults[0].position)
	await wait_for_game(func(): return layer.project(place).distance_to(layer.size / 2) < 20)
	assert_eq(EditorInterface.get_selection().get_selected_nodes(), [root.get_node("Guard")])
	assert_eq(root.find_children("*", "", true, false).size(), count)
	assert_eq(root.get_node("Guard").position, level.at(Vector3(-10, 0, 6)))
	assert_eq(FileAccess.get_file_as_string(root.scene_file_path), text)
	await click(panel.clear)
	assert_false(layer.visible)
	assert_eq(panel.marks.paint_3d.mesh, null)


func test_five_faults_are_marked_in_3d():
	await check_five_faults(Level.new())


func test_five_faults_are_marked_in_2d():
	await check_five_faults(Level.new(true))


func test_the_guard_level_is_sound_and_has_blind_spots():
	EditorInterface.open_scene_from_path("res://guard_level/guard_level.tscn")
	EditorInterface.set_main_screen_editor("3D")
	tools.plugin.make_bottom_panel_item_visible(tools.check)
	await settle()
	EditorInterface.get_selection().clear()
	await settle()
	assert_eq(tools.check.start.text, "Check for All Agents")
	var report := await run_check()
	assert_eq([report.faults, report.agents.size(), report.sight.sensors], [[], 7, 7])
	assert_between(report.sight.never_seen, 0.02, 0.4)
	var view := Transform3D(Basis.IDENTITY, Vector3(23, 27, 25)).looking_at(Vector3(23, 0, 17))
	EditorInterface.get_editor_viewport_3d().get_camera_3d().global_transform = view
	await screenshot("check_level_demo")
	await open_scene(Node3D.new())


func test_edits_that_are_not_saved_are_checked():
	var level := Level.new(true)
	level.bake(self)
	var path := scratch_path("body.tres")
	ResourceSaver.save(level.guard.get_node("Shape").shape, path)
	level.guard.get_node("Shape").shape = load(path)
	var root := await open_level(level, tools.check)
	root.get_node("Guard/Shape").shape.radius = 1.1 * Level.PIXELS
	root.get_node("Route/East").position = level.at(Vector3(0, 0, 15))
	var planted := Level.DOORS.map(func(x): return ["narrow", Vector3(x, 0, 0)])
	assert_eq(level.compare((await run_check()).faults, planted + [["unreachable", Vector3(0, 0, 15)]]), [])


func test_results_are_shown_only_for_their_scene():
	var panel = tools.check
	var level := Level.new(true)
	level.add_waypoint("Outside", Vector3(0, 0, 15))
	level.bake(self)
	var path := (await open_level(level, panel)).scene_file_path
	var shown := func():
		return [panel.list.get_root().get_child_count(), panel.marks.get_main_layer().visible, panel.clear.visible]
	panel.patrol.value = 0
	await click(panel.start)
	# The check ends while another scene is in front.
	var other := (await open_scene(Node2D.new())).scene_file_path
	await wait_for_game(func(): return not panel.process.is_running())
	for _round in 2:
		assert_eq([shown.call(), panel.status.text], [[0, false, false], panel.HINT])
		EditorInterface.open_scene_from_path(path)
		await settle()
		assert_eq(shown.call(), [1, true, true])
		assert_true(panel.status.text.begins_with(path.get_file() + ": 1 fault in"), panel.status.text)
		assert_false("edited" in panel.status.text)
		EditorInterface.open_scene_from_path(other)
		await settle()


func test_sight_is_painted_along_a_slope():
	var level := Level.new()
	level.plant_five_faults(self)
	level.root.rotation.z = 0.3
	await open_level(level, tools.check)
	await run_check()
	var corners: PackedVector3Array = tools.check.marks.paint_3d.mesh.get_faces()
	var ground := Plane(Vector3.UP.rotated(Vector3.BACK, 0.3))
	var on_it := Array(corners).filter(func(corner): return absf(ground.distance_to(corner) - 0.06) < 0.03)
	assert_between(float(on_it.size()) / corners.size(), 0.95, 1.0)
	await screenshot("check_level_slope")


func test_cancel_ends_a_check_that_would_never_end():
	var level := Level.new(true)
	level.bake(self)
	level.give_script(level.root, "extends Node2D\nfunc _ready():\n\twhile true: OS.delay_msec(100)")
	await open_level(level, tools.check)
	part("Agents").get_actions()["Check Level"].call()
	await settle()
	var id: int = tools.check.process._id
	assert_true(OS.is_process_running(id))
	await click(tools.check.cancel)
	assert_false(DirAccess.dir_exists_absolute("/proc/%d" % id))
	assert_eq([tools.check.status.text, tools.check.start.visible], ["The check was cancelled.", true])


func test_a_level_that_quits_says_so():
	var level := Level.new(true)
	level.bake(self)
	level.give_script(level.root, "extends Node2D\nfunc _ready(): OS.kill(OS.get_process_id())")
	await open_level(level, tools.check)
	await click(tools.check.start)
	await wait_for_game(func(): return tools.check.start.visible)
	assert_true("The level's game stopped" in tools.check.status.text, tools.check.status.text)
