extends Node2D
## A 2D level, built as `WitsScenario` builds a 3D one. It takes places as (x, 0, z) in meters.

const METRE := 32.0
const RADIUS := 0.4 * METRE
## What is lower than this many meters stops bodies and not sight.
const LOW := 1.3
const LOW_LAYER := 2

var region := NavigationRegion2D.new()
## What each brain has emitted, in order: "arrived", or the reason of a failure.
var news := {}


static func pixels(place: Vector3) -> Vector2:
	return Vector2(place.x, place.z) * METRE


static func metres(place: Vector2) -> Vector3:
	return Vector3(place.x, 0, place.y) / METRE


static func corners(centre: Vector2, half: Vector2) -> PackedVector2Array:
	return [centre - half, centre + half * Vector2(1, -1), centre + half, centre + half * Vector2(-1, 1)]


## With a `size` of 0 it has no navigation mesh.
func _init(size := 60.0) -> void:
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.agent_radius = METRE / 2
	if size > 0:
		region.navigation_polygon.add_outline(corners(Vector2.ZERO, Vector2.ONE * size * METRE / 2))
	add_child(region)


func _ready() -> void:
	bake()


func bake() -> void:
	if region.navigation_polygon.get_outline_count() > 0:
		region.bake_navigation_polygon(false)


## It is part of the bake unless it is given another parent.
func add_wall(centre: Vector3, size: Vector3, parent: Node = region, body: PhysicsBody2D = null) -> PhysicsBody2D:
	var box := RectangleShape2D.new()
	box.size = pixels(size)
	body = body if body else StaticBody2D.new()
	body.add_child(_collider(box))
	body.position = pixels(centre)
	body.collision_layer = LOW_LAYER if size.y < LOW else 1
	parent.add_child(body)
	bake()
	return body


## It looks up the screen, which is −Z.
func add_agent(tree: BehaviorTreeResource, at := Vector3.ZERO, route := [], body: Node2D = null) -> AIBrain:
	var brain := AIBrain.new()
	brain.id = "agent%d" % news.size()
	brain.behavior = tree
	news[brain] = []
	brain.arrived.connect(func(): news[brain].append("arrived"))
	brain.move_failed.connect(func(reason): news[brain].append(String(reason)))
	if route:
		brain.patrol_route = Node2D.new()
		for point in route:
			brain.patrol_route.add_child(Marker2D.new())
			brain.patrol_route.get_child(-1).position = pixels(point)
		add_child(brain.patrol_route)
	var guide := NavigationAgent2D.new()
	guide.radius = METRE / 2
	guide.max_speed = 10 * METRE
	_add(body if body else character(), at, [guide, WitsSensor2D.new(), brain])
	return brain


func add_target(at: Vector3) -> CharacterBody2D:
	return _add(character(), at, [WitsTarget2D.new(), WitsNoiseEmitter2D.new()])


func character() -> CharacterBody2D:
	var circle := CircleShape2D.new()
	circle.radius = RADIUS
	var body := CharacterBody2D.new()
	body.collision_mask = 1 | LOW_LAYER
	body.add_child(_collider(circle))
	return body


func _add(body: Node2D, at: Vector3, parts: Array) -> Node2D:
	body.position = pixels(at)
	body.rotation = -PI / 2
	for part in parts:
		body.add_child(part, true)
	add_child(body, true)
	body.owner = self
	return body


func _collider(shape: Shape2D) -> CollisionShape2D:
	var collider := CollisionShape2D.new()
	collider.shape = shape
	return collider
