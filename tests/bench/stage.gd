extends Node
## The main scene of the exported benchmarks. It runs the script that the first user argument names.


func _ready() -> void:
	# A budget would meet any target by skipping work.
	Wits.budget_usec = 0
	var script: GDScript = load(OS.get_cmdline_user_args()[0])
	if script and script.can_instantiate():
		add_child(script.new())
	else:
		get_tree().quit(1)
