@tool
extends RefCounted
## A hall with five rooms along its north side, in 3D or 2D, in which tests plant faults. Lengths are meters.

const PIXELS := 32.0
## The middle of each room's door, which is at z = 0.
const DOORS := [-16.0, -8.0, 0.0, 8.0, 16.0]
const WALL := 0.4
const HEIGHT := 3.0
const OPENS_FOR_GUARDS := """extends %s
func _physics_process(_delta):
	var is_open = get_overlapping_bodies().any(func(body): return body.is_in_group("guards"))
	$Leaf.position.x = %s if is_open else 0.0
"""

var is_flat: bool
var root: Node
var region: Node
var guard: Node
var brain := AIBrain.new()
var route: Node
## By room: the width and the height of its door.
var doors := {}


func _init(flat := false) -> void:
	is_flat = flat
	root = make("Node", "Level", null)
	region = make("NavigationRegion", "Region", root)
	route = make("Node", "Route", root)
	guard = make("CharacterBody", "Guard", root, Vector3(-10, 0, 6))
	guard.add_to_group("guards", true)
	var collider := make("CollisionShape", "Shape", guard, Vector3.UP * 0.9)
	collider.shape = CircleShape2D.new() if flat else CapsuleShape3D.new()
	collider.shape.radius = 0.4 * (PIXELS if flat else 1.0)
	collider.shape.set("height", 1.8)
	make("NavigationAgent", "Agent", guard)
	var eyes: Node = WitsSensor2D.new() if flat else PerceptionSensor.new()
	eyes.position = at(Vector3.UP * 1.6)
	guard.add_child(eyes, true)
	brain.behavior = BehaviorTreeResource.from_json('{"wits": 1, "root": {"kind": "patrol"}}')
	brain.patrol_route = route
	guard.add_child(brain, true)
	add_waypoint("West", Vector3(-14, 0, 5))
	add_waypoint("East", Vector3(4, 0, 5))


## The kind and the place of each of five faults. The waypoint `Vault` is behind the narrow door.
func plant_five_faults(host: Node) -> Array:
	doors = {0: Vector2(0.7, 2.4), 1: Vector2(1.0, 2.4) if is_flat else Vector2(2.0, 1.6)}
	add_waypoint("Vault", Vector3(-16, 0, -6))
	add_waypoint("InPillar", Vector3(12, 0, 7))
	add_box("Pillar", Vector3(12, 1.5, 7), Vector3(2, 3, 2))
	var alarm := Vector3(17, 0 if is_flat else 2, -7)
	if is_flat:
		add_box("CageSouth", Vector3(17, 0, -4.5), Vector3(6, 3, WALL))
		add_box("CageWest", Vector3(14.2, 0, -7.3), Vector3(WALL, 3, 5.6))
	else:
		add_box("Dais", Vector3(17, 1, -7), Vector3(4, 2, 4))
	add_place("Alarm", alarm)
	bake(host)
	add_box("Crate", Vector3(0, 0.6, 0), Vector3(1.9, 1.2, 0.6), root)
	add_sliding_door(3)
	return [
		["narrow", Vector3(-16, 0, 0)],
		["no_mesh" if is_flat else "low", Vector3(-8, 0, 0)],
		["stuck", Vector3(0, 0, 0)],
		["unreachable", Vector3(12, 0, 7)],
		["unreachable", alarm],
	]


func at(point: Vector3) -> Variant:
	if is_flat:
		return Vector2(point.x, point.z) * PIXELS
	return point


## A report's position, in meters.
func metres(parts: Array) -> Vector3:
	return Vector3(parts[0], 0, parts[1]) / PIXELS if is_flat else Vector3(parts[0], parts[1], parts[2])


func make(type: String, title: String, parent: Node, point := Vector3.ZERO) -> Node:
	var node: Node = ClassDB.instantiate(type + ("2D" if is_flat else "3D"))
	node.name = title
	node.set("position", at(point))
	if parent:
		parent.add_child(node, true)
	return node


func add_waypoint(title: String, point: Vector3) -> Node:
	return make("Marker", title, route, point)


