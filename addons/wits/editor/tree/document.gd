@tool
extends RefCounted
## A tree that is open in the editor. Every edit goes through [method edit].

signal changed
## An edit has made or moved these tasks, and the view should select them.
signal pointed_at(tasks: Array)
## An edit is about to change this other tree too, which should be open so that the user sees it and saves it.
signal reaching(other: BehaviorTreeResource)

const _Dialogs := preload("../dialogs.gd")
const _Kinds := preload("../kinds.gd")
const _Rules := preload("../rules.gd")
const _Slot := preload("slot.gd")
const _Snapshot := preload("snapshot.gd")

var tree: BehaviorTreeResource
var slots: Array[_Slot] = []
var findings: Array = []
## Always false for a tree that is saved as part of a scene.
var is_unsaved := false
## The addresses that were selected, for when its tab is shown again.
var selection := PackedStringArray()

var _saved: _Snapshot
var _is_stale := false
var _gesture := []


func _init(edited: BehaviorTreeResource) -> void:
	tree = edited
	tree.changed.connect(refresh_soon)
	note_saved()


## Makes whatever [param change] does to the tree and its tasks one step of the undo history.
## Edits that follow each other quickly with the same [param gesture], as in dragging a slider, are one step.
## [param others] are the other trees that it changes.
func edit(title: String, change: Callable, gesture := [], others: Array[BehaviorTreeResource] = []) -> void:
	for other in others:
		reaching.emit(other)
	var before := _snapshot(others)
	change.call()
	var after := _snapshot(others)
	var redo := after.without(before)
	if not redo.states.is_empty():
		var history := EditorInterface.get_editor_undo_redo()
		var goes_on := not gesture.is_empty() and gesture == _gesture
		_gesture = gesture
		history.create_action(title, UndoRedo.MERGE_ENDS if goes_on else UndoRedo.MERGE_DISABLE, tree)
		history.add_do_method(redo, &"restore")
		history.add_undo_method(before.without(after), &"restore")
		# A call on the tree marks it as edited, so the editor saves it even after its tab was closed.
		for edited: BehaviorTreeResource in [tree] + others:
			history.add_do_method(edited, &"emit_changed")
			history.add_undo_method(edited, &"emit_changed")
		history.commit_action()
	refresh()


func save() -> bool:
	if tree.is_built_in():
		return EditorInterface.get_edited_scene_root() != null and EditorInterface.save_scene() == OK
	if not _Dialogs.save(tree, tree.resource_path):
		return false
	note_saved()
	return true


func discard_changes() -> void:
	edit("Discard Changes to %s" % _Kinds.file_title(tree), _saved.restore)


func note_saved() -> void:
	_saved = _snapshot()
	refresh()


func slot_of(task: WitsTask) -> _Slot:
	var index := slots.find_custom(func(slot: _Slot) -> bool: return slot.task == task)
	return slots[index] if index >= 0 else null


## Each task at or under [param top], once. With no top, all of the tree's.
func get_tasks(top: _Slot = null) -> Array[WitsTask]:
	var tasks: Dictionary[WitsTask, bool] = {}
	for slot in slots:
		if slot.task and (not top or slot.address == top.address or slot.is_inside(top)):
			tasks[slot.task] = true
	return tasks.keys()


func refresh_soon() -> void:
	if not _is_stale:
		_is_stale = true
		_refresh_if_stale.call_deferred()


func refresh() -> void:
	_is_stale = false
	slots = _Slot.list(tree)
	for task in get_tasks():
		_adopt(task)
	findings = _Rules.get_findings(tree)
	is_unsaved = not tree.is_built_in() and not _Snapshot.of(tree, slots).without(_saved).states.is_empty()
	changed.emit()


func _refresh_if_stale() -> void:
	if _is_stale:
		refresh()


func _snapshot(others: Array[BehaviorTreeResource] = []) -> _Snapshot:
	var snapshot := _Snapshot.of(tree, _Slot.list(tree))
	for other in others:
		snapshot.states.merge(_Snapshot.of(other, _Slot.list(other)).states)
	return snapshot


## The inspector files its undo steps by a resource's path, and would give those of a new task to the open scene.
func _adopt(task: WitsTask) -> void:
	if not task.changed.is_connected(refresh_soon):
		task.changed.connect(refresh_soon)
	while task.resource_path.is_empty() and tree.resource_path:
		var id := "WitsTask_" + Resource.generate_scene_unique_id()
		var path := "%s::%s" % [tree.resource_path.get_slice("::", 0), id]
		if not ResourceLoader.has_cached(path):
			task.resource_scene_unique_id = id
			task.resource_path = path
