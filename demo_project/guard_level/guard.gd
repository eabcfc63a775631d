extends CharacterBody3D
## Shows what the brain decides, and deals the damage. How a guard behaves is all in `guard.tres`.

const Effects := preload("res://common/effects.gd")
const Figure := preload("res://common/figure.gd")
const Thief := preload("res://guard_level/thief.gd")

const DAMAGE := 34.0
## Meters within which a blow hits: the red ring's radius.
const REACH := 2.3

@export var route: Node3D

var _warning: Node3D

@onready var _brain: AIBrain = $AIBrain
@onready var _figure: Figure = $Figure


func _ready() -> void:
	_brain.patrol_route = route
	_brain.attack_started.connect(_on_attack_started)
	_brain.attacked.connect(_on_attacked)
	_brain.attack_cancelled.connect(_end_windup.unbind(2))


func _on_attack_started(_target: Node, _attack: StringName, windup: float) -> void:
	_figure.is_winding_up = true
	_warning = Effects.warning(self, REACH, windup)


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector3) -> void:
	_end_windup()
	var thief := target as Thief
	if thief and thief.global_position.distance_to(global_position) <= REACH:
		thief.take_hit(DAMAGE)


func _end_windup() -> void:
	_figure.is_winding_up = false
	_warning.queue_free()
