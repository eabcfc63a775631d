extends CharacterBody2D
## The player. Its `WitsTarget2D` lets guards see it, and its `WitsNoiseEmitter2D` makes footsteps from its speed.

signal hurt(health: float)

const Figure := preload("res://common/figure_2d.gd")

## Pixels a second. Sneaking is slow enough to be silent.
const SNEAK_SPEED := 44.0
const WALK_SPEED := 96.0
const RUN_SPEED := 154.0

var health := 100.0

@onready var _figure: Figure = $Figure


func _physics_process(delta: float) -> void:
	var speed := RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = way * (SNEAK_SPEED if Input.is_action_pressed(&"crouch") else speed)
	move_and_slide()
	if way:
		_figure.rotation = lerp_angle(_figure.rotation, way.angle(), 14.0 * delta)


func take_hit(damage: float) -> void:
	health -= damage
	_figure.flinch()
	hurt.emit(health)
