extends "res://bench/guards/yard.gd"
## The yard with no pillars and no player, cut in two by a wall with one door. Every route crosses it both ways.

const DOOR_WIDTH := 3.0
## A guard has passed once it is this far beyond the wall, so that jostling in the doorway does not count.
const BEYOND := 1.0

var passages := 0
var rooms := {}


func draw_route(rng: RandomNumberGenerator) -> PackedVector3Array:
	var route := PackedVector3Array()
	for room: float in [-1.0, -1.0, 1.0, 1.0]:
		route.append(Vector3(side / 2 + room * rng.randf_range(3, 15), 0, side / 2 + rng.randf_range(-12, 12)))
	return route


func build_obstacles(region: NavigationRegion3D) -> void:
	for way: float in [-1.0, 1.0]:
		box(region, Vector3(side / 2, 1.5, side / 2 + way * (side + DOOR_WIDTH) / 2), Vector3(0.5, 3, side))


func player_position() -> Vector3:
	return Vector3.ONE * -side


func survey() -> void:
	super()
	for body in bodies:
		var across := body.position.x - side / 2
		if absf(across) > BEYOND:
			passages += int(rooms.get(body, signf(across)) != signf(across))
			rooms[body] = signf(across)


func figures() -> Dictionary:
	return super().merged({passages = passages})
