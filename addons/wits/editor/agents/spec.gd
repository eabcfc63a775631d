@tool
extends RefCounted
## Exporting an agent's spec.

const _Dialogs := preload("../dialogs.gd")


static func ask_to_export(brain: AIBrain) -> void:
	_Dialogs.ask_where_to_save("Export Spec", "res://ENEMY-AI-SPEC.md", write.bind(brain))


static func write(path: String, brain: AIBrain) -> void:
	if brain.export_spec(path) == OK:
		EditorInterface.get_resource_filesystem().update_file(path)
		_Dialogs.tell("Wrote %s." % path, EditorToaster.SEVERITY_INFO)
