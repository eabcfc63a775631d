@tool
extends Node3D
## An animal made of plain shapes, which trots as fast as the body that it is under moves. It knows nothing of Wits.

enum Breed { HOUND, HORSE }

const Shapes := preload("res://common/shapes.gd")

## Meters: the length of each breed's legs, and the size of its trunk.
const LEGS: Array[float] = [0.5, 0.85]
const TRUNKS: Array[Vector3] = [Vector3(0.55, 0.45, 1.0), Vector3(0.7, 0.65, 1.6)]
## The length of two steps, in legs.
const STRIDE := 4.0
## Meters a second, up or down, from which it is taken to be in the air.
const LEAPING := 1.5

@export var breed := Breed.HOUND
@export var colour := Color.WHITE

## While this is on, it rears to strike.
var is_winding_up := false

var _phase := 0.0
## Fore left, fore right, hind left, hind right.
var _legs: Array[Node3D] = []

@onready var _body := get_parent() as CharacterBody3D
@onready var _coat := _paint(colour, 0.4)
@onready var _dark := _paint(colour.darkened(0.6), 0.4)


func _ready() -> void:
	var leg := LEGS[breed]
	var trunk := TRUNKS[breed]
	_add_box(trunk, _coat, Vector3.UP * (leg + trunk.y / 2.0))
	_add_box(Vector3(0.13, 0.13, 0.6), _dark, Vector3(0, leg + trunk.y, trunk.z / 2.0 + 0.2), 0.9 if breed else -0.6)
	for end: float in [-1.0, 1.0]:
		for side: float in [-1.0, 1.0]:
			var hip := Node3D.new()
			hip.position = Vector3(side * (trunk.x / 2.0 - 0.08), leg, end * (trunk.z / 2.0 - 0.15))
			add_child(hip)
			Shapes.add(hip, Shapes.box(Vector3(0.18, leg, 0.2)), _dark, Vector3.DOWN * leg / 2.0)
			_legs.append(hip)
	if breed == Breed.HORSE:
		_add_box(Vector3(0.34, 0.95, 0.42), _coat, Vector3(0, 1.7, -0.8), -0.5)
		_add_box(Vector3(0.12, 0.95, 0.2), _dark, Vector3(0, 1.85, -0.6), -0.5)
		_add_box(Vector3(0.3, 0.3, 0.68), _coat, Vector3(0, 2.0, -1.2), -0.5)
		_add_box(Vector3(0.76, 0.5, 0.8), _paint(Color("e8dcc0"), 0.3), Vector3(0, 1.29, 0.05))
	else:
		_add_box(Vector3(0.5, 0.42, 0.42), _coat, Vector3(0, 1.0, -0.6))
		_add_box(Vector3(0.26, 0.2, 0.3), _dark, Vector3(0, 0.92, -0.92))
		for side: float in [-1.0, 1.0]:
			Shapes.add(self, Shapes.drum(0.0, 0.12, 0.32), _dark, Vector3(0.17 * side, 1.34, -0.52))
			Shapes.add(self, Shapes.ball(0.07), _paint(Color("fff3b0"), 1.0), Vector3(0.15 * side, 1.12, -0.8))
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(delta: float) -> void:
	var speed := _body.velocity.slide(Vector3.UP).length()
	_phase += speed * delta * TAU / (STRIDE * LEGS[breed])
	var swing := sin(_phase) * minf(speed * 0.3, 0.8)
	var angles: Array[float] = [swing, -swing, -swing, swing]
	var pitch := 0.6 if is_winding_up else 0.0
	if breed == Breed.HOUND and absf(_body.velocity.y) > LEAPING:
		angles = [1.1, 1.1, -1.1, -1.1]
		pitch = atan2(_body.velocity.y, speed) * 0.5
	rotation.x = lerpf(rotation.x, pitch, 12.0 * delta)
	for index in _legs.size():
		_legs[index].rotation.x = lerpf(_legs[index].rotation.x, angles[index], 24.0 * delta)


func _add_box(size: Vector3, material: Material, at: Vector3, pitch := 0.0) -> void:
	Shapes.add(self, Shapes.box(size), material, at).rotation.x = pitch


## What a wall hides of it shows through as a silhouette.
func _paint(tint: Color, glow: float) -> StandardMaterial3D:
	var material := Shapes.paint(tint, glow)
	material.stencil_mode = BaseMaterial3D.STENCIL_MODE_XRAY
	material.stencil_color = Color(colour, 0.25)
	return material
