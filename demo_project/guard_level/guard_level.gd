extends Node3D
## Take the gem, and get back to the green ring.

enum Stage { STEALING, ESCAPING, WON, LOST }

const Hud := preload("res://common/hud.gd")
const Thief := preload("res://guard_level/thief.gd")

## Metres within which the thief has reached the gem or the exit.
const REACH := 1.2

var stage := Stage.STEALING

@onready var _thief: Thief = $Thief
@onready var _gem: Node3D = $Gem
@onready var _exit: Node3D = $Exit
@onready var _hud: Hud = $Hud
@onready var _overlay: WitsOverlay = $WitsOverlay


func _ready() -> void:
	_hud.show_goal("Steal the gem from the north-east room")
	_thief.hurt.connect(_on_thief_hurt)


func _physics_process(delta: float) -> void:
	_gem.rotate_y(2.0 * delta)
	if stage == Stage.STEALING and _has_reached(_gem):
		stage = Stage.ESCAPING
		_gem.scale = Vector3.ONE * 0.5
		_gem.reparent(_thief)
		_gem.position = Vector3.UP * 2.3
		_hud.show_goal("Get back to the green ring in the south-west")
	elif stage == Stage.ESCAPING and _has_reached(_exit):
		stage = Stage.WON
		_hud.show_verdict("You got away with it")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"overlay"):
		_overlay.visible = not _overlay.visible


func _has_reached(place: Node3D) -> bool:
	return (place.global_position - _thief.global_position).slide(Vector3.UP).length() < REACH


func _on_thief_hurt(health: float) -> void:
	_hud.show_health(health)
	if health <= 0.0:
		stage = Stage.LOST
		_hud.show_verdict("Caught")
