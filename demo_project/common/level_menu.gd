extends HBoxContainer
## A button for each level. The number keys press them too.

const LEVELS: Dictionary[String, String] = {
	"Guards": "res://guard_level/guard_level.tscn",
	"Arena": "res://arena/arena.tscn",
	"Squad war": "res://arena/squad_war.tscn",
	"Top-down": "res://top_down/top_down.tscn",
	"Horde": "res://horde/horde.tscn",
}


func _ready() -> void:
	for title in LEVELS:
		var key := InputEventKey.new()
		key.physical_keycode = (KEY_1 + get_child_count()) as Key
		var button := Button.new()
		button.text = "%d  %s" % [get_child_count() + 1, title]
		button.focus_mode = Control.FOCUS_NONE
		button.shortcut = Shortcut.new()
		button.shortcut.events = [key]
		button.shortcut_in_tooltip = false
		button.pressed.connect(_open.bind(LEVELS[title]), CONNECT_DEFERRED)
		add_child(button)


func _open(path: String) -> void:
	get_tree().paused = false
	get_tree().change_scene_to_file(path)
