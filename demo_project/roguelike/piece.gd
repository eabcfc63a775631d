extends Node2D
## The hero or a monster. It is on its cell at once, and its figure glides after it.

signal hurt(health: float)

const Figure := preload("res://common/pixel_figure.gd")
const Piece := preload("res://roguelike/piece.gd")

## Pixels a second.
const GLIDE := 260.0

@export var health := 2.0
@export var damage := 1.0

@onready var _figure: Figure = $Figure
@onready var _shown_at := position


func _process(delta: float) -> void:
	if _shown_at.x != position.x:
		_figure.flip_h = position.x < _shown_at.x
	_shown_at = _shown_at.move_toward(position, GLIDE * delta)
	_figure.position = _shown_at - position


func strike(other: Piece) -> void:
	_figure.flip_h = other.position.x < position.x
	_figure.play(&"attack", 4.0)
	create_tween().tween_callback(_figure.play.bind(&"idle")).set_delay(0.3)
	other.take_hit(damage)


func take_hit(amount: float) -> void:
	health -= amount
	_figure.flinch()
	hurt.emit(health)
