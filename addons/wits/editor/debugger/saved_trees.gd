@tool
extends RefCounted
## Finds the tree files that have changed, whatever wrote them.

const _Files := preload("../files.gd")

var _sums: Dictionary[String, String] = {}


## Those whose contents differ from what the last call saw.
func find_changed() -> PackedStringArray:
	var changed := PackedStringArray()
	for path in _Files.get_trees():
		var sum := FileAccess.get_md5(path)
		if sum and _sums.get(path, sum) != sum:
			changed.append(path)
		_sums[path] = sum
	return changed
