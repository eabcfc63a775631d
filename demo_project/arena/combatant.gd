extends CharacterBody3D
## What the player and the soldiers have in common: a body that crouches, a gun, and health.

signal hurt(health: float)
signal died

const Effects := preload("res://arena/effects.gd")

## The layers of the level and of the characters.
const SOLID := 0b11
## Metres.
const STANDING := 1.8
const CROUCHING := 0.95
const SHOT_REACH := 80.0

@export var colour := Color.WHITE
@export var health := 100.0

@onready var _shape: CollisionShape3D = $CollisionShape3D
@onready var _figure: Node3D = $Figure
@onready var _muzzle: Node3D = $Figure/Muzzle
@onready var _target: WitsTarget = $WitsTarget


func _ready() -> void:
	var trunk: MeshInstance3D = $Figure/Trunk
	var coat := StandardMaterial3D.new()
	coat.albedo_color = colour
	trunk.material_override = coat
	_shape.shape = _shape.shape.duplicate()


func is_alive() -> bool:
	return health > 0.0


func get_chest() -> Vector3:
	return _target.global_position


func take_hit(damage: float, _source: Node3D) -> void:
	if not is_alive():
		return
	health -= damage
	Effects.burst(get_parent(), get_chest(), 0.6, Color.WHITE)
	hurt.emit(health)
	if not is_alive():
		_target.enabled = false
		collision_layer = 0
		create_tween().tween_property(_figure, "scale", Vector3(1.3, 0.08, 1.3), 0.25)
		died.emit()


## A real ray decides what a shot hits, so cover works for everybody alike.
func fire(through: Vector3, damage: float) -> void:
	var hit := trace(through)
	var end: Vector3 = hit.position
	Effects.tracer(get_parent(), _muzzle.global_position, end, colour.lightened(0.6))
	var struck: Object = hit.get("collider")
	if struck and struck.has_method(&"take_hit"):
		struck.call(&"take_hit", damage, self)


## The `position` at which a shot through that point would end, and its `collider` if it has one.
func trace(through: Vector3) -> Dictionary:
	var from := global_position + Vector3.UP * (STANDING * _figure.scale.y - 0.2)
	var to := from + from.direction_to(through) * SHOT_REACH
	var hit := get_world_3d().direct_space_state.intersect_ray(
		PhysicsRayQueryParameters3D.create(from, to, SOLID, [get_rid()])
	)
	return hit if hit else {"position": to}


func set_crouching(crouching: bool) -> void:
	var height := CROUCHING if crouching else STANDING
	var capsule: CapsuleShape3D = _shape.shape
	if is_alive() and not is_equal_approx(capsule.height, height):
		capsule.height = height
		_shape.position.y = height / 2.0
		_figure.scale.y = height / STANDING
		_target.position.y = height * 0.75
