extends Node
## Does in an export what `--script` does in the editor. The first argument after `--` names the script.


func _ready() -> void:
	get_tree().set_script(load(OS.get_cmdline_user_args()[0]))
	get_tree().call_deferred(&"_initialize")
	queue_free()
