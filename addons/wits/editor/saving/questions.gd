@tool
extends "../part.gd"
## What the user is told about a file that cannot simply be saved, and what each answer does.

## [param copy] has been saved. With [param replaces], the user goes on with it in place of [param original].
signal copied(original: Resource, copy: Resource, replaces: bool)

const _Dialogs := preload("../dialogs.gd")
const _Files := preload("../files.gd")
const _Kinds := preload("../kinds.gd")
const _Parts := preload("../parts.gd")
const _Scenes := preload("../scenes.gd")
const _Guard := preload("guard.gd")
const _Links := preload("links.gd")
const _WatchedFile := preload("watched_file.gd")

const TEXTS: Dictionary[_WatchedFile._Trouble, String] = {
	_WatchedFile._Trouble.PRESET: "%s is a preset, and presets are never written. Save a copy to keep edits.",
	_WatchedFile._Trouble.DELETED: "%s has been deleted. Its contents are here until you quit.",
	_WatchedFile._Trouble.UNREADABLE:
	"%s has merge conflict markers, or does not load. Saving would overwrite all that is in it.",
	_WatchedFile._Trouble.CHANGED:
	"%s has changed on disk, and has unsaved edits here. Reload it, or keep yours to save over it?",
	_WatchedFile._Trouble.DROPPED_LINK: "%s uses files that are missing. Saving would drop its links to them:",
}

var guard: _Guard

## The files to ask about, each with whether a save waits for the answer.
var _waiting: Dictionary[_WatchedFile, bool] = {}
var _asked: _WatchedFile


## Some words, and the buttons that go with them.
class _Notice:
	var text: String
	var answers: Dictionary[String, Callable]

	func _init(words: String, buttons: Dictionary[String, Callable] = {}) -> void:
		text = words
		answers = buttons


func _enter_tree() -> void:
	guard = plugin.get_node("Guard")
	guard.question_raised.connect(_on_question_raised)


func _exit_tree() -> void:
	save_unanswered()


## One question at a time, and none while another dialog is up.
func _process(_delta: float) -> void:
	if _waiting.is_empty() or _asked or get_last_exclusive_window() != get_window():
		return
	var file: _WatchedFile = _waiting.keys()[0]
	if file not in guard.get_files() or not file.get_trouble():
		_waiting.erase(file)
		return
	_asked = file
	var notice := _describe(file, _waiting[file])
	_Dialogs.ask(notice.text, notice.answers).tree_exited.connect(_on_question_closed)


## All that the user should know of the file that [param resource] is saved in, and of the files that it uses.
func get_notices(resource: Resource, links: Array[Resource] = _Parts.links_of(resource)) -> Array[_Notice]:
	var notices: Array[_Notice] = []
	var file := guard.watch(resource)
	if file and file.get_trouble():
		notices.append(_describe(file, false))
	var named := PackedStringArray()
	for link in links:
		var path := link.resource_path
		if path in named or not _Links.is_missing(link):
			continue
		named.append(path)
		if _Links.is_stand_in(link):
			notices.append(_Notice.new("%s is missing. The link and its values are kept until it is back." % path))
		else:
			var text := "%s, which this uses, has been deleted. Its contents are here until you quit." % path
			notices.append(_Notice.new(text, {"Save As...": ask_to_save_as.bind(link)}))
	return notices


## Save & Quit does not wait for an answer, so what it could not save goes into a new file.
func save_unanswered() -> void:
	for file: _WatchedFile in _waiting:
		if _waiting[file] and file.held_back and file.is_unsaved():
			ResourceSaver.save(
				file.held_back.duplicate(true), _Files.get_free_path(_copy_path(file.held_back), "unsaved")
			)


func ask_for_copy(resource: Resource) -> void:
	var then := func(path: String) -> void: save_copy(resource, path)
	_Dialogs.ask_where_to_save("Save a Copy", _Files.get_free_path(_copy_path(resource), "copy"), then)


