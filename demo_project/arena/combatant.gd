extends CharacterBody3D
## What the player and the soldiers have in common: a body that crouches, a gun, and health.

signal hurt(health: float)
signal died

const Effects := preload("res://common/effects.gd")
const Figure := preload("res://common/figure.gd")

## The layers of the level and of the characters.
const SOLID := 0b11
## Meters.
const STANDING := 1.8
const CROUCHING := 0.95
const EYES_BELOW_TOP := 0.2
const SHOT_REACH := 80.0

@export var colour := Color.WHITE
@export var health := 100.0

var _height := STANDING

@onready var _shape: CollisionShape3D = $CollisionShape3D
@onready var _figure: Figure = $Figure
@onready var _target: WitsTarget = $WitsTarget


func _enter_tree() -> void:
	($Figure as Figure).colour = colour


func _ready() -> void:
	_shape.shape = _shape.shape.duplicate()


func is_alive() -> bool:
	return health > 0.0


func get_chest() -> Vector3:
	return _target.global_position


func get_muzzle() -> Vector3:
	return to_global(Vector3(0.3, _height * 0.7, -1.25))


func take_hit(damage: float, _source: Node3D) -> void:
	if not is_alive():
		return
	health -= damage
	_figure.flinch()
	hurt.emit(health)
	if not is_alive():
		_target.enabled = false
		collision_layer = 0
		_figure.fall()
		died.emit()


## A real ray decides what a shot hits, so cover works for everybody alike.
func fire(through: Vector3, damage: float) -> void:
	var hit := trace(through)
	var end: Vector3 = hit.position
	Effects.shot(get_parent(), get_muzzle(), end, colour.lightened(0.5))
	var struck: Object = hit.get("collider")
	if struck and struck.has_method(&"take_hit"):
		struck.call(&"take_hit", damage, self)


## The `position` at which a shot through that point would end, and its `collider` if it has one.
func trace(through: Vector3) -> Dictionary:
	var from := global_position + Vector3.UP * (_height - EYES_BELOW_TOP)
	var to := from + from.direction_to(through) * SHOT_REACH
	var hit := get_world_3d().direct_space_state.intersect_ray(
		PhysicsRayQueryParameters3D.create(from, to, SOLID, [get_rid()])
	)
	return hit if hit else {"position": to}


func set_crouching(crouching: bool) -> void:
	if is_alive() and crouching != _figure.is_crouching:
		_figure.is_crouching = crouching
		_height = CROUCHING if crouching else STANDING
		(_shape.shape as CapsuleShape3D).height = _height
		_shape.position.y = _height / 2.0
		_target.position.y = _height * 0.75
