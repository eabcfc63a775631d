@tool
extends "part.gd"
## Keeps the editor's scripts and icons out of exported games, which lack the classes that they use.

var _filter := _Filter.new()


class _Filter:
	extends EditorExportPlugin

	var addon: String

	func _get_name() -> String:
		# Plugins run in the order of their names, and this one must come before the one that compiles GDScript.
		return "AddonWits"

	func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
		if ["/editor/", "/icons/", "/check/"].any(
			func(folder: String) -> bool: return path.begins_with(addon + folder)
		):
			skip()


func _enter_tree() -> void:
	_filter.addon = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	plugin.add_export_plugin(_filter)


func _exit_tree() -> void:
	plugin.remove_export_plugin(_filter)
