extends CharacterBody3D
## The player. Its `WitsTarget` lets guards see it, and its `NoiseEmitter` makes footsteps from its speed.

signal hurt(health: float)

const Effects := preload("res://common/effects.gd")
const Figure := preload("res://common/figure.gd")
const Stone := preload("res://guard_level/stone.gd")

const CROUCH_SPEED := 1.6
const WALK_SPEED := 3.0
const RUN_SPEED := 4.8
const CROUCH_SCALE := 0.55
const CROUCH_VISIBILITY := 0.6
const THROW_VELOCITY := Vector3(0, 4, -9)
const SECONDS_BETWEEN_RIPPLES := 0.45

var health := 100.0
var _ripple_in := 0.0

@onready var _figure: Figure = $Figure
@onready var _target: WitsTarget = $WitsTarget
@onready var _feet: NoiseEmitter = $NoiseEmitter
@onready var _chest_height := _target.position.y


func _physics_process(delta: float) -> void:
	var crouches := Input.is_action_pressed(&"crouch")
	var runs := Input.is_action_pressed(&"run") and not crouches
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var speed := CROUCH_SPEED if crouches else (RUN_SPEED if runs else WALK_SPEED)
	velocity = Vector3(way.x * speed, velocity.y, way.y * speed) + get_gravity() * delta
	move_and_slide()
	if way:
		rotation.y = lerp_angle(rotation.y, atan2(-way.x, -way.y), 14.0 * delta)

	_figure.is_crouching = crouches
	_target.position.y = _chest_height * (CROUCH_SCALE if crouches else 1.0)
	_target.visibility = CROUCH_VISIBILITY if crouches else 1.0

	_ripple_in -= delta
	if way and not crouches and _ripple_in <= 0.0:
		_ripple_in = SECONDS_BETWEEN_RIPPLES
		Effects.ripple(get_parent(), position, _feet.run_radius if runs else _feet.radius)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"throw"):
		var stone := Stone.new()
		stone.position = position + Vector3.UP * 1.5
		stone.linear_velocity = basis * THROW_VELOCITY
		add_sibling(stone)


func take_hit(damage: float) -> void:
	health -= damage
	_figure.flinch()
	Effects.sparks(get_parent(), _target.global_position, Color.WHITE, 1.5)
	if health <= 0.0:
		_figure.fall()
	hurt.emit(health)
