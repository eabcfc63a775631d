@tool
extends Node3D
## A character made of plain shapes, which walks as fast as the body that it is under moves. It knows nothing of Wits.

enum Costume { THIEF, GUARD, SOLDIER }

const Shapes := preload("res://common/shapes.gd")

## Meters: the height of the hips, how far they sink in a crouch, and the length of two steps.
const HIPS := 0.62
const SINK := 0.5
const STRIDE := 2.0
## An arm's angles in radians, from hanging down.
const LEVEL := PI / 2.0
const RAISED := 3.6

@export var costume := Costume.GUARD
@export var colour := Color.WHITE
## It sits astride, and does not walk.
@export var is_riding := false

var is_crouching := false
## While this is on, the right arm is drawn back to strike or to throw.
var is_winding_up := false

var _phase := 0.0
var _crouch := 0.0
var _trunk: Node3D
## Left, then right.
var _legs: Array[Node3D] = []
var _arms: Array[Node3D] = []

@onready var _body := get_parent() as CharacterBody3D
@onready var _coat := _paint(colour, 0.4)
@onready var _dark := _paint(Color("232838"), 0.4)
@onready var _steel := _paint(Color("c3ccdd"), 0.3)
@onready var _skin := _paint(Color("f0c39b"), 0.35)


func _ready() -> void:
	_trunk = _joint(self, Vector3.UP * HIPS)
	Shapes.add(_trunk, Shapes.drum(0.38, 0.3, 0.66), _coat, Vector3(0, 0.33, 0))
	Shapes.add(_trunk, Shapes.drum(0.33, 0.33, 0.12), _dark, Vector3(0, 0.08, 0))
	Shapes.add(_trunk, Shapes.ball(0.3), _skin, Vector3(0, 0.9, -0.04))
	Shapes.add(_trunk, Shapes.box(Vector3(0.44, 0.1, 0.2)), _dark, Vector3(0, 0.92, -0.25))
	for side: float in [-1.0, 1.0]:
		_legs.append(_joint(self, Vector3(0.18 * side, HIPS, 0)))
		_legs[-1].rotation.z = 0.7 * side if is_riding else 0.0
		Shapes.add(_legs[-1], Shapes.box(Vector3(0.24, HIPS, 0.28)), _dark, Vector3.DOWN * HIPS / 2.0)
		_arms.append(_joint(_trunk, Vector3(0.45 * side, 0.58, 0)))
		Shapes.add(_arms[-1], Shapes.box(Vector3(0.2, 0.56, 0.22)), _coat, Vector3.DOWN * 0.2)
		Shapes.add(_arms[-1], Shapes.ball(0.13), _skin, Vector3.DOWN * 0.54)
	_dress()
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(delta: float) -> void:
	var speed := 0.0 if is_riding else _body.velocity.slide(Vector3.UP).length()
	_phase += speed * delta * TAU / STRIDE
	_crouch = move_toward(_crouch, float(is_crouching), 7.0 * delta)
	var swing := sin(_phase) * minf(speed * 0.35, 1.0)
	_trunk.position.y = HIPS - SINK * _crouch + absf(swing) * 0.08
	_trunk.rotation.x = -0.04 * speed - 0.5 * _crouch
	var arms: Array[float] = [-swing, swing]
	if costume == Costume.SOLDIER:
		arms.fill(LEVEL - _trunk.rotation.x)
	elif costume == Costume.GUARD:
		arms = [LEVEL, 0.6 + swing * 0.4]
	if is_winding_up:
		arms[1] = RAISED
	for side in 2:
		_legs[side].position.y = HIPS - SINK * _crouch
		_legs[side].rotation.x = swing * (1 - 2 * side) + 1.2 * _crouch
		_arms[side].rotation.x = lerpf(_arms[side].rotation.x, arms[side], (8.0 if is_winding_up else 24.0) * delta)


func flinch() -> void:
	_animate().tween_property(_coat, "emission", colour * 0.4, 0.25).from(Color.WHITE)


func fall() -> void:
	set_physics_process(false)
	var drop := _animate().set_parallel()
	drop.tween_property(self, "rotation:x", PI / 2.0, 0.5).set_trans(Tween.TRANS_BOUNCE).set_ease(Tween.EASE_OUT)
	drop.tween_property(self, "position:y", 0.3, 0.5)
	drop.tween_property(_coat, "albedo_color", colour.darkened(0.6), 0.5)
	for side in 2:
		drop.tween_property(_arms[side], "rotation", Vector3(0, 0, side * 2.4 - 1.2), 0.3)


func _dress() -> void:
	match costume:
		Costume.THIEF:
			Shapes.add(_trunk, Shapes.ball(0.34), _coat, Vector3(0, 0.97, 0.08))
			Shapes.add(_trunk, Shapes.ball(0.3), _paint(Color("b08d5b"), 0.3), Vector3(0, 0.42, 0.42))
		Costume.GUARD:
			Shapes.add(_trunk, Shapes.drum(0.24, 0.42, 0.12), _steel, Vector3(0, 1.06, 0))
			Shapes.add(_trunk, Shapes.drum(0.08, 0.28, 0.26), _steel, Vector3(0, 1.22, 0))
			Shapes.add(_trunk, Shapes.box(Vector3(0.12, 0.2, 0.6)), _coat, Vector3(0, 1.36, 0.1))
			Shapes.add(_arms[0], Shapes.drum(0.12, 0.2, 0.28), _paint(Color("ffe29a"), 1.0), Vector3.DOWN * 0.74)
			Shapes.add(_arms[1], Shapes.drum(0.06, 0.14, 0.95), _paint(Color("a8763e"), 0.3), Vector3.DOWN * 0.95)
		Costume.SOLDIER:
			Shapes.add(_trunk, Shapes.ball(0.34), _coat, Vector3(0, 1.02, 0.05))
			Shapes.add(_trunk, Shapes.box(Vector3(0.5, 0.5, 0.26)), _dark, Vector3(0, 0.38, 0.42))
			Shapes.add(_arms[1], Shapes.box(Vector3(0.15, 1.1, 0.2)), _steel, Vector3(-0.14, -0.72, -0.1))
			_arms[0].rotation.z = 0.8


## What a wall hides of it shows through as a silhouette.
func _paint(tint: Color, glow: float) -> StandardMaterial3D:
	var material := Shapes.paint(tint, glow)
	material.stencil_mode = BaseMaterial3D.STENCIL_MODE_XRAY
	material.stencil_color = Color(colour, 0.25)
	return material


func _joint(parent: Node3D, at: Vector3) -> Node3D:
	var joint := Node3D.new()
	joint.position = at
	parent.add_child(joint)
	return joint


## It goes on while the game is paused, so that the last blow is seen to land.
func _animate() -> Tween:
	return create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
