extends CharacterBody3D
## A body for a soldier's brain, and the one damage rule of every fight: a shot hurts whatever a real ray hits first.

const SOLDIER := "res://addons/wits/presets/soldier.tres"
const LEVEL := 1
const CHARACTERS := 2
const DAMAGE := {&"shot": 20.0, &"melee": 35.0}
const SHOT_REACH := 60.0
const STANDING := 1.8
const CROUCHING := 0.95

var brain := AIBrain.new()
var eyes := PerceptionSensor.new()
var health := 100.0
## Hits are reported, but take no health.
var immortal := false
var shots := 0
var hits := 0

var _target := WitsTarget.new()
var _shape := CollisionShape3D.new()
var _ray := PhysicsRayQueryParameters3D.new()
var _height := 0.0


func _init(faction: StringName, at: Vector3, brain_seed: int) -> void:
	position = at
	collision_layer = CHARACTERS
	collision_mask = LEVEL
	_shape.shape = CapsuleShape3D.new()
	_shape.shape.radius = 0.4
	_ray.exclude = [get_rid()]
	var agent := NavigationAgent3D.new()
	agent.radius = 0.4
	agent.avoidance_enabled = true
	eyes.sight_range = 40.0
	eyes.field_of_view = 140.0
	eyes.faction = faction
	_target.faction = faction
	brain.seed = brain_seed
	brain.behavior = load(SOLDIER)
	brain.attacked.connect(_on_attacked)
	brain.cover_changed.connect(func(stance): _stand(CROUCHING if stance == &"low" else STANDING))
	_stand(STANDING)
	for part in [_shape, agent, eyes, _target, brain]:
		add_child(part)


func hurt(amount: float, source: Node) -> void:
	brain.report_damage(amount, source)
	if immortal:
		return
	health = brain.get_value(&"health") - amount
	brain.set_value(&"health", health)
	if health <= 0.0:
		eyes.enabled = false
		_target.enabled = false
		collision_layer = 0


func _stand(height: float) -> void:
	if height != _height:
		_height = height
		_shape.shape.height = height
		_shape.position.y = height / 2.0
		eyes.position.y = height - 0.2
		_target.position.y = height * 0.75


func _on_attacked(_victim: Node, attack: StringName, aim_point: Vector3) -> void:
	if not DAMAGE.has(attack):
		return
	shots += 1
	_ray.from = eyes.global_position
	_ray.to = _ray.from + _ray.from.direction_to(aim_point) * SHOT_REACH
	var struck = get_world_3d().direct_space_state.intersect_ray(_ray).get("collider")
	if struck is CharacterBody3D and struck.has_method(&"hurt"):
		hits += 1
		struck.hurt(DAMAGE[attack], self)
