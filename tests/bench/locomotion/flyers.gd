extends "airfield.gd"
## Flyers run errands in the air among towers. Arguments: ENGINE AGENTS BODY FRAMES. A scripted one heads for its goal,
## is turned aside by five rays, and knows nothing of the others. The engine `floor` only moves and turns the bodies.

const SIDE := 120.0
const RADIUS := 0.4
const SPEED := 5.0
const WARMUP := 120

var places: Array[Vector3]
var arrived := 0
var drifters: Array[Node3D] = []


class Pilot:
	extends Node
	signal arrived
	const FEELER := 3.0
	var goal: Vector3
	var velocity := Vector3.ZERO
	var ray := PhysicsRayQueryParameters3D.create(Vector3.ZERO, Vector3.ZERO, 1)
	@onready var body: Node3D = get_parent()

	func move_to(place: Vector3, _speed: float, _within: float) -> void:
		goal = place

	func _physics_process(delta: float) -> void:
		var at := body.global_position
		var wanted := at.direction_to(goal) * SPEED
		var space := body.get_world_3d().direct_space_state
		var turn := body.global_basis
		ray.from = at
		for aside: Vector3 in [Vector3.ZERO, turn.x, -turn.x, turn.y, -turn.y]:
			ray.to = at + (aside * 0.5 - turn.z).normalized() * FEELER
			var hit := space.intersect_ray(ray)
			if hit:
				wanted += (
					(hit.normal + hit.normal.cross(Vector3.UP)) * SPEED * (1 - at.distance_to(hit.position) / FEELER)
				)
		velocity = velocity.move_toward(wanted.limit_length(SPEED), 25 * delta)
		body.rotation.y = atan2(-velocity.x, -velocity.z)
		if body is CharacterBody3D:
			body.velocity = velocity
			body.move_and_slide()
		else:
			body.position += velocity * delta
		if at.distance_to(goal) < 1.0:
			arrived.emit()


func _ready() -> void:
	box(Vector3(SIDE / 2, -0.5, SIDE / 2), Vector3(SIDE + 40, 1, SIDE + 40))
	for tower in 120:
		var size := Vector3(rng.randf_range(1, 6), rng.randf_range(4, 20), rng.randf_range(1, 6))
		box(Vector3(rng.randf() * SIDE, size.y / 2, rng.randf() * SIDE), size)
	await frames(2)
	places = open_places(2000, AABB(Vector3.UP * 2, Vector3(SIDE, 12, SIDE)), 1.0)
	Wits.budget_usec = 0
	var bodies := range(int(args[2])).map(add_flyer)
	await frames(WARMUP)
	arrived = 0
	var query := probe(RADIUS - 0.05)
	var result := {mean_ms = 0.0, inside = 0}
	for spell in int(args[4]) / 30.0:
		result.mean_ms += await frames(30) / 1000.0 / int(args[4])
		result.inside += bodies.filter(func(body): return touches(query, body.position)).size()
	finish(result.merged({arrived = arrived}))


func _physics_process(delta: float) -> void:
	if drifters:
		var turn := Basis(Vector3.UP, Engine.get_physics_frames() * delta)
		for body in drifters:
			body.transform = Transform3D(turn, body.position + turn.z * SPEED * delta)


func add_flyer(index: int) -> Node3D:
	var body := ball(ClassDB.instantiate(args[3]), RADIUS, places[index])
	body.set("motion_mode", CharacterBody3D.MOTION_MODE_FLOATING)
	body.set("monitoring", false)
	if args[1] == "floor":
		drifters.append(body)
		return body
	var pilot: Node = AIBrain.new() if args[1] == "wits" else Pilot.new()
	if pilot is AIBrain:
		pilot.locomotion = WitsLocomotion.new()
		pilot.locomotion.kind = WitsLocomotion.KIND_FLY
	body.add_child(pilot)
	var send := func() -> void:
		arrived += 1
		pilot.move_to(places[rng.randi() % places.size()], SPEED, 1.0)
	pilot.arrived.connect(send)
	send.call()
	return body
