extends Node
## Plays the scene that is named after `--`, since an export template takes no scene on its command line.


func _ready() -> void:
	add_child(load(OS.get_cmdline_user_args()[0]).instantiate())
