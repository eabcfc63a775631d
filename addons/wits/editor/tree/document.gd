@tool
extends RefCounted
## A tree that is open in the editor. Every edit goes through [method edit].

signal changed
## An edit has made or moved these tasks, and the view should select them.
signal pointed_at(tasks: Array)
## An edit is about to change this other tree too, which should be open so that the user sees it and saves it.
signal reaching(other: BehaviorTreeResource)

const _Links := preload("../saving/links.gd")
const _Parts := preload("../parts.gd")
const _Rules := preload("../rules.gd")
const _Guard := preload("../saving/guard.gd")
const _WatchedFile := preload("../saving/watched_file.gd")
const _Slot := preload("slot.gd")
const _Snapshot := preload("snapshot.gd")
const _TaskIds := preload("task_ids.gd")

var tree: BehaviorTreeResource
var guard: _Guard
## Its own file, or that of the tree that it is built into. Null for a tree in a scene.
var file: _WatchedFile
var slots: Array[_Slot] = []
var findings: Array = []
## Always false for a tree that is saved as part of a scene.
var is_unsaved := false
## The addresses that were selected, for when its tab is shown again.
var selection := PackedStringArray()

var _contents_when_opened := []
## What [member file] holds, which must stay in memory to be saved.
var _whole: Resource
var _is_stale := false
var _gesture := []


func _init(edited: BehaviorTreeResource, files: _Guard = null) -> void:
	tree = edited
	guard = files
	_Links.keep(tree)
	_contents_when_opened = _Parts.contents_of(tree)
	tree.changed.connect(refresh_soon)
	refresh()


## Makes whatever [param change] does to the tree and its tasks one step of the undo history.
## Edits that follow each other quickly with the same [param gesture], as in dragging a slider, are one step.
## [param others] are the other resources that it changes. [param steps] is given the history, to add to the step.
func edit(title: String, change: Callable, gesture := [], others: Array[Resource] = [], steps := Callable()) -> void:
	for other in others:
		if other is BehaviorTreeResource:
			reaching.emit(other)
	var before := _snapshot(others)
	change.call()
	var after := _snapshot(others)
	if not after.without(before).states.is_empty():
		slots = _Slot.list(tree)
		after.states.merge(_Snapshot.of(_TaskIds.fill(get_tasks())).states, true)
		var history := EditorInterface.get_editor_undo_redo()
		var goes_on := not gesture.is_empty() and gesture == _gesture
		_gesture = gesture
		history.create_action(title, UndoRedo.MERGE_ENDS if goes_on else UndoRedo.MERGE_DISABLE, tree)
		history.force_fixed_history()
		# A step that goes on keeps only its last redo, which must also hold the ids that its first gave.
		history.add_do_method(after if goes_on else after.without(before), &"restore")
		history.add_undo_method(before.without(after), &"restore")
		# A call on the tree marks it as edited, so the editor saves it even after its tab was closed.
		for edited: Resource in [tree] + others:
			history.add_do_method(edited, &"emit_changed")
			history.add_undo_method(edited, &"emit_changed")
		if steps:
			steps.call(history)
		history.commit_action()
	refresh()


## The Inspector's own fields do not go through [method edit], so a tree that only they changed gets its ids here.
func prepare_to_save() -> void:
	if file.is_unsaved() if file else _Parts.contents_of(tree) != _contents_when_opened:
		slots = _Slot.list(tree)
		_TaskIds.fill(get_tasks())


func save() -> bool:
	prepare_to_save()
	if not file:
		return EditorInterface.get_edited_scene_root() != null and EditorInterface.save_scene() == OK
	var is_saved := guard.save(file)
	refresh()
	return is_saved


## Whether it was built into a scene that is not open, or into a tree that no longer has it. Nothing saves such a tree.
func is_cut_off() -> bool:
	if file:
		return tree not in _Parts.list(_whole) if tree.is_built_in() else false
	var path := tree.resource_path.get_slice("::", 0)
	return path.get_extension() in ["tscn", "scn"] and path not in EditorInterface.get_open_scenes()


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
	file = guard.watch(tree) if guard else null
	_whole = file.get_resource() if file else null
	is_unsaved = file != null and file.is_unsaved()
	changed.emit()


func _refresh_if_stale() -> void:
	if _is_stale:
		refresh()


func _snapshot(others: Array[Resource]) -> _Snapshot:
	var resources: Array[Resource] = []
	for whole: Resource in [tree] + others:
		resources.append_array(_Parts.list(whole))
	# A task with a file of its own is no part of the tree.
	for slot in _Slot.list(tree):
		if slot.task:
			resources.append(slot.task)
	return _Snapshot.of(resources)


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
