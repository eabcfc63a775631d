extends WitsImportedBrain
## Ticks in place of a [code]BeehaveTree[/code], and follows its [code]enabled[/code] and [code]tick_rate[/code].

## The [code]process_thread[/code] with which a tree does not tick by itself.
const NO_THREAD := 2
const BEEHAVE_SUCCESS := 0
const BEEHAVE_FAILURE := 1
const BEEHAVE_RUNNING := 2

## The tree whose leaves it runs.
@export var beehave_tree: NodePath

var _tree: Node
var _frames_waited := 0


func _ready() -> void:
	_tree = get_node_or_null(beehave_tree)
	if _tree:
		if not _tree.is_node_ready():
			await _tree.ready
		if _tree.process_thread == UpdateMode.IDLE and update_mode == UpdateMode.PHYSICS:
			update_mode = UpdateMode.IDLE
		_tree.set(&"process_thread", NO_THREAD)
		_tree.tree_enabled.connect(_follow_tree)
		_tree.tree_disabled.connect(_follow_tree)
		behavior_finished.connect(_on_finished)
		_frames_waited = random_int(0, _tree.tick_rate - 1)
		_follow_tree()
	super()


func update(delta: float) -> void:
	if active and is_instance_valid(_tree):
		_frames_waited += 1
		if _frames_waited < _tree.tick_rate:
			return
		_frames_waited = 0
		_tree.status = BEEHAVE_RUNNING
	super(delta)


func _follow_tree() -> void:
	active = _tree.enabled
	if not active:
		interrupt()


func _on_finished(succeeded: bool) -> void:
	if is_instance_valid(_tree):
		_tree.status = BEEHAVE_SUCCESS if succeeded else BEEHAVE_FAILURE
