extends CharacterBody2D
## The player. Its `WitsTarget2D` lets guards see it, and its `WitsNoiseEmitter2D` makes footsteps from its speed.

signal hurt(health: float)

const RADIUS := 11.0
## Pixels a second. Sneaking is slow enough to be silent.
const SNEAK_SPEED := 44.0
const WALK_SPEED := 96.0
const RUN_SPEED := 154.0

var health := 100.0


func _physics_process(_delta: float) -> void:
	var speed := RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = way * (SNEAK_SPEED if Input.is_action_pressed(&"crouch") else speed)
	move_and_slide()


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, Color(0.25, 0.85, 0.7), true, -1.0, true)


func take_hit(damage: float) -> void:
	health -= damage
	hurt.emit(health)
