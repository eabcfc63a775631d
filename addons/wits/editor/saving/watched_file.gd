@tool
extends RefCounted
## The file of a tree, a profile, a query or a grid, and how it differs from the resource in memory.

## Why the file may not be written without a question.
enum _Trouble { NONE, PRESET, DELETED, UNREADABLE, CHANGED, DROPPED_LINK }

const _Files := preload("../files.gd")
const _Parts := preload("../parts.gd")
const _Snapshot := preload("../tree/snapshot.gd")
const _Links := preload("links.gd")

## The node or task that the user came from.
var opener: WeakRef = weakref(null)
## The resource, while it has edits that a save had to leave out. Nothing else may be keeping it in memory.
var held_back: Resource
var dropped_links := PackedStringArray()
var has_saved_links := false

var _resource: WeakRef
var _saved_contents := []
var _saved_sum := ""
## The path and checksum that [member _disk_trouble] was found for.
var _checked := []
var _disk_trouble := _Trouble.NONE


func _init(resource: Resource) -> void:
	_resource = weakref(resource)
	note_saved()
	if _Files.is_preset(get_path()):
		_saved_contents = _contents_on_disk()
	elif not _saved_sum or _Files.has_conflict_markers(get_path()):
		forget_checksum()
		check()


## Null once it is freed.
func get_resource() -> Resource:
	return _resource.get_ref()


func get_path() -> String:
	return get_resource().resource_path


func get_trouble() -> _Trouble:
	if _disk_trouble:
		return _disk_trouble
	if _Files.is_preset(get_path()):
		return _Trouble.PRESET
	return _Trouble.DROPPED_LINK if dropped_links else _Trouble.NONE


## A caller that has just read the resource's [param contents] can pass them.
func is_unsaved(contents := []) -> bool:
	return (contents if contents else _Parts.contents_of(get_resource())) != _saved_contents


## The file and the resource now say the same.
func note_saved() -> void:
	var walk := _Links.keep(get_resource())
	_saved_contents = [walk.contents]
	has_saved_links = not walk.links.is_empty()
	held_back = null
	_accept_disk()
	dropped_links = _Links.find_dropped(get_resource())


## The resource counts as edited, and the next save of a scene includes it.
func note_unsaved() -> void:
	_saved_contents = []
	held_back = get_resource()


## The next [method check] reads the file, even if it is as it was.
func forget_checksum() -> void:
	_saved_sum = "?"
	_checked = []


## Looks at the file, and takes what has changed there if no edit would be lost. Whether there was news.
func check() -> bool:
	var sum := _read_sum()
	if dropped_links and not _disk_trouble and Array(dropped_links).all(FileAccess.file_exists) and not is_unsaved():
		return reload()
	if _checked == [get_path(), sum]:
		return false
	_checked = [get_path(), sum]
	if sum.is_empty():
		_disk_trouble = _Trouble.DELETED
	elif sum == _saved_sum:
		_disk_trouble = _Trouble.NONE
	else:
		_compare_with(_read())
	return true


## Takes the file's contents, if it loads. Undo brings back the edits that this replaces.
func reload() -> bool:
	var fresh := _read()
	if fresh:
		_take(fresh)
	return fresh != null


## Where the file does not load there is nothing to go back to, and the edits just stop counting.
func discard_edits() -> void:
	if not reload():
		_saved_contents = _Parts.contents_of(get_resource())
		held_back = null


## Lets the next save replace what has changed in the file.
func keep_edits() -> void:
	note_unsaved()
	_accept_disk()


## Points its links at the files that have come back, which is no edit.
func mend_links(links: _Links) -> void:
	var returned := links.find_returned(get_resource())
	var was_saved := not returned.is_empty() and not is_unsaved()
	_Links.mend(get_resource(), returned)
	if was_saved:
		_saved_contents = _Parts.contents_of(get_resource())


func _compare_with(fresh: Resource) -> void:
	if not fresh:
		_disk_trouble = _Trouble.UNREADABLE
		return
	var contents := _Parts.contents_of(fresh)
	if contents == _Parts.contents_of(get_resource()):
		note_saved()
	elif contents == _saved_contents:
		_accept_disk()
	elif is_unsaved():
		_disk_trouble = _Trouble.CHANGED
	else:
		_take(fresh)


func _take(fresh: Resource) -> void:
	var resource := get_resource()
	var before := _Snapshot.of([resource])
	var had_edits := is_unsaved()
	# The editor finds edited parts, and the file that they belong to, through the cache.
	for part: Resource in _Parts.list(fresh).slice(1):
		_Files.claim_path(part, part.resource_path)
	_Parts.assign(resource, _Parts.state_of(fresh))
	if had_edits:
		var history := EditorInterface.get_editor_undo_redo()
		history.create_action("Reload " + get_path().get_file(), UndoRedo.MERGE_DISABLE, resource)
		history.add_do_method(_Snapshot.of([resource]), &"restore")
		history.add_undo_method(before, &"restore")
		history.commit_action(false)
	EditorInterface.set_object_edited(resource, false)
	note_saved()
	resource.notify_property_list_changed()


func _accept_disk() -> void:
	_saved_sum = _read_sum()
	_checked = [get_path(), _saved_sum]
	_disk_trouble = _Trouble.NONE


func _read_sum() -> String:
	return FileAccess.get_md5(get_path()) if FileAccess.file_exists(get_path()) else ""


func _contents_on_disk() -> Array:
	var fresh := _read()
	return _Parts.contents_of(fresh) if fresh else []


## Null unless the file loads as the same class.
func _read() -> Resource:
	if not FileAccess.file_exists(get_path()) or _Files.has_conflict_markers(get_path()):
		return null
	var fresh := ResourceLoader.load(get_path(), "", ResourceLoader.CACHE_MODE_IGNORE)
	if not fresh or fresh.get_class() != get_resource().get_class():
		return null
	_Links.keep(fresh)
	return fresh
