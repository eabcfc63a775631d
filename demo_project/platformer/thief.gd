extends CharacterBody2D
## The player. It runs, jumps, and drops through planks.

signal hurt(health: float)

const Figure := preload("res://common/pixel_figure.gd")

## Pixels a second.
const RUN_SPEED := 170.0
const JUMP_SPEED := 400.0

var health := 100.0

@onready var _figure: Figure = $Figure


func _physics_process(delta: float) -> void:
	velocity = Vector2(Input.get_axis(&"move_left", &"move_right") * RUN_SPEED, velocity.y + get_gravity().y * delta)
	if is_on_floor() and Input.is_action_just_pressed(&"jump"):
		velocity.y = -JUMP_SPEED
	elif is_on_floor() and Input.is_action_just_pressed(&"move_down"):
		position.y += 2.0
	move_and_slide()
	_figure.flip_h = velocity.x < 0.0 if velocity.x else _figure.flip_h
	_figure.play(&"jump" if not is_on_floor() else &"walk" if velocity.x else &"idle")


func take_hit(damage: float) -> void:
	health -= damage
	_figure.flinch()
	hurt.emit(health)
