extends "res://scenes/motion/motion_case.gd"
## Builds bodies of each kind of locomotion.

const LEAPER := {jump_height = 1.5, jump_distance = 3.0, drop_height = 4.0}
const FLYER := {kind = WitsLocomotion.KIND_FLY}
const CAR := {kind = WitsLocomotion.KIND_DRIVE, turn_radius = 4.0}


func locomotion(properties: Dictionary) -> WitsLocomotion:
	var made := WitsLocomotion.new()
	for property in properties:
		made.set(property, properties[property])
	return made


## A brain with that locomotion, and no navigation agent.
func mover(at: Vector3, properties: Dictionary, body: Node3D = null, parent: Node = self) -> AIBrain:
	body = body if body else character()
	var brain := AIBrain.new()
	brain.id = "mover_%d" % news.size()
	brain.locomotion = locomotion(properties) if properties else null
	news[brain] = []
	brain.arrived.connect(func(): news[brain].append("arrived"))
	brain.move_failed.connect(func(reason): news[brain].append(String(reason)))
	body.add_child(brain)
	body.position = at
	parent.add_child(body)
	return brain


func with_shape(body: CollisionObject3D, shape: Shape3D, height := 0.0) -> CollisionObject3D:
	body.add_child(CollisionShape3D.new())
	body.get_child(-1).shape = shape
	body.get_child(-1).position.y = height
	return body


func ball(body: CollisionObject3D) -> CollisionObject3D:
	var shape := SphereShape3D.new()
	shape.radius = RADIUS
	return with_shape(body, shape)


func cuboid(body: CollisionObject3D, size: Vector3, height := size.y / 2) -> CollisionObject3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return with_shape(body, shape, height)


func rigid_capsule() -> RigidBody3D:
	return with_shape(RigidBody3D.new(), CapsuleShape3D.new(), 1.0)


## Its steering wheels are towards `front` along Z.
func vehicle(front := 1.0) -> VehicleBody3D:
	var body: VehicleBody3D = cuboid(VehicleBody3D.new(), Vector3(1.6, 0.6, 3.4), 0.2)
	body.mass = 800
	for corner in 4:
		var wheel := VehicleWheel3D.new()
		wheel.position = Vector3(0.9 if corner % 2 else -0.9, 0, 1.2 * (front if corner < 2 else -front))
		wheel.use_as_steering = corner < 2
		wheel.use_as_traction = corner >= 2
		wheel.suspension_stiffness = 50
		body.add_child(wheel)
	return body


func send(brain: AIBrain, goal: Vector3, speed := 4.0, limit := 40.0, watch := func(_brain): pass) -> String:
	news[brain].clear()
	brain.move_to(goal, speed)
	await journeys([brain], limit, watch)
	return ",".join(news[brain])


## Two pillars along X: one up to x = 0 with its top at 0, and one from `gap` on.
func pillars(gap: float, rise: float) -> Array:
	return [box(Vector3(-6, -5, 0), Vector3(12, 10, 8)), box(Vector3(gap + 6, rise - 5, 0), Vector3(12, 10, 8))]


func player(at: Vector3, parent: Node = self) -> Node3D:
	var body := Node3D.new()
	body.add_child(WitsTarget.new())
	body.get_child(0).position.y = 1
	body.position = at
	parent.add_child(body)
	return body


func give_eyes(brain: AIBrain, height := 1.6) -> void:
	brain.get_parent().add_child(PerceptionSensor.new())
	brain.get_parent().get_child(-1).position.y = height
