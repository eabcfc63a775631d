@tool
extends "tree_case.gd"

const StandIn := preload("res://scenes/import/beehave_stand_in.gd")

const SAMPLES := "res://scenes/import/limboai/"


## Frames pass inside the editor's progress dialog too, and it is not safe to scan or save in those.
func until_scanned() -> void:
	var calm_frames := 0
	while calm_frames < 5:
		await get_tree().process_frame
		var is_busy := (
			EditorInterface.get_resource_filesystem().is_scanning() or not controls("ProgressDialog").is_empty()
		)
		calm_frames = 0 if is_busy else calm_frames + 1


## Right-clicks a row of a dock, and returns the menu that opens.
func open_menu(dock: Node, is_row: Callable) -> PopupMenu:
	for tree: Tree in controls("Tree", dock):
		var item := tree.get_root()
		while item and not is_row.call(item):
			item = item.get_next_in_tree()
		if item:
			tree.scroll_to_item(item)
			await settle()
			var spot := Control.new()
			spot.mouse_filter = Control.MOUSE_FILTER_IGNORE
			tree.add_child(spot)
			var area := tree.get_item_area_rect(item, 0)
			spot.position = Vector2(area.get_center().x, area.get_center().y)
			await click(spot, MOUSE_BUTTON_RIGHT)
			spot.free()
	for menu: PopupMenu in dock.find_children("*", "PopupMenu", true, false):
		if menu.visible:
			return menu
	return null


## Chooses an entry of the menu, closes the report and returns its text.
func choose_entry(menu: PopupMenu, title: String, picture := "") -> String:
	var titles := range(menu.item_count).map(menu.get_item_text)
	if not assert_true(title in titles, str(titles)):
		menu.hide()
		return ""
	menu.id_pressed.emit(menu.get_item_id(titles.find(title)))
	menu.hide()
	await settle()
	var dialog: AcceptDialog = EditorInterface.get_base_control().get_child(-1)
	var report: String = controls("TextEdit", dialog)[0].text
	await until_scanned()
	if picture:
		await screenshot(picture)
	dialog.get_ok_button().pressed.emit()
	await settle()
	return report


func convert_in_dock(node: Node, picture := "") -> String:
	await until_scanned()
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var menu := await open_menu(dock, func(item): return item.get_text(0) == node.name)
	return await choose_entry(menu, "Convert to Wits", picture)


## Returns the copy's text.
func copy_sample(path: String) -> String:
	var text := FileAccess.get_file_as_string(SAMPLES + "hunter.tres").replace('path="', 'path="' + SAMPLES)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return text


func scene_history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(EditorInterface.get_edited_scene_root()))


func test_the_file_system_dock_imports_a_folder_without_limboai():
	var folder := scratch_path("trees")
	var text := copy_sample(folder + "/hunter.tres")
	var files := EditorInterface.get_resource_filesystem()
	await until_scanned()
	files.scan_sources()
	await until_scanned()
	var dock := EditorInterface.get_file_system_dock()
	dock.navigate_to_path(folder + "/")
	await settle()
	var menu := await open_menu(dock, func(item): return item.get_text(0) == folder.get_file())
	var report := await choose_entry(menu, "Import into Wits", "import_report")
	assert_true("Everything was carried over." in report, report)
	var tree: BehaviorTreeResource = load(folder.replace("res://", "res://wits_imported/") + "/hunter.tres")
	var charge: WitsTask = from_disk(tree.root.children[2].children[0].params.tree).root
	assert_eq([charge.name_, charge.speed.variable, charge.result], ["charge", &"speed", 3])
	assert_eq(FileAccess.get_file_as_string(folder + "/hunter.tres"), text)


func test_the_scene_dock_adds_a_brain_for_a_beehave_tree_and_undoes_that():
	var bee := StandIn.new(scratch_path("addon"))
	var root := Node2D.new()
	root.add_child(bee.tree(bee.branch("decorators/limiter", [bee.leaf("Bark", "S")], {max_count = 3})))
	root = await open_scene(root)
	assert_true("Keep Beehave installed" in await convert_in_dock(root.get_child(0)))
	var brain: AIBrain = root.get_node("AIBrain")
	assert_eq([brain.owner, brain.behavior.root.ticks, brain.get_warnings()], [root, 3.0, PackedStringArray()])
	assert_eq(brain.behavior.root.children[0].node, ^"BeehaveTree/Limiter/Bark")
	scene_history().undo()
	assert_eq(root.get_child_count(), 1)
	scene_history().redo()
	EditorInterface.save_scene()
	assert_true('beehave_tree = NodePath("../BeehaveTree")' in FileAccess.get_file_as_string(root.scene_file_path))


func test_the_scene_dock_replaces_a_player_and_undoes_that():
	var root := await open_scene(Node2D.new())
	var script := GDScript.new()
	script.source_code = "extends Node2D\n@export var mind: Node\nfunc hit():\n\t$BTPlayer.restart()\n"
	var path := scratch_path("enemy.gd")
	ResourceSaver.save(script, path)
	script = load(path)
	var player := missing(MissingNode.new(), "BTPlayer", {active = false})
	var plan := {"var/lives/name": &"lives", "var/lives/type": TYPE_INT, "var/lives/value": 9}
	var source := Resource.new()
	source.resource_path = scratch_path("hunter.tres")
	copy_sample(source.resource_path)
	missing(
		player, "BTPlayer", {behavior_tree = source, blackboard_plan = missing(MissingResource.new(), "Plan", plan)}
	)
	player.name = "BTPlayer"
	player.add_to_group(&"minds", true)
	root.add_child(player)
	player.owner = root
	player.renamed.connect(root.hide, CONNECT_PERSIST)
	root.set_script(script)
	root.mind = player
	await settle()
	assert_true("Everything was carried over." in await convert_in_dock(player, "import_scene"))
	for _round in 2:
		var brain: AIBrain = root.get_node("BTPlayer")
		assert_eq([brain.owner, brain.active, brain.get(&"blackboard/lives"), root.mind], [root, false, 9, brain])
		assert_true(brain.is_in_group(&"minds") and brain.renamed.is_connected(root.hide))
		assert_true("$BTPlayer.start_over()" in root.get_script().source_code)
		scene_history().undo()
		assert_eq([root.get_children(), player.owner, root.get_script(), root.mind], [[player], root, script, player])
		scene_history().redo()
	EditorInterface.save_scene()
	assert_true("blackboard/lives = 9" in FileAccess.get_file_as_string(root.scene_file_path))


## What the editor loads in place of a class that is not installed.
func missing(object: Object, type: String, properties: Dictionary) -> Object:
	object.original_class = type
	object.recording_properties = true
	for property in properties:
		object.set(property, properties[property])
	object.recording_properties = false
	return object
