extends Node3D
## Flies in an arc, lies ticking in a red ring, and bursts. Walls shield from it.

const Combatant := preload("res://arena/combatant.gd")
const Effects := preload("res://common/effects.gd")
const Shapes := preload("res://common/shapes.gd")

const FLIGHT_SECONDS := 1.0
const FUSE_SECONDS := 1.5
## The arc's height for each meter thrown: what a squad checks to be clear.
const LOFT := 0.25
## The damage at the middle, and the meters at which there is none.
const DAMAGE := 90.0
const RADIUS := 4.0
const LEVEL_LAYER := 1
const COLOUR := Color(1, 0.45, 0.1)

var _thrower: Node3D
var _from: Vector3

@onready var _shell := Effects.glowing(self, Shapes.ball(0.25), COLOUR, _from)


func _init(thrower: Node3D, from: Vector3, aim_point: Vector3) -> void:
	_thrower = thrower
	position = Vector3(aim_point.x, 0.0, aim_point.z)
	_from = from - position


func _ready() -> void:
	add_to_group(&"grenades")
	Effects.warning(self, RADIUS, FLIGHT_SECONDS + FUSE_SECONDS)
	var life := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	life.tween_method(_fly, 0.0, 1.0, FLIGHT_SECONDS)
	life.tween_callback(_warn)
	life.tween_property(_shell, "scale", Vector3.ONE * 1.8, FUSE_SECONDS)
	life.tween_callback(_burst)


func _fly(share: float) -> void:
	_shell.position = _from * (1.0 - share) + Vector3.UP * 4.0 * share * (1.0 - share) * LOFT * _from.length()


func _warn() -> void:
	for victim in _in_reach():
		var brain := victim.get_node_or_null(^"AIBrain") as AIBrain
		if brain:
			brain.send_event(&"danger", position)


func _burst() -> void:
	Effects.burst(get_parent(), position, RADIUS, Color(COLOUR, 0.7))
	Effects.sparks(get_parent(), position, Color.GOLD, 4.0)
	for victim in _in_reach():
		var ray := PhysicsRayQueryParameters3D.create(position + Vector3.UP, victim.get_chest(), LEVEL_LAYER)
		if not get_world_3d().direct_space_state.intersect_ray(ray):
			victim.take_hit(DAMAGE * (1.0 - victim.position.distance_to(position) / RADIUS), _thrower)
	queue_free()


func _in_reach() -> Array[Combatant]:
	var found: Array[Combatant] = []
	for other: Combatant in get_tree().get_nodes_in_group(&"combatants"):
		if other.position.distance_to(position) < RADIUS:
			found.append(other)
	return found
