extends Node3D
## Turns on the spot, to catch the eye.


func _physics_process(delta: float) -> void:
	rotate_y(2.0 * delta)
