@tool
extends RefCounted
## The project's files: finding them as the editor's last scan saw them, and writing them.

const _Dialogs := preload("dialogs.gd")
const _Look := preload("look.gd")
const _Parts := preload("parts.gd")


static func get_folders() -> Array[EditorFileSystemDirectory]:
	var folders: Array[EditorFileSystemDirectory] = [EditorInterface.get_resource_filesystem().get_filesystem()]
	var next := 0
	while next < folders.size():
		for index in folders[next].get_subdir_count():
			folders.append(folders[next].get_subdir(index))
		next += 1
	return folders


static func get_trees() -> PackedStringArray:
	return get_of_type(&"BehaviorTreeResource")


static func get_of_type(type: StringName) -> PackedStringArray:
	var paths := PackedStringArray()
	for folder in get_folders():
		for index in folder.get_file_count():
			if folder.get_file_type(index) == type:
				paths.append(folder.get_file_path(index))
	return paths


static func is_preset(path: String) -> bool:
	return path.simplify_path().begins_with(_Look.addon_path("presets/"))


static func is_text(path: String) -> bool:
	return path.get_extension() in ["tres", "tscn"]


## Some such files load, with both sides mixed.
static func has_conflict_markers(path: String) -> bool:
	var text := "\n" + FileAccess.get_file_as_string(path) if is_text(path) else ""
	return "\n<<<<<<<" in text or "\n>>>>>>>" in text


static func get_missing_dependencies(path: String) -> PackedStringArray:
	var missing := PackedStringArray()
	if not FileAccess.file_exists(path) or has_conflict_markers(path):
		return missing
	# Each is a path, or a uid, a type and the path to fall back on.
	for dependency in ResourceLoader.get_dependencies(path):
		var names := dependency.split("::")
		var id := ResourceUID.text_to_id(names[0])
		var needed := ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else names[-1]
		if not FileAccess.file_exists(needed):
			missing.append(needed)
	return missing


## [param path] if there is no such file, and else one with [param suffix].
static func get_free_path(path: String, suffix: String) -> String:
	var free := path
	var number := 1
	while FileAccess.file_exists(free):
		free = "%s_%s%s.%s" % [path.get_basename(), suffix, str(number) if number > 1 else "", path.get_extension()]
		number += 1
	return free


## Saves a resource as a file of its own, or says why it could not and gives null. A resource of the same class that is
## loaded from there takes the new contents, so that its users keep their link, and is the one that is returned.
static func save(resource: Resource, path: String) -> Resource:
	if is_preset(path):
		refuse_preset(path)
		return null
	var is_new_folder := not DirAccess.dir_exists_absolute(path.get_base_dir())
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var error := ResourceSaver.save(resource, path, ResourceSaver.FLAG_REPLACE_SUBRESOURCE_PATHS)
	if error != OK:
		_Dialogs.tell("%s could not be saved: %s." % [path, error_string(error)], EditorToaster.SEVERITY_ERROR)
		return null
	var loaded := ResourceLoader.get_cached_ref(path)
	if loaded and loaded.get_class() == resource.get_class() and resource is not Script:
		_Parts.assign(loaded, _Parts.state_of(resource))
		resource = loaded
	else:
		claim_path(resource, path)
	# The editor notices a saved file only in a folder that it knows.
	if is_new_folder:
		EditorInterface.get_resource_filesystem().scan()
	return resource


static func refuse_preset(path: String) -> void:
	_Dialogs.tell("%s was not saved, since presets are never written. Choose another folder." % path)


## As [method Resource.take_over_path], which does nothing for a resource that has the path but is not in the cache.
static func claim_path(resource: Resource, path: String) -> void:
	if ResourceLoader.get_cached_ref(resource.resource_path) != resource:
		resource.set_path_cache("")
	resource.take_over_path(path)


## Whether the file at [param path] may refer to the file [param other]. A path in a string is no dependency.
static func may_name(path: String, other: String) -> bool:
	var id := ResourceLoader.get_resource_uid(other) if FileAccess.file_exists(other) else ResourceUID.INVALID_ID
	var text := (
		FileAccess.get_file_as_string(path) if is_text(path) else "\n".join(ResourceLoader.get_dependencies(path))
	)
	return other in text or id != ResourceUID.INVALID_ID and ResourceUID.id_to_text(id) in text