func add_place(title: String, point: Vector3) -> Node:
	var place: Node = WitsPlace2D.new() if is_flat else WitsPlace.new()
	place.name = title
	place.kind = title.to_lower()
	place.position = at(point)
	root.add_child(place)
	return place


func add_box(title: String, middle: Vector3, size: Vector3, parent := region, type := "StaticBody") -> Node:
	var body := make(type, title, parent, middle)
	var collider := make("CollisionShape", "Shape", body)
	collider.shape = RectangleShape2D.new() if is_flat else BoxShape3D.new()
	collider.shape.size = at(size)
	if is_flat:
		var half: Vector2 = at(size) / 2.0
		make("Polygon", "Look", body).polygon = [-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)]
	else:
		make("MeshInstance", "Look", body).mesh = BoxMesh.new()
		body.get_node("Look").mesh.size = size
	return body


## It is not baked, and opens for the group `guards`.
func add_sliding_door(room: int) -> void:
	var area := add_box("Door", Vector3(DOORS[room], 1.2, 0), Vector3(2, 2.4, 3), root, "Area")
	area.get_node("Look").free()
	add_box("Leaf", Vector3.ZERO, Vector3(2, 2.4, 0.2), area)
	give_script(area, OPENS_FOR_GUARDS % [area.get_class(), at(Vector3.RIGHT * 2.0).x])


func give_script(node: Node, source: String) -> void:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	node.set_script(script)


## Builds the walls. With a `host` in the scene tree it also bakes the mesh.
func bake(host: Node) -> void:
	if not is_flat:
		add_box("Floor", Vector3(0, -0.5, 0), Vector3(40, 1, 20))
	for side in [-1, 1]:
		add_box("Wall", Vector3(0, HEIGHT / 2, 10 * side), Vector3(40, HEIGHT, WALL))
		add_box("Wall", Vector3(20 * side, HEIGHT / 2, 0), Vector3(WALL, HEIGHT, 20))
	for room in DOORS.size():
		var door: Vector2 = doors.get(room, Vector2(2.0, 2.4))
		var jamb := (8.0 - door.x) / 2.0
		for side in [-1, 1]:
			add_box("Jamb", Vector3(DOORS[room] + side * (4.0 - jamb / 2), HEIGHT / 2, 0), Vector3(jamb, HEIGHT, WALL))
		if not is_flat:
			add_box("Lintel", Vector3(DOORS[room], (HEIGHT + door.y) / 2, 0), Vector3(door.x, HEIGHT - door.y, WALL))
		if room > 0:
			add_box("Wall", Vector3(DOORS[room] - 4.0, HEIGHT / 2, -5), Vector3(WALL, HEIGHT, 10))
	if is_flat:
		region.navigation_polygon = NavigationPolygon.new()
		region.navigation_polygon.agent_radius = 0.55 * PIXELS
		region.navigation_polygon.parsed_geometry_type = NavigationPolygon.PARSED_GEOMETRY_STATIC_COLLIDERS
		var corners := [Vector3(-20, 0, -10), Vector3(20, 0, -10), Vector3(20, 0, 10), Vector3(-20, 0, 10)]
		region.navigation_polygon.add_outline(corners.map(at))
	else:
		region.navigation_mesh = NavigationMesh.new()
		region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if host:
		root.remove_child(region)
		host.add_child(region)
		region.call("bake_navigation_polygon" if is_flat else "bake_navigation_mesh", false)
		host.remove_child(region)
		root.add_child(region)


## What is wrong with a report's faults, a line each. Each of `planted` must be there once, and nothing else.
func compare(faults: Array, planted: Array) -> Array:
	var left := faults.duplicate()
	var wrong := []
	for fault in planted:
		var is_it := func(it): return it.kind == fault[0] and metres(it.position).distance_to(fault[1]) < 1.0
		var index := left.find_custom(is_it)
		if index < 0:
			wrong.append("missed %s" % [fault])
		else:
			left.remove_at(index)
	return wrong + left.map(func(it): return "not planted: %s" % it)
