extends SceneTree
## Rewrites the files that are made from the table of task kinds:
## cargo xtask godot -- --headless --script res://reference.gd


## Each file's path, and what it should hold.
static func files() -> Dictionary:
	var root := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()
	return {
		root.path_join("addons/wits/tree.schema.json"): ClassDB.class_call_static(&"WitsReference", &"get_schema"),
		root.path_join("docs/tasks.md"): ClassDB.class_call_static(&"WitsReference", &"get_manual"),
	}


func _init():
	var texts := files()
	for path in texts:
		FileAccess.open(path, FileAccess.WRITE).store_string(texts[path])
		print("Wrote ", path)
	quit()
