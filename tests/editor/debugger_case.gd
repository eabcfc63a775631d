@tool
extends "res://runner/editor_case.gd"
## Plays scenes from the editor, and reads the Agents panel.

const Debugging := preload("res://addons/wits/editor/debugger/debugging.gd")
const PATIENCE := 25.0

var watch: Debugging._Watch
var dock: Debugging._Dock


func before_each():
	var part: Debugging = get_tree().root.find_child("Debugging", true, false)
	watch = part.watch
	dock = part.dock
	dock.custom_minimum_size.y = 480
	part.open()
	# The 3D view is the slowest thing to draw.
	EditorInterface.set_main_screen_editor("Wits")
	# Another editor may have the usual port.
	var server := TCPServer.new()
	server.listen(0, "127.0.0.1")
	EditorInterface.get_editor_settings().set_setting("network/debug/remote_port", server.get_local_port())
	server.stop()
	await settle()


func after_each():
	EditorInterface.stop_playing_scene()
	watch.clear_breakpoints()
	watch.show_source(watch.open_scene)
	dock.custom_minimum_size.y = Debugging._Dock.LEAST_HEIGHT
	get_tree().root.find_child("Debugging", true, false).plugin.hide_bottom_panel()


func soon(condition: Callable, what := "") -> bool:
	return assert_true(await until(condition, PATIENCE), what)


func play(path: String, agents: int) -> bool:
	EditorInterface.play_custom_scene(path)
	var started := await soon(func(): return watch.is_live(), "the game connects")
	get_tree().root.find_child("Debugging", true, false).open()
	return started and await soon(func(): return dock.list.get_rows().size() == agents, "its agents are listed")


func play_village(tree_path: String) -> bool:
	var path := scratch_path("village.tscn")
	var text := """[gd_scene format=3]
[ext_resource type="Script" path="res://scenes/debug/village.gd" id="1"]
[node name="Village" type="Node3D"]
script = ExtResource("1")
tree_path = "%s"
"""
	FileAccess.open(path, FileAccess.WRITE).store_string(text % tree_path)
	return await play(path, 5)


func column(table: Tree, index: int) -> Array:
	return table.get_rows().map(func(row): return row[index])


func select(title: String) -> void:
	dock.list.get_root().get_child(column(dock.list, 0).find(title)).select(0)
	await soon(func(): return watch.agent.get("name") == title, title + " is selected")


func show_tab(tab: Control) -> void:
	(tab if tab.get_parent() == dock.tabs else tab.get_parent()).show()
	await soon(func(): return not watch.is_stale or watch.is_live())
	watch.refresh()


func click_at(control: Control, at: Vector2) -> void:
	var spot := Control.new()
	spot.mouse_filter = Control.MOUSE_FILTER_IGNORE
	spot.position = at
	control.add_child(spot)
	await click(spot)
	spot.free()
