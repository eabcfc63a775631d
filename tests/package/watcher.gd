extends Node
## Watches `level.tscn`, which has no script: the guard must see the player over a low wall, go round it and strike.
## An overlay must show it doing so.

const LIMIT_SECONDS := 20.0
## Real time for the navigation map, which is built on a thread while frames run as fast as they can.
const MAP_MSEC := 5
const MAP_FRAMES := 60
const WALL_HALF_WIDTH := 2.0
const REACH := 2.5

var _states: Array[StringName] = []
var _widest := 0.0
var _overlay := WitsOverlay.new()

@onready var _guard: Node3D = $Level/Guard
@onready var _player: Node3D = $Level/Player


func _ready() -> void:
	add_child(_overlay)
	var brain: AIBrain = $Level/Guard/AIBrain
	brain.state_changed.connect(func(_from: StringName, to: StringName) -> void: _states.append(to))
	brain.attacked.connect(_judge.unbind(2))


func _physics_process(delta: float) -> void:
	if Engine.get_physics_frames() < MAP_FRAMES:
		OS.delay_msec(MAP_MSEC)
	_widest = maxf(_widest, absf(_guard.position.x))
	if Engine.get_physics_frames() * delta > LIMIT_SECONDS:
		_judge(null)


func _judge(struck: Node) -> void:
	var near := _guard.position.distance_to(_player.position) < REACH
	var is_drawn := (_overlay.get_child(0) as MeshInstance3D).mesh.get_surface_count() == 1
	if struck == _player and near and is_drawn and _widest > WALL_HALF_WIDTH and &"chase" in _states:
		print("@@wits passed")
	else:
		print(
			(
				"The guard went through %s, struck %s and is at %s. Drawn: %s"
				% [_states, struck, _guard.position, is_drawn]
			)
		)
	get_tree().quit()
