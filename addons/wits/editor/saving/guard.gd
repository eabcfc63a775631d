@tool
extends "../part.gd"
## Watches the files of trees, profiles, queries and grids. It stands between them and the editor's own saving and
## reloading, which would overwrite a file or drop an edit without asking.

## A file's trouble may have changed, or whether it is saved.
signal changed
## The user must decide about a file. [param is_saving] if a save is waiting for that.
signal question_raised(file: _WatchedFile, is_saving: bool)

const _Files := preload("../files.gd")
const _Parts := preload("../parts.gd")
const _Rules := preload("../rules.gd")
const _Scenes := preload("../scenes.gd")
const _Links := preload("links.gd")
const _UnsavedScenes := preload("unsaved_scenes.gd")
const _WatchedFile := preload("watched_file.gd")

var unsaved_scenes: _UnsavedScenes

## By the resource's instance id.
var _files: Dictionary[int, _WatchedFile] = {}
var _links := _Links.new()
var _saver := _Rules.new_saver(_takes_save, _save)
var _is_writing := false
## How the editor reloads files that have changed. It is called for those that are not watched.
var _editor_reloads: Array[Callable] = []
## The node or task that the Inspector showed last.
var _last_holder: WeakRef = weakref(null)


static func is_guarded(resource: Object) -> bool:
	var is_tree_or_query := resource is BehaviorTreeResource or resource is WitsQuery
	return is_tree_or_query or resource is WitsProfile or resource is WitsGrid or resource is WitsGridQuery


func _enter_tree() -> void:
	unsaved_scenes = _UnsavedScenes.new(plugin)
	add_child(unsaved_scenes)
	ResourceSaver.add_resource_format_saver(_saver, true)
	var file_system := EditorInterface.get_resource_filesystem()
	for connection: Dictionary in file_system.resources_reload.get_connections():
		var callable: Callable = connection.callable
		if callable.get_object() and callable.get_object().is_class("EditorNode"):
			_editor_reloads.append(callable)
			file_system.resources_reload.disconnect(callable)
	file_system.resources_reload.connect(_on_resources_reload)
	file_system.filesystem_changed.connect(check_all, CONNECT_DEFERRED)
	EditorInterface.get_file_system_dock().resource_removed.connect(_on_resource_removed)
	EditorInterface.get_inspector().edited_object_changed.connect(_on_inspected)
	plugin.scene_changed.connect(_watch_open_scenes.unbind(1))


func _exit_tree() -> void:
	ResourceSaver.remove_resource_format_saver(_saver)
	var file_system := EditorInterface.get_resource_filesystem()
	for callable in _editor_reloads:
		if file_system and callable.is_valid():
			file_system.resources_reload.connect(callable)


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		check_all.call_deferred()


## The file that [param resource] is saved in. Null if it has none, or if that holds something else, such as a scene.
func watch(resource: Resource) -> _WatchedFile:
	if resource.is_built_in():
		var path := resource.resource_path.get_slice("::", 0)
		resource = ResourceLoader.get_cached_ref(path) if path else null
	if not is_guarded(resource):
		return null
	if not _files.has(resource.get_instance_id()):
		_files[resource.get_instance_id()] = _WatchedFile.new(resource)
		if _files[resource.get_instance_id()].has_saved_links:
			_watch_links(resource)
	return _files[resource.get_instance_id()]


## Notes which node or task the user has opened [param resource] from, if any.
func note_opened(resource: Resource) -> void:
	var file := null if resource.is_built_in() else watch(resource)
	for holder: Object in EditorInterface.get_selection().get_selected_nodes() + [_last_holder.get_ref()]:
		if file and holder and resource in _Parts.held_by(holder):
			file.opener = weakref(holder)


func get_files() -> Array[_WatchedFile]:
	for id: int in _files.keys():
		var resource := _files[id].get_resource()
		if not resource or resource.is_built_in():
			_files.erase(id)
	return _files.values()


## Those with edits that a save had to leave out.
func get_held_back() -> Array[_WatchedFile]:
	return get_files().filter(func(file: _WatchedFile) -> bool: return file.held_back and file.is_unsaved())


## Writes the file, or raises a question. Whether it was written.
func save(file: _WatchedFile) -> bool:
	file.check()
	if file.get_trouble():
		_hold_back(file)
		return false
	return overwrite(file)


## Writes the file, whatever is there.
func overwrite(file: _WatchedFile) -> bool:
	_is_writing = true
	_Links.keep(file.get_resource())
	var is_saved := _Files.save(file.get_resource(), file.get_path()) != null
	_is_writing = false
	if is_saved:
		file.note_saved()
	changed.emit()
	return is_saved


