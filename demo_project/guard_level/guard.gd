extends CharacterBody3D
## Shows what the brain decides, and deals the damage. How a guard behaves is all in `guard.tres`.

const Thief := preload("res://guard_level/thief.gd")

const DAMAGE := 34.0
## Metres within which a blow hits: the red disc's radius.
const REACH := 2.3
const MARKS: Dictionary[StringName, String] = {&"investigate": "?", &"chase": "!", &"attack": "!"}
## The club's angles, in radians.
const LOWERED := -0.6
const RAISED := 2.0

@export var route: Node3D

var _swing: Tween

@onready var _brain: AIBrain = $AIBrain
@onready var _mark: Label3D = $Mark
@onready var _arm: Node3D = $Arm
@onready var _danger: Node3D = $Danger


func _ready() -> void:
	_brain.patrol_route = route
	_brain.state_changed.connect(_on_state_changed)
	_brain.attack_started.connect(_on_attack_started)
	_brain.attacked.connect(_on_attacked)
	_brain.attack_cancelled.connect(_lower_club.unbind(2))


func _on_state_changed(_from: StringName, to: StringName) -> void:
	_mark.text = MARKS.get(to, "")
	_mark.modulate = Color.GOLD if to == &"investigate" else Color.RED


func _on_attack_started(_target: Node, _attack: StringName, windup: float) -> void:
	_danger.show()
	_swing = create_tween().set_parallel().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_swing.tween_property(_arm, "rotation:x", RAISED, windup * 0.7)
	_swing.tween_property(_danger, "scale", Vector3.ONE, windup).from(Vector3.ONE * 0.2)


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector3) -> void:
	_lower_club()
	var thief := target as Thief
	if thief and thief.global_position.distance_to(global_position) <= REACH:
		thief.take_hit(DAMAGE)


func _lower_club() -> void:
	_swing.kill()
	_danger.hide()
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(_arm, "rotation:x", LOWERED, 0.08)
