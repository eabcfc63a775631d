extends CharacterBody3D
## Shows an agent's blows. They hurt the thief, and stagger another agent. Its brain does all the moving.

const Effects := preload("res://common/effects.gd")
const Thief := preload("res://castle/thief.gd")

@export var route: Node3D
@export var damage := 20.0
## Meters within which a blow hits: the red ring's radius.
@export var reach := 2.3

var _warning: Node3D

@onready var brain: AIBrain = $AIBrain
@onready var _figure: Node3D = $Figure


func _ready() -> void:
	brain.patrol_route = route
	brain.attack_started.connect(_on_attack_started)
	brain.attacked.connect(_on_attacked)
	brain.attack_cancelled.connect(_end_windup.unbind(2))


func _on_attack_started(_target: Node, _attack: StringName, windup: float) -> void:
	_figure.set(&"is_winding_up", true)
	_warning = Effects.warning(self, reach, windup)


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector3) -> void:
	_end_windup()
	var thief := target as Thief
	if thief and thief.global_position.distance_to(global_position) <= reach:
		thief.take_hit(damage)
	elif target.has_node(^"AIBrain"):
		(target.get_node(^"AIBrain") as AIBrain).stagger()


func _end_windup() -> void:
	_figure.set(&"is_winding_up", false)
	_warning.queue_free()
