extends CharacterBody3D
## Shows a drone's laser and shots, and deals the damage. Its brain does all the flying.

const Effects := preload("res://common/effects.gd")
const Thief := preload("res://castle/thief.gd")

const DAMAGE := 4.0
const TRACER := Color("ffb8f0")
## Meters.
const SHOT_REACH := 30.0

## With none, it wanders.
@export var route: Node3D
@export var wander_radius := 7.0

@onready var brain: AIBrain = $AIBrain
@onready var _laser := Effects.beam(self, 0.035, Color(Effects.DANGER, 0.8))


func _ready() -> void:
	brain.patrol_route = route
	brain.set_value(&"wander_radius", 0.0 if route else wander_radius)
	brain.attack_started.connect(set_physics_process.bind(true).unbind(3))
	brain.attack_cancelled.connect(_end_windup.unbind(2))
	brain.attacked.connect(_on_attacked)
	_end_windup()


## Runs only through the windup of a shot.
func _physics_process(_delta: float) -> void:
	var aim: Vector3 = brain.get_aim_point()
	if aim.is_finite():
		var end: Vector3 = _trace(aim).position
		Effects.stretch(_laser, global_position, end)
		_laser.show()


func _on_attacked(_target: Node, _attack: StringName, aim_point: Vector3) -> void:
	_end_windup()
	var hit := _trace(aim_point)
	var end: Vector3 = hit.position
	Effects.shot(get_parent(), global_position, end, TRACER)
	var thief := hit.get("collider") as Thief
	if thief:
		thief.take_hit(DAMAGE)


## The `position` at which a shot through that point would end, and its `collider` if it has one.
func _trace(through: Vector3) -> Dictionary:
	var to := global_position + global_position.direction_to(through) * SHOT_REACH
	var ray := PhysicsRayQueryParameters3D.create(global_position, to, collision_mask, [get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return hit if hit else {"position": to}


func _end_windup() -> void:
	set_physics_process(false)
	_laser.hide()
