@tool
extends "../part.gd"
## The tree editor, as one of the editor's main screens.

const _Screen := preload("screen.gd")

const TITLE := "Wits"
const OPEN_TREES := "open_trees"

var screen := _Screen.new()


func _enter_tree() -> void:
	screen.hide()
	screen.tabs.set_up(plugin.get_node("Questions"))
	EditorInterface.get_editor_main_screen().add_child(screen)


func _exit_tree() -> void:
	if is_instance_valid(screen):
		screen.queue_free()


func store_layout(layout: ConfigFile) -> void:
	layout.set_value(TITLE, OPEN_TREES, screen.tabs.get_files())


func restore_layout(layout: ConfigFile) -> void:
	for path: String in layout.get_value(TITLE, OPEN_TREES, []):
		var tree := (load(path) if ResourceLoader.exists(path) else null) as BehaviorTreeResource
		if tree:
			screen.tabs.open(tree)
