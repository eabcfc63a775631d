extends RigidBody3D
## Makes a noise where it first strikes.

const Effects := preload("res://common/effects.gd")
const Shapes := preload("res://common/shapes.gd")

const SIZE := Vector3.ONE * 0.25
const NOISE_RADIUS := 8.0
const SECONDS_LEFT_LYING := 3.0


func _init() -> void:
	collision_layer = 0
	contact_monitor = true
	max_contacts_reported = 1
	continuous_cd = true
	Shapes.fill(self, SIZE, Shapes.paint(Color.GAINSBORO, 0.6))
	body_entered.connect(_strike, CONNECT_ONE_SHOT)


func _strike(_body: Node) -> void:
	Wits.make_noise(global_position, NOISE_RADIUS, &"stone")
	Effects.ripple(get_parent(), global_position, NOISE_RADIUS)
	linear_damp = 8.0
	create_tween().tween_callback(queue_free).set_delay(SECONDS_LEFT_LYING)