## A preset's edits move to the copy, and so does the node or task that it was opened from.
func save_copy(resource: Resource, path: String) -> void:
	var file := guard.watch(resource)
	var copy := _Files.save(resource.duplicate(true), path)
	if not copy:
		return
	guard.check_all()
	var is_preset := file != null and file.get_trouble() == _WatchedFile._Trouble.PRESET and not resource.is_built_in()
	if is_preset:
		file.discard_edits()
		_move(file.opener.get_ref(), resource, copy)
	copied.emit(resource, copy, is_preset)
	guard.changed.emit()


## For a resource whose file was deleted.
func ask_to_save_as(resource: Resource) -> void:
	_Dialogs.ask_where_to_save("Save As", resource.resource_path, func(path: String) -> void: save_as(resource, path))


## All that uses the resource follows it to [param path].
func save_as(resource: Resource, path: String) -> void:
	var old_path := resource.resource_path
	if path == old_path and _Guard.is_guarded(resource):
		guard.overwrite(guard.watch(resource))
		return
	var saved := _Files.save(resource, path)
	if saved == resource and path != old_path:
		guard.note_moved(resource)
	guard.check_all()


func _describe(file: _WatchedFile, is_saving: bool) -> _Notice:
	var resource := file.get_resource()
	var notice := _Notice.new(TEXTS[file.get_trouble()] % file.get_path())
	var copy := ask_for_copy.bind(resource)
	var overwrite := guard.overwrite.bind(file)
	match file.get_trouble():
		_WatchedFile._Trouble.PRESET:
			notice.answers = {"Save a Copy...": copy}
		_WatchedFile._Trouble.DELETED:
			notice.answers = {"Save As...": ask_to_save_as.bind(resource)}
		_WatchedFile._Trouble.CHANGED:
			# The first is the default, and only a reload can be undone.
			notice.answers = {"Reload": _then_show.bind(file.reload), "Keep Mine": _then_show.bind(file.keep_edits)}
			if is_saving:
				notice.answers["Keep Mine"] = overwrite
		_WatchedFile._Trouble.UNREADABLE, _WatchedFile._Trouble.DROPPED_LINK:
			notice.answers = {"Save a Copy...": copy}
			if is_saving:
				notice.answers["Overwrite"] = overwrite
	if file.get_trouble() == _WatchedFile._Trouble.DROPPED_LINK:
		notice.text += " " + ", ".join(file.dropped_links)
	if is_saving and file.get_trouble() != _WatchedFile._Trouble.CHANGED:
		notice.answers["Discard Edits"] = _then_show.bind(file.discard_edits)
	return notice


func _then_show(action: Callable) -> void:
	action.call()
	guard.changed.emit()


func _copy_path(resource: Resource) -> String:
	var path := resource.resource_path
	var folder := "res://" if resource.is_built_in() or _Files.is_preset(path) else path.get_base_dir()
	return folder.path_join(_Kinds.file_title(resource).validate_filename() + ".tres")


func _move(holder: Object, preset: Resource, copy: Resource) -> void:
	var changes := _Parts.replacing(holder, preset, copy) if holder else {}
	var root := _Scenes.root_of(holder) if holder is Node else null
	if changes.is_empty() or holder is Node and not root:
		return
	if root and root != EditorInterface.get_edited_scene_root():
		# The undo history takes no node of a scene at the back.
		_Parts.assign(holder, changes)
		guard.unsaved_scenes.add(root)
	else:
		var history := EditorInterface.get_editor_undo_redo()
		history.create_action("Use " + copy.resource_path.get_file(), UndoRedo.MERGE_DISABLE, holder)
		for property: String in changes:
			history.add_do_property(holder, property, changes[property])
			history.add_undo_property(holder, property, holder.get(property))
		history.commit_action()
	var user: String = holder.name if holder is Node else _Kinds.title_of(holder)
	_Dialogs.tell("%s now uses %s." % [user, copy.resource_path], EditorToaster.SEVERITY_INFO)


func _on_question_raised(file: _WatchedFile, is_saving: bool) -> void:
	_waiting[file] = is_saving or _waiting.get(file, false)


func _on_question_closed() -> void:
	# When the editor quits, the dialog goes unanswered.
	_forget_question.call_deferred()


func _forget_question() -> void:
	_waiting.erase(_asked)
	_asked = null
