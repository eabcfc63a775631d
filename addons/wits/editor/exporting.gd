@tool
extends "part.gd"
## Keeps the editor's scripts and icons out of exported games, which lack the classes that they use.
## Turns on the support for extensions in a web export, which would not start without it.

var _filter := _Filter.new()


class _Filter:
	extends EditorExportPlugin

	var addon: String

	func _get_name() -> String:
		# Plugins run in the order of their names, and this one must come before the one that compiles GDScript.
		return "AddonWits"

	func _supports_platform(platform: EditorExportPlatform) -> bool:
		return platform.get_os_name() == "Web"

	func _get_export_options_overrides(_platform: EditorExportPlatform) -> Dictionary:
		return {"variant/extensions_support": true}

	func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
		if ["/editor/", "/icons/", "/check/", "/tree.schema.json"].any(
			func(folder: String) -> bool: return path.begins_with(addon + folder)
		):
			skip()


func _enter_tree() -> void:
	_filter.addon = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	plugin.add_export_plugin(_filter)


func _exit_tree() -> void:
	plugin.remove_export_plugin(_filter)