func check_all() -> void:
	for file in get_files():
		# Reloading one file can free the resource of another.
		if file.get_resource():
			file.mend_links(_links)
			if file.check() and file.get_trouble() == _WatchedFile._Trouble.CHANGED:
				question_raised.emit(file, false)
	for resource in _Scenes.get_brains_resources():
		if resource.is_built_in():
			_Links.mend(resource, _links.find_returned(resource))
	changed.emit()


## Counts the files and open scenes that link to [param resource] as edited, once that has another path.
func note_moved(resource: Resource) -> void:
	for file in get_files():
		if resource in _Parts.links_of(file.get_resource()) and not _Files.is_preset(file.get_path()):
			file.note_unsaved()
	for root in EditorInterface.get_open_scene_roots():
		for held in _Scenes.get_brains_resources([root]):
			if held == resource or held.is_built_in() and resource in _Parts.links_of(held):
				unsaved_scenes.add(root)


func _watch_links(resource: Resource) -> void:
	for link in _Parts.links_of(resource):
		if is_guarded(link):
			watch(link)


func _watch_open_scenes() -> void:
	for resource in _Scenes.get_brains_resources():
		if not watch(resource):
			_watch_links(resource)
	changed.emit()


func _takes_save(resource: Resource, path: String) -> bool:
	if _is_writing:
		return false
	if resource is PackedScene:
		for held in _Scenes.get_brains_resources():
			_Links.keep(held)
	path = ProjectSettings.localize_path(path)
	if not is_guarded(resource):
		return false
	_Links.keep(resource)
	var is_known := _files.has(resource.get_instance_id()) or FileAccess.file_exists(path)
	return _Files.is_preset(path) or path == resource.resource_path and is_known


## A save that is held back must pass for done, or the engine would try its own savers next.
func _save(resource: Resource, path: String, flags: int) -> Error:
	if ProjectSettings.localize_path(path) != resource.resource_path:
		_Files.refuse_preset(path)
		return OK
	var file := watch(resource)
	file.check()
	if file.get_trouble():
		# The editor also saves resources that nobody has edited.
		if file.is_unsaved():
			_hold_back(file)
		return OK
	_is_writing = true
	var error := ResourceSaver.save(resource, path, flags)
	_is_writing = false
	if error == OK:
		file.note_saved()
	changed.emit()
	return error


func _hold_back(file: _WatchedFile) -> void:
	file.held_back = file.get_resource()
	question_raised.emit(file, true)
	changed.emit()


func _on_resources_reload(paths: PackedStringArray) -> void:
	var others := PackedStringArray()
	for path in paths:
		var resource := ResourceLoader.get_cached_ref(path)
		if not is_guarded(resource):
			others.append(path)
		elif not _files.has(resource.get_instance_id()):
			var is_edited := EditorInterface.is_object_edited(resource)
			watch(resource).forget_checksum()
			if is_edited:
				watch(resource).note_unsaved()
	for reload in _editor_reloads:
		reload.call(others)
	check_all()


## The dock is about to clear the resource's path, and whatever uses it would then embed it.
func _on_resource_removed(resource: Resource) -> void:
	var users := _Scenes.get_brains_resources().filter(func(held: Resource) -> bool: return held.is_built_in())
	var links: Array[Resource] = []
	for file in get_files():
		links.append_array(_Parts.links_of(file.get_resource()))
	for user: Resource in users:
		links.append_array(_Parts.links_of(user))
	if is_guarded(resource):
		_restore_path.call_deferred(resource, resource.resource_path, watch(resource))
	elif resource in links or resource is Script and resource.get_instance_base_type() == &"WitsTask":
		_restore_path.call_deferred(resource, resource.resource_path, null)


## Only what is guarded goes back into the cache, from where the editor would save it.
func _restore_path(resource: Resource, path: String, file: _WatchedFile) -> void:
	if file:
		_Files.claim_path(resource, path)
		_files[resource.get_instance_id()] = file
	else:
		resource.set_path_cache(path)
	check_all()
	if file and resource in _Scenes.get_brains_resources():
		question_raised.emit(file, false)


func _on_inspected() -> void:
	var object := EditorInterface.get_inspector().get_edited_object()
	if object is Resource:
		watch(object)
	if object is Node or object is WitsTask:
		_last_holder = weakref(object)
		for resource in _Parts.held_by(object):
			var file := watch(resource) if is_guarded(resource) and not resource.is_built_in() else null
			# These open right in the Inspector.
			if file and resource is not BehaviorTreeResource and not file.is_unsaved():
				file.opener = _last_holder
