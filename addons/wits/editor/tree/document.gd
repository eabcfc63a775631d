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
const _TaskIds := preload("task_ids.gd")
const _Tracker := preload("tracker.gd")

## Copying a task for undo takes about 0.03 ms, so a large tree is copied over its first frames.
const COPIES_IN_A_FRAME := 300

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
## The tree and the state whose double click led here, as weak references. Empty if none did.
var way_out: Array[WeakRef] = []

var _contents_when_opened := []
## What [member file] holds, which must stay in memory to be saved.
var _whole: Resource
var _is_stale := false
var _is_editing := false
var _may_lack_ids := true
var _gesture := []
## The resources that the edits of this gesture have changed.
var _gestured := []
var _tracker: _Tracker
## The first place of each task.
var _slots_by_task: Dictionary[WitsTask, _Slot] = {}


func _init(edited: BehaviorTreeResource, files: _Guard = null) -> void:
	tree = edited
	guard = files
	# The guard has done so for a file that it watches.
	if not (guard and guard.watch(tree)):
		_Links.keep(tree)
	_tracker = _Tracker.new([tree])
	tree.changed.connect(refresh_soon)
	_take_in(_tracker.start())
	if slots.size() <= COPIES_IN_A_FRAME:
		_tracker.copy_states()
	_announce()
	_contents_when_opened = _tracker.contents


## Does a frame's share of what the first edit would otherwise wait for. Whether more is left.
func work_ahead() -> bool:
	# A change must be taken in before its task is copied, or the copy would hide it.
	return _is_stale or _tracker.copy_states(COPIES_IN_A_FRAME)


## Makes whatever [param change] does to the tree and its tasks one step of the undo history, with any edits inside it.
## Edits that follow each other quickly with the same [param gesture], as in dragging a slider, are one step.
## [param others] are the other resources that it changes. [param steps] is given the history, to add to the step.
func edit(title: String, change: Callable, gesture := [], others: Array[Resource] = [], steps := Callable()) -> void:
	if _is_editing:
		change.call()
		return
	for other in others:
		if other is BehaviorTreeResource:
			reaching.emit(other)
	var outside := _Tracker.new(others)
	outside.update()
	if _is_stale:
		_catch_up()
	_tracker.copy_states()
	_is_editing = true
	change.call()
	_is_editing = false
	var step := _catch_up()
	step.append(outside.update())
	if not step.is_empty():
		if _may_lack_ids and _TaskIds.fill(get_tasks()):
			step.append(_catch_up())
		_may_lack_ids = false
		var history := EditorInterface.get_editor_undo_redo()
		var goes_on := not gesture.is_empty() and gesture == _gesture
		if goes_on:
			# A step that goes on keeps only its last redo, which must also hold the ids that its first gave.
			step.after.states.merge(_tracker.recall(_gestured).states)
		_gesture = gesture
		_gestured = step.after.states.keys()
		history.create_action(title, UndoRedo.MERGE_ENDS if goes_on else UndoRedo.MERGE_DISABLE, tree)
		history.force_fixed_history()
		history.add_do_method(step.after, &"restore")
		history.add_undo_method(step.before, &"restore")
		# A call on the tree marks it as edited, so the editor saves it even after its tab was closed.
		for edited: Resource in [tree] + others:
			history.add_do_method(edited, &"emit_changed")
			history.add_undo_method(edited, &"emit_changed")
		if steps:
			steps.call(history)
		step.after.is_in_place = true
		history.commit_action()
		step.after.is_in_place = false
	_announce()


## The Inspector's own fields do not go through [method edit], so a tree that only they changed gets its ids here.
func prepare_to_save() -> void:
	if file.is_unsaved() if file else _Parts.contents_of(tree) != _contents_when_opened:
		_catch_up()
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
	return _slots_by_task.get(task)


## Each of the tree's tasks, once.
func get_tasks() -> Array[WitsTask]:
	return _slots_by_task.keys()


## Each task at or under [param tops], once.
func get_tasks_under(tops: Array[_Slot]) -> Array[WitsTask]:
	var inside: Dictionary[String, bool] = {}
	var tasks: Dictionary[WitsTask, bool] = {}
	for top in tops:
		inside[top.address] = true
	for slot in slots:
		if slot.task and (inside.has(slot.address) or slot.above and inside.has(slot.above.address)):
			inside[slot.address] = true
			tasks[slot.task] = true
	return tasks.keys()


## For each task, a number that changes with any of its properties.
func get_stamps() -> Dictionary[Resource, int]:
	return _tracker.stamps


## The files that the tree uses.
func get_links() -> Array[Resource]:
	return _tracker.links


func refresh_soon() -> void:
	if not _is_stale:
		_is_stale = true
		_refresh_if_stale.call_deferred()


func refresh() -> void:
	_catch_up()
	_announce()


## Refreshes after an undo or a redo. If that changed the tree, [member selection] becomes the tasks that came back, or
## else those that changed, and this returns true.
func follow_history() -> bool:
	var step := _catch_up()
	var came := PackedStringArray()
	var altered := PackedStringArray()
	for part in step.after.states:
		var slot := slot_of(part as WitsTask)
		if slot and not step.before.states.has(part):
			if not step.after.states.has(slot.holder) or step.before.states.has(slot.holder):
				came.append(slot.address)
		elif slot and step.list_altered(part) != ["task_uid"]:
			altered.append(slot.address)
	if came or altered:
		selection = came if came else altered
	_announce()
	return not step.is_empty()


func _refresh_if_stale() -> void:
	if _is_stale:
		refresh()


## Takes in what has changed since the last call, and returns that.
func _catch_up() -> _Tracker._Change:
	return _take_in(_tracker.update())


func _take_in(change: _Tracker._Change) -> _Tracker._Change:
	var moves_tasks := func(part: Resource) -> bool: return change.alters(part, "root" if part == tree else "children")
	if slots.is_empty() or change.after.states.keys().any(moves_tasks):
		slots = _Slot.list(tree)
		_slots_by_task = {}
		for slot in slots:
			if slot.task and not _slots_by_task.has(slot.task):
				_slots_by_task[slot.task] = slot
	for part in change.after.states:
		if part is WitsTask and _slots_by_task.has(part):
			_adopt(part)
			_may_lack_ids = _may_lack_ids or not change.before.states.has(part) or change.alters(part, "task_uid")
	return change


func _announce() -> void:
	_is_stale = false
	findings = _Rules.get_findings(tree)
	file = guard.watch(tree) if guard else null
	_whole = file.get_resource() if file else null
	is_unsaved = file != null and file.is_unsaved(_tracker.contents if _whole == tree else [])
	changed.emit()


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
