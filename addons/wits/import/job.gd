@tool
extends RefCounted
## One import: the files that it writes, and its report.

const FINGERPRINT := &"_import_fingerprint"

var folder: String
## Why there is no result, with the fix. Empty while all is well.
var failure := ""

var _lists: Dictionary[String, Array] = {
	"Needs your attention": [], "Differs from before": [], "Written": [], "Kept from an earlier import": [], "Next": []
}


func _init(output_folder: String) -> void:
	folder = output_folder


func fail(cause: String) -> void:
	failure = failure if failure else cause


## Something that will not work until the user has mended it.
func problem(where: String, text: String) -> void:
	_list("Needs your attention", "%s: %s" % [where, text])


## Something that works, but not quite as it did.
func difference(where: String, text: String) -> void:
	_list("Differs from before", "%s: %s" % [where, text])


func suggest(text: String) -> void:
	_list("Next", text)


func get_report() -> String:
	if failure:
		return "Nothing was imported. " + failure
	var parts := PackedStringArray([] if _lists["Needs your attention"] else ["Everything was carried over."])
	for heading in _lists:
		if _lists[heading]:
			parts.append("%s:\n- %s" % [heading, "\n- ".join(_lists[heading])])
	return "\n\n".join(parts)


## The path for what is made from [param source]. A file that was made from the same input is used again, with any
## edits. One that was not is left alone, and the path gets a number.
func place(source: String, extension: String, fingerprint: String) -> String:
	var file := source.get_slice("::", 0).get_slice("://", 1 if "://" in source else 0).get_basename()
	if "::" in source:
		file += "_" + source.get_slice("::", 1).to_snake_case().validate_filename()
	var stem := folder.path_join(file.replace(":", "").replace("..", "_")).simplify_path()
	var path := "%s.%s" % [stem, extension]
	var number := 1
	while FileAccess.file_exists(path) and fingerprint not in FileAccess.get_file_as_string(path):
		number += 1
		path = "%s_%d.%s" % [stem, number, extension]
	return path


## [param path] is from [method place], and [param text] holds its fingerprint.
func write_text(path: String, text: String) -> void:
	if _is_to_write(path):
		var file := FileAccess.open(path, FileAccess.WRITE)
		_note_written(path, OK if file and file.store_string(text) else ERR_FILE_CANT_WRITE)


## Saves [param tree], or loads what an earlier import made of the same [param input].
func write_tree(tree: BehaviorTreeResource, source: String, input: Variant) -> BehaviorTreeResource:
	var fingerprint := var_to_str(input).md5_text()
	var path := place(source, "tres", fingerprint)
	if _is_to_write(path):
		tree.set_meta(FINGERPRINT, fingerprint)
		_note_written(path, ResourceSaver.save(tree, path))
		tree.take_over_path(path)
	elif not failure:
		tree = load(path) as BehaviorTreeResource
	if not tree:
		fail("%s, from an earlier import, does not load. Mend or delete it." % path)
		return null
	for finding in tree.validate():
		if finding.severity == "error":
			problem("%s, %s" % [path, finding.path], finding.message)
	return tree


static func make_task(kind: String, params := {}, children: Array[WitsTask] = []) -> WitsTask:
	var task := WitsTask.new()
	task.kind = kind
	for param: String in params:
		# This way leaves out those that have their default.
		task.set("params/" + param, params[param])
	task.children = children
	return task


static func make_custom_task(script: Script, exports := {}, children: Array[WitsTask] = []) -> WitsTask:
	var task := make_task("", {}, children)
	task.set_script(script)
	for property: String in exports:
		assign(task, property, exports[property])
	return task


## As [method Object.set], which ignores an untyped container for a typed property.
static func assign(object: Object, property: String, value: Variant) -> void:
	var present: Variant = object.get(property)
	if (present is Array and value is Array) or (present is Dictionary and value is Dictionary):
		present = present.duplicate()
		present.assign(value)
		value = present
	object.set(property, value)


func _is_to_write(path: String) -> bool:
	if failure:
		return false
	if FileAccess.file_exists(path):
		if path not in _lists["Written"]:
			_list("Kept from an earlier import", path)
		return false
	if not DirAccess.dir_exists_absolute(path.get_base_dir()):
		_note_written(path, DirAccess.make_dir_recursive_absolute(path.get_base_dir()))
	return not failure


func _note_written(path: String, error: Error) -> void:
	if error == OK:
		_list("Written", path)
	else:
		fail("%s could not be written (%s). Choose a folder that can be written to." % [path, error_string(error)])


func _list(heading: String, line: String) -> void:
	if line not in _lists[heading]:
		_lists[heading].append(line)
