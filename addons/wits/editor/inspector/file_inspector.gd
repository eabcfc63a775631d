@tool
extends EditorInspectorPlugin
## Puts the banner above a profile, a query or a grid. A tree has it in the tree editor.

const _Banner := preload("../saving/banner.gd")
const _Guard := preload("../saving/guard.gd")
const _Questions := preload("../saving/questions.gd")

var questions: _Questions


func _can_handle(object: Object) -> bool:
	return _Guard.is_guarded(object) and object is not BehaviorTreeResource


func _parse_begin(object: Object) -> void:
	var banner := _Banner.new(true)
	banner.follow(questions, object)
	add_custom_control(banner)
