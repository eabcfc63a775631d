@tool
extends RefCounted
## Links the panel to the tree editor: lights the tree in front for the selected agent, and opens a row's task.

const _Counterparts := preload("counterparts.gd")
const _Dialogs := preload("../dialogs.gd")
const _Look := preload("../look.gd")
const _Screen := preload("../tree/screen.gd")
const _Slot := preload("../tree/slot.gd")
const _Watch := preload("watch.gd")

## Says which agent the tree is lit for. It is hidden while the tree is not lit.
var badge := Button.new()

var _watch: _Watch
var _screen: _Screen
## The source's instance id and the tree's number in it, for which [member _places] were found.
var _paired := []
var _places: Array[Dictionary] = []


func _init(watch: _Watch, screen: _Screen) -> void:
	_watch = watch
	_screen = screen
	_Look.dress(badge, &"Play", "The tree is lit for this agent, at this moment. Choose them in the Agents panel.")
	badge.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	badge.hide()
	screen.tabs.add_child(badge)
	watch.changed.connect(_light)
	screen.tabs.switched.connect(_on_document_changed)
	screen.tabs.edited.connect(_on_document_changed)
	screen.visibility_changed.connect(watch.mark_stale)


## Whether the tree editor needs the watch to be refreshed.
func is_showing() -> bool:
	var is_in_sight := _screen.tabs.current != null and _screen.is_visible_in_tree()
	return is_in_sight and (_watch.source != _watch.open_scene or badge.visible)


## Selects a task of an agent's own tree, whose subtrees are opened in [param slot].
func open_slot(slot: _Slot) -> void:
	var root := slot
	while root.holder is WitsTask:
		root = root.above
	_show(root.holder, slot.task)


## Selects the task with this index in the selected agent's recorded tree. For a state's action, or a task that is gone,
## it selects the nearest task around it.
func open_recorded(index: int) -> void:
	var recorded := _watch.source.get_tree(_watch.agent.tree)
	while index >= 0:
		var root := index
		while root > 0 and not recorded.tasks[root].root_of:
			root = recorded.tasks[root].parent
		var tree := _find_tree(recorded.tasks[root])
		var pairs: Dictionary = _Counterparts.find(recorded.tasks, root, _Slot.list(tree)) if tree else {}
		while index >= root and not pairs.has(index):
			index = recorded.tasks[index].parent
		if pairs.has(index):
			_show(tree, pairs[index].task)
			return
	_Dialogs.tell("This task is from %s, and no tree in this project has it." % recorded.label)


func _show(tree: BehaviorTreeResource, task: WitsTask) -> void:
	EditorInterface.edit_resource(tree)
	_screen.tabs.open(tree)
	_screen.tabs.current.pointed_at.emit([task])


func _find_tree(root: Dictionary) -> BehaviorTreeResource:
	for document in _screen.tabs.documents:
		if _Counterparts.is_root_of(root, document.tree):
			return document.tree
	var file: String = root.root_of.get_slice("::", 0)
	if not file.begins_with("res://") or not ResourceLoader.exists(file):
		return null
	if file.get_extension() in ["tscn", "scn"]:
		EditorInterface.open_scene_from_path(file)
	# What is built into a file stays in the cache only while something holds that.
	var whole := load(file)
	return (whole if file == root.root_of else ResourceLoader.get_cached_ref(root.root_of)) as BehaviorTreeResource


func _on_document_changed() -> void:
	_paired = []
	_light()


func _light() -> void:
	var agent := _watch.agent
	var pairs := _get_pairs()
	var by_address := {}
	var by_task := {}
	for index: int in pairs:
		if index < agent.statuses.size() and agent.statuses[index] != 0:
			by_address[pairs[index].address] = agent.statuses[index]
			by_task[pairs[index].task] = agent.statuses[index]
	var came_from := {}
	for index in range(0, agent.transitions.size() if pairs else 0, 2):
		if pairs.has_all([agent.transitions[index], agent.transitions[index + 1]]):
			came_from[pairs[agent.transitions[index + 1]].task] = pairs[agent.transitions[index]].task
	if pairs or badge.visible:
		_screen.tasks.show_statuses(by_address)
		_screen.diagrams.show_statuses(by_task, came_from)
	badge.visible = not pairs.is_empty()
	if pairs:
		badge.text = "%s  ·  %s" % [agent.name, "live" if _watch.is_live() else "%.2f s" % _watch.time]


## Of the places where the agent runs the tree in front: the first that is running, or else the last that has run.
func _get_pairs() -> Dictionary:
	var document := _screen.tabs.current
	var agent := _watch.agent
	if not document or not agent.get("tree") or not _screen.is_visible_in_tree():
		return {}
	if _paired != [_watch.source.get_instance_id(), agent.tree]:
		_paired = [_watch.source.get_instance_id(), agent.tree]
		var tasks: Array = _watch.source.get_tree(agent.tree).get("tasks", [])
		_places = _Counterparts.find_all(tasks, document.tree, document.slots)
	var best := {}
	for pairs in _places:
		var top: int = pairs.keys()[0] if pairs else agent.statuses.size()
		var status: int = agent.statuses[top] if top < agent.statuses.size() else 0
		if status == WitsTask.RUNNING:
			return pairs
		best = pairs if status != 0 or best.is_empty() else best
	return best
