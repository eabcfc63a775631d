@tool
extends Area3D
## A door that slides into the wall while a character is near.

const Shapes := preload("res://common/shapes.gd")

const CHARACTERS_LAYER := 2
## Meters on each side within which it opens.
const REACH := 1.4
const METRES_PER_SECOND := 8.0

var _leaf := AnimatableBody3D.new()
var _width: float


func _init(size: Vector3) -> void:
	_width = size.x
	collision_layer = 0
	collision_mask = CHARACTERS_LAYER
	add_child(Shapes.collider(Vector3(size.x, size.y, REACH * 2.0)))
	_leaf.sync_to_physics = false
	_leaf.position.y = size.y / 2.0
	Shapes.fill(_leaf, size, preload("res://common/door.tres"))
	add_child(_leaf)


func _physics_process(delta: float) -> void:
	var wanted := _width if has_overlapping_bodies() else 0.0
	if _leaf.position.x != wanted:
		_leaf.position.x = move_toward(_leaf.position.x, wanted, METRES_PER_SECOND * delta)
