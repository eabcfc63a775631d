extends CharacterBody3D
## The player, who runs and jumps.

signal hurt(health: float)

const Effects := preload("res://common/effects.gd")
const Figure := preload("res://common/figure.gd")

## Meters a second.
const SPEED := 5.5
## Meters.
const JUMP_HEIGHT := 1.6
## Under true gravity a jump feels slow.
const GRAVITY_SCALE := 2.0
## A jump still counts this many seconds after running off an edge.
const LATE_JUMP := 0.12

var health := 100.0
var _in_air_for := 0.0

@onready var _figure: Figure = $Figure
@onready var _target: WitsTarget = $WitsTarget


func _physics_process(delta: float) -> void:
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var gravity := get_gravity() * GRAVITY_SCALE
	velocity = Vector3(way.x * SPEED, velocity.y, way.y * SPEED) + gravity * delta
	_in_air_for = 0.0 if is_on_floor() else _in_air_for + delta
	if Input.is_action_pressed(&"jump") and _in_air_for < LATE_JUMP:
		_in_air_for = LATE_JUMP
		velocity.y = sqrt(2.0 * gravity.length() * JUMP_HEIGHT)
	move_and_slide()
	if way:
		rotation.y = lerp_angle(rotation.y, atan2(-way.x, -way.y), 14.0 * delta)


func take_hit(damage: float) -> void:
	health -= damage
	_figure.flinch()
	Effects.sparks(get_parent(), _target.global_position, Color.WHITE, 1.5)
	if health <= 0.0:
		_figure.fall()
	hurt.emit(health)
