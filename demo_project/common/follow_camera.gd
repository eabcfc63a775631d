extends Camera3D
## Looks down on its subject from the south.

@export var subject: Node3D
@export var offset := Vector3(0, 21, 11)
## The part of the floor, in X and Z, that the middle of the view stays in.
@export var limits := Rect2(-1000, -1000, 2000, 2000)


func _ready() -> void:
	look_at_from_position(_focus() + offset, _focus())
	reset_physics_interpolation()


func _physics_process(delta: float) -> void:
	position = position.lerp(_focus() + offset, 1.0 - exp(-5.0 * delta))


func _focus() -> Vector3:
	var place := Vector2(subject.position.x, subject.position.z).clamp(limits.position, limits.end)
	return Vector3(place.x, 0.0, place.y)
