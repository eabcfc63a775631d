extends HBoxContainer
## A button for each level. The number keys press them too.

const LEVELS: Dictionary[String, String] = {
	"Guards": "res://guard_level/guard_level.tscn",
	"Arena": "res://arena/arena.tscn",
	"Squad war": "res://arena/squad_war.tscn",
	"Top-down": "res://top_down/top_down.tscn",
	"Horde": "res://horde/horde.tscn",
	"Castle": "res://castle/castle.tscn",
	"Ledges": "res://platformer/platformer.tscn",
	"Dungeon": "res://roguelike/roguelike.tscn",
}

## The index of the level that is being played.
@onready var _current := LEVELS.values().find(owner.owner.scene_file_path)


func _ready() -> void:
	for title in LEVELS:
		var index := get_child_count()
		var key := InputEventKey.new()
		key.physical_keycode = (KEY_1 + index) as Key
		var button := Button.new()
		button.text = "%d  %s" % [index + 1, title]
		button.theme_type_variation = &"CurrentTab" if index == _current else &"Tab"
		button.focus_mode = Control.FOCUS_NONE
		button.shortcut = Shortcut.new()
		button.shortcut.events = [key]
		button.shortcut_in_tooltip = false
		button.pressed.connect(_open.bind(index))
		add_child(button)


func restart() -> void:
	_open(_current)


func open_next() -> void:
	_open((_current + 1) % LEVELS.size())


func _open(index: int) -> void:
	get_tree().paused = false
	get_tree().change_scene_to_file.call_deferred(LEVELS.values()[index])
