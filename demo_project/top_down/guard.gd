extends CharacterBody2D
## Shows what the brain decides, and deals the damage. It runs the same `guard.tres` as the 3D guards.

const Figure := preload("res://common/figure_2d.gd")
const Thief := preload("res://top_down/thief.gd")

const DAMAGE := 34.0
## Pixels within which a blow hits: the red ring's radius.
const REACH := 74.0
const DANGER := Color(1, 0.2, 0.12)

@export var route: Node2D

## How much of the windup has passed, from 0 to 1.
var _wound := 0.0
var _windup_seconds := 0.0

@onready var _brain: AIBrain = $AIBrain
@onready var _figure: Figure = $Figure


func _ready() -> void:
	_brain.patrol_route = route
	_brain.attack_started.connect(_on_attack_started)
	_brain.attacked.connect(_on_attacked)
	_brain.attack_cancelled.connect(_end_windup.unbind(2))


func _physics_process(delta: float) -> void:
	if _figure.is_winding_up:
		_wound = minf(_wound + delta / _windup_seconds, 1.0)
		queue_redraw()


func _draw() -> void:
	if _figure.is_winding_up:
		draw_circle(Vector2.ZERO, REACH * _wound, Color(DANGER, 0.35))
		draw_circle(Vector2.ZERO, REACH, DANGER, false, 2.0, true)


func _on_attack_started(_target: Node, _attack: StringName, windup: float) -> void:
	_figure.is_winding_up = true
	_windup_seconds = windup
	_wound = 0.0


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector2) -> void:
	_end_windup()
	var thief := target as Thief
	if thief and thief.global_position.distance_to(global_position) <= REACH:
		thief.take_hit(DAMAGE)


func _end_windup() -> void:
	_figure.is_winding_up = false
	queue_redraw()
