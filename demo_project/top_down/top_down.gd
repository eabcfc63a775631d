extends Node2D
## The guards' game, seen from above: take the gem, and get back to the green square.

const Hud := preload("res://common/hud.gd")
const Thief := preload("res://top_down/thief.gd")

## Pixels within which the thief has reached the gem or the exit.
const REACH := 28.0

@onready var _thief: Thief = $Thief
@onready var _gem: Node2D = $Gem
@onready var _exit: Node2D = $Exit
@onready var _hud: Hud = $Hud
@onready var _overlay: WitsOverlay2D = $WitsOverlay2D


func _ready() -> void:
	_hud.show_goal("Steal the gem from the north-east room")
	_thief.hurt.connect(_on_thief_hurt)


func _physics_process(_delta: float) -> void:
	var has_gem := _gem.get_parent() == _thief
	if (_exit if has_gem else _gem).global_position.distance_to(_thief.global_position) > REACH:
		return
	if has_gem:
		_hud.show_verdict("You got away with it")
	else:
		_gem.reparent(_thief)
		_gem.transform = Transform2D().scaled(Vector2.ONE * 0.6)
		_hud.show_goal("Get back to the green square in the south-west")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"overlay"):
		_overlay.visible = not _overlay.visible


func _on_thief_hurt(health: float) -> void:
	_hud.show_health(health)
	if health <= 0.0:
		_hud.show_verdict("Caught")
