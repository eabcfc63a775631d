extends "res://arena/combatant.gd"
## Moves with the keys, and shoots where the mouse points.

const Combatant := preload("res://arena/combatant.gd")

const SPEED := 4.5
const CROUCH_SPEED := 1.8
const DAMAGE := 25.0
const SECONDS_BETWEEN_SHOTS := 0.18
## Meters.
const GUNFIRE_CARRIES := 25.0
## Meters from the pointer within which a shot goes for a chest, since a view from above cannot aim up or down.
const AIM_HELP := 1.3
## Health comes back at this rate a second, after this many seconds with no hit.
const RECOVERY := 12.0
const RECOVERS_AFTER := 3.0

var _pointer := Vector2.ZERO
var _ready_in := 0.0
var _unhurt_for := 0.0


func _ready() -> void:
	super()
	Input.set_default_cursor_shape(Input.CURSOR_CROSS)
	tree_exiting.connect(Input.set_default_cursor_shape.bind(Input.CURSOR_ARROW))


func _physics_process(delta: float) -> void:
	var crouches := Input.is_action_pressed(&"crouch")
	var way := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	way *= CROUCH_SPEED if crouches else SPEED
	velocity = Vector3(way.x, velocity.y, way.y) + get_gravity() * delta
	move_and_slide()
	set_crouching(crouches)

	var aim := _aim()
	rotation.y = atan2(position.x - aim.x, position.z - aim.z)
	_ready_in -= delta
	if Input.is_action_pressed(&"fire") and _ready_in <= 0.0:
		_ready_in = SECONDS_BETWEEN_SHOTS
		Wits.make_noise(position, GUNFIRE_CARRIES, &"gunfire")
		fire(aim, DAMAGE)

	_unhurt_for += delta
	if _unhurt_for > RECOVERS_AFTER and is_alive():
		health = move_toward(health, maxf(health, 100.0), RECOVERY * delta)


func _input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse:
		_pointer = mouse.position


func take_hit(damage: float, source: Node3D) -> void:
	_unhurt_for = 0.0
	super(damage, source)


func _aim() -> Vector3:
	var camera := get_viewport().get_camera_3d()
	var ray := camera.project_ray_normal(_pointer)
	var pointed := camera.global_position + ray * (STANDING * 0.75 - camera.global_position.y) / minf(ray.y, -0.01)
	for other: Combatant in get_tree().get_nodes_in_group(&"combatants"):
		if other != self and other.is_alive() and other.get_chest().distance_to(pointed) < AIM_HELP:
			return other.get_chest()
	return pointed
