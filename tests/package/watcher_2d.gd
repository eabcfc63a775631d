extends Node
## Watches `level_2d.tscn`: the guard must see the player across a pit, go round it and strike. Then the game must save
## and load. Nothing here names a 3D class, so it also runs on a template that has none.

const LIMIT_SECONDS := 20.0
## Real time for the navigation map, which is built on a thread.
const MAP_MSEC := 5
const MAP_FRAMES := 60
const PIT_HALF_WIDTH := 64.0
const REACH := 80.0

var _struck: Node

@onready var _guard: Node2D = $Level/Guard
@onready var _player: Node2D = $Level/Player


func _ready() -> void:
	var brain: AIBrain = $Level/Guard/AIBrain
	brain.attacked.connect((func(target: Node) -> void: _struck = target).unbind(2))
	var widest := 0.0
	while not _struck and Engine.get_physics_frames() < LIMIT_SECONDS * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		OS.delay_msec(MAP_MSEC if Engine.get_physics_frames() < MAP_FRAMES else 0)
		widest = maxf(widest, absf(_guard.position.y))
	var near := _guard.position.distance_to(_player.position) < REACH
	var loaded := Wits.load_state(Wits.save_state())
	if _struck == _player and near and widest > PIT_HALF_WIDTH and loaded == OK:
		print("@@wits passed")
	else:
		print("The guard struck %s and is at %s. Loading gave %s" % [_struck, _guard.position, error_string(loaded)])
	get_tree().quit()
