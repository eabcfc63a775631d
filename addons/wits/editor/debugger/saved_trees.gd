@tool
extends RefCounted
## Finds the tree files that have changed, whatever wrote them.

var _sums: Dictionary[String, String] = {}


## Those whose contents differ from what the last call saw.
func find_changed() -> PackedStringArray:
	var changed := PackedStringArray()
	var folders: Array[EditorFileSystemDirectory] = [EditorInterface.get_resource_filesystem().get_filesystem()]
	while not folders.is_empty():
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for index in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index in folder.get_file_count():
			if folder.get_file_type(index) == &"BehaviorTreeResource":
				var path := folder.get_file_path(index)
				var sum := FileAccess.get_md5(path)
				if sum and _sums.get(path, sum) != sum:
					changed.append(path)
				_sums[path] = sum
	return changed
