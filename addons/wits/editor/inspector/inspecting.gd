@tool
extends "../part.gd"
## Gives the Inspector its fields for tasks, and its buttons for brains and trees.

const TaskInspector := preload("task_inspector.gd")

var _inspector := TaskInspector.new()


func _enter_tree() -> void:
	_inspector.tabs = plugin.get_node("Trees").screen.tabs
	plugin.add_inspector_plugin(_inspector)


func _exit_tree() -> void:
	plugin.remove_inspector_plugin(_inspector)
