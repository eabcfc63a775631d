@tool
extends RefCounted
## Exporting an agent's spec.

const Dialogs := preload("../dialogs.gd")


static func ask_to_export(brain: AIBrain) -> void:
	Dialogs.ask_where_to_save("Export Spec", "res://ENEMY-AI-SPEC.md", write.bind(brain))


static func write(path: String, brain: AIBrain) -> void:
	if brain.export_spec(path) == OK:
		EditorInterface.get_resource_filesystem().update_file(path)
		Dialogs.tell("Wrote %s." % path, EditorToaster.SEVERITY_INFO)
