@icon("../icons/brain.svg")
class_name WitsImportedBrain
extends AIBrain
## A brain that thinks when its old addon ticked: on every frame, in the scene tree's order and outside the budget. It
## neither senses nor moves until [member update_mode] is Wits.

enum _UpdateMode { IDLE, PHYSICS, MANUAL, WITS }

## As a type, a game's own class of this name would win, so the addon uses the enum itself.
const UpdateMode := _UpdateMode

## When it thinks. With Wits it is an ordinary brain, which follows its [member AIBrain.think_rate] and the budget.
@export var update_mode := _UpdateMode.PHYSICS:
	set(mode):
		update_mode = mode
		if is_node_ready():
			_follow_update_mode()


func _enter_tree() -> void:
	# Both addons draw from the engine's random numbers, which differ in each run.
	if seed == 0 and not Wits.deterministic:
		seed = randi()


func _ready() -> void:
	_follow_update_mode()


func _process(delta: float) -> void:
	update(delta)


func _physics_process(delta: float) -> void:
	update(delta)


## Thinks once, if it is active.
func update(delta: float) -> void:
	if active:
		think(delta)


func _follow_update_mode() -> void:
	callback_mode = CALLBACK_PHYSICS if update_mode == _UpdateMode.WITS else CALLBACK_MANUAL
	if update_mode != _UpdateMode.WITS:
		# Otherwise it would take over the body's navigation agent.
		movement = MOVEMENT_MANUAL
	set_process(update_mode == _UpdateMode.IDLE)
	set_physics_process(update_mode == _UpdateMode.PHYSICS)
