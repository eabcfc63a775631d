@tool
extends "part.gd"
## Clears a node's warning in the Scene dock when its cause goes, which is mostly a change to some other node or file.
##
## Finding a brain's warnings compiles its tree and looks through the level. So only brains that have one are asked
## again, one in each frame, once the edits have paused.

const PAUSE_SECONDS := 0.3
## The signals by which a node tells of a change that is no step in the undo history.
const BAKE_SIGNALS: Array[StringName] = [&"bake_finished", &"navigation_mesh_changed", &"navigation_polygon_changed"]

## The warnings that the dock shows, by the brain's instance id.
var _shown: Dictionary[int, PackedStringArray] = {}
var _waiting: Array[int] = []
var _timer := Timer.new()


func _enter_tree() -> void:
	_timer.one_shot = true
	_timer.timeout.connect(_review)
	add_child(_timer)
	var history := EditorInterface.get_editor_undo_redo()
	for news: Signal in [history.history_changed, history.version_changed, plugin.get_node("Guard").changed]:
		news.connect(review_soon)
	plugin.scene_changed.connect(_on_scene_changed.unbind(1))
	get_tree().node_configuration_warning_changed.connect(_on_warning_changed)


func _process(_delta: float) -> void:
	if _waiting.is_empty():
		set_process(false)
		return
	var id: int = _waiting.pop_back()
	var brain := instance_from_id(id) as AIBrain
	if brain and brain.is_inside_tree():
		var warnings := brain.get_warnings()
		if _shown.get(id) != warnings:
			brain.update_configuration_warnings()
		_shown[id] = warnings


func review_soon() -> void:
	if is_inside_tree():
		_timer.start(PAUSE_SECONDS)


func _review() -> void:
	var root := EditorInterface.get_edited_scene_root()
	_waiting.clear()
	for node: Node in [root] + root.find_children("*", "", true, false) if root else []:
		if node is AIBrain:
			if not _shown.has(node.get_instance_id()) or _shown[node.get_instance_id()]:
				_waiting.append(node.get_instance_id())
		elif node is NavigationRegion3D or node is NavigationRegion2D:
			for news: StringName in BAKE_SIGNALS.filter(node.has_signal):
				if not node.is_connected(news, review_soon):
					node.connect(news, review_soon)
		elif node is PerceptionSensor or node is WitsSensor2D or node is WitsTarget or node is WitsTarget2D:
			node.update_configuration_warnings()
	set_process(true)


func _on_scene_changed() -> void:
	_shown.clear()
	review_soon()


## The dock is about to ask the brain itself, as after a save, and may get new warnings.
func _on_warning_changed(node: Node) -> void:
	_shown.erase(node.get_instance_id())
