extends Node3D
## What the flight benchmarks build their levels from.

var args := OS.get_cmdline_user_args()
var rng := RandomNumberGenerator.new()


func _init() -> void:
	rng.seed = 1


func box(at: Vector3, size: Vector3) -> void:
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = BoxShape3D.new()
	body.get_child(0).shape.size = size
	body.position = at
	add_child(body)


func ball(body: CollisionObject3D, radius: float, at: Vector3) -> CollisionObject3D:
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = SphereShape3D.new()
	body.get_child(0).shape.radius = radius
	body.collision_layer = 2
	body.position = at
	add_child(body)
	return body


## A query for the level's colliders within `radius` of a place.
func probe(radius: float) -> PhysicsShapeQueryParameters3D:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = radius
	query.collision_mask = 1
	return query


func touches(query: PhysicsShapeQueryParameters3D, at: Vector3) -> bool:
	query.transform.origin = at
	return not get_world_3d().direct_space_state.intersect_shape(query, 1).is_empty()


func open_places(count: int, bounds: AABB, room: float) -> Array[Vector3]:
	var query := probe(room)
	var places: Array[Vector3] = []
	while places.size() < count:
		var place := bounds.position + bounds.size * Vector3(rng.randf(), rng.randf(), rng.randf())
		if not touches(query, place):
			places.append(place)
	return places


## Gives the microseconds that they took.
func frames(count: int) -> int:
	var start := Time.get_ticks_usec()
	for frame in count:
		await get_tree().physics_frame
	return Time.get_ticks_usec() - start


func finish(result: Dictionary) -> void:
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()
