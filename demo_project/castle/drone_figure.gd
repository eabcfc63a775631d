@tool
extends Node3D
## A drone made of plain shapes, whose rotors turn. It knows nothing of Wits.

const Shapes := preload("res://common/shapes.gd")

## Radians a second.
const SPIN := 25.0

var _rotors: Array[Node3D] = []


func _ready() -> void:
	var shell := Shapes.paint(Color("c673f2"), 0.4)
	var steel := Shapes.paint(Color("c3ccdd"), 0.4)
	Shapes.add(self, Shapes.ball(0.36), shell)
	Shapes.add(self, Shapes.ball(0.17), Shapes.paint(Color("ff4d4d"), 1.0), Vector3(0, 0, -0.3))
	for corner in 4:
		var angle := (corner + 0.5) * TAU / 4.0
		var out := Vector3.FORWARD.rotated(Vector3.UP, angle)
		Shapes.add(self, Shapes.box(Vector3(0.1, 0.08, 0.4)), shell, out * 0.42 + Vector3.UP * 0.1).rotation.y = angle
		_rotors.append(Shapes.add(self, Shapes.box(Vector3(0.6, 0.03, 0.12)), steel, out * 0.58 + Vector3.UP * 0.18))
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(delta: float) -> void:
	for rotor in _rotors:
		rotor.rotate_y(SPIN * delta)
