extends CharacterBody2D
## Shows what the brain decides, and deals the damage. It runs the same `guard.tres` as the 3D guards.

const Thief := preload("res://top_down/thief.gd")

const DAMAGE := 34.0
## Pixels: the body's radius, and how far a blow reaches.
const RADIUS := 12.0
const REACH := 74.0
const UNIFORM := Color(0.85, 0.3, 0.25)
const COLOURS: Dictionary[StringName, Color] = {&"investigate": Color.GOLD, &"chase": Color.RED, &"attack": Color.RED}

@export var route: Node2D

var _is_winding_up := false

@onready var _brain: AIBrain = $AIBrain


func _ready() -> void:
	_brain.patrol_route = route
	_brain.state_changed.connect(queue_redraw.unbind(2))
	_brain.attack_started.connect(_show_windup.bind(true).unbind(3))
	_brain.attack_cancelled.connect(_show_windup.bind(false).unbind(2))
	_brain.attacked.connect(_on_attacked)


func _draw() -> void:
	if _is_winding_up:
		draw_circle(Vector2.ZERO, REACH, Color(1, 0.15, 0.1, 0.35))
	var colour: Color = COLOURS.get(_brain.get_state(), UNIFORM)
	draw_circle(Vector2.ZERO, RADIUS, colour, true, -1.0, true)
	draw_colored_polygon([Vector2(4, -7), Vector2(18, 0), Vector2(4, 7)], Color(1, 0.95, 0.7))


func _show_windup(shown: bool) -> void:
	_is_winding_up = shown
	queue_redraw()


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector2) -> void:
	_show_windup(false)
	var thief := target as Thief
	if thief and thief.global_position.distance_to(global_position) <= REACH:
		thief.take_hit(DAMAGE)
