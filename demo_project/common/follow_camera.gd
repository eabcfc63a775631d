extends Camera3D
## Looks down on its subject from the south.

@export var subject: Node3D
@export var offset := Vector3(0, 25, 11)


func _ready() -> void:
	look_at_from_position(subject.position + offset, subject.position)


func _physics_process(delta: float) -> void:
	position = position.lerp(subject.position + offset, 1.0 - exp(-5.0 * delta))
