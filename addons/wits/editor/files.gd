@tool
extends RefCounted
## The project's files, as the editor's last scan saw them.


static func get_folders() -> Array[EditorFileSystemDirectory]:
	var folders: Array[EditorFileSystemDirectory] = [EditorInterface.get_resource_filesystem().get_filesystem()]
	var next := 0
	while next < folders.size():
		for index in folders[next].get_subdir_count():
			folders.append(folders[next].get_subdir(index))
		next += 1
	return folders


static func get_trees() -> PackedStringArray:
	var paths := PackedStringArray()
	for folder in get_folders():
		for index in folder.get_file_count():
			if folder.get_file_type(index) == &"BehaviorTreeResource":
				paths.append(folder.get_file_path(index))
	return paths
