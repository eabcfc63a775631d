extends "res://runner/case.gd"
## Builds levels and walkers for the tests of movement.

const RADIUS := 0.4
## The height of the top of the upper floor in [method two_floors].
const UPSTAIRS := 3.0

var region: NavigationRegion3D
## What each brain has emitted, in order: "arrived", or the reason of a failure.
var news := {}


func before_each():
	region = add_region()


func add_region() -> NavigationRegion3D:
	var added := NavigationRegion3D.new()
	added.navigation_mesh = NavigationMesh.new()
	added.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	add_child(added)
	return added


func bake() -> void:
	region.bake_navigation_mesh(false)


## A solid box. It is part of the bake unless it is given another parent.
func box(at: Vector3, size: Vector3, parent: Node = region, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = body if body else StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = at
	parent.add_child(body)
	return body


## Ground whose top is at height 0.
func slab(width := 40.0, depth := 40.0, at := Vector3.ZERO, parent: Node = region) -> PhysicsBody3D:
	return box(at + Vector3.DOWN * 0.5, Vector3(width, 1, depth), parent)


func wall(x: float, z: float, width: float, depth: float, parent: Node = region) -> PhysicsBody3D:
	return box(Vector3(x, 1.25, z), Vector3(width, 2.5, depth), parent)


## A wall along x = 0 with a gap at z = 0.
func wall_with_door(width: float, height := 0.0) -> void:
	for side in [-1, 1]:
		wall(0, side * (10 + width / 2), 0.5, 20).position.y += height


## A slab whose top runs from one point to the other.
func ramp(from: Vector3, to: Vector3, width: float) -> void:
	var turn := Basis.looking_at(to - from)
	box((from + to) / 2 - turn.y * 0.1, Vector3(width, 0.2, from.distance_to(to))).basis = turn


## The ground, a floor over its middle (x and z from -12 to 12), and a ramp up to that from (20, 0, 0).
func two_floors() -> void:
	slab(52, 40)
	box(Vector3(0, UPSTAIRS - 0.1, 0), Vector3(24, 0.2, 24))
	ramp(Vector3(20, 0, 0), Vector3(12, UPSTAIRS, 0), 4)


## A body with a NavigationAgent3D and a brain. Returns the brain.
func walker(at: Vector3, movement := AIBrain.MOVEMENT_AUTO, body: Node3D = null, avoids := false) -> AIBrain:
	body = body if body else character()
	var agent := NavigationAgent3D.new()
	agent.name = "Agent"
	agent.radius = RADIUS
	agent.avoidance_enabled = avoids
	body.add_child(agent)
	var brain := AIBrain.new()
	brain.id = "walker_%d" % news.size()
	brain.movement = movement
	news[brain] = []
	brain.arrived.connect(func(): news[brain].append("arrived"))
	brain.move_failed.connect(func(reason): news[brain].append(String(reason)))
	body.add_child(brain)
	body.position = at
	add_child(body)
	return brain


func avoider(at: Vector3, body: Node3D = null) -> AIBrain:
	return walker(at, AIBrain.MOVEMENT_AUTO, body, true)


## One walker for each way in which Wits moves a body: sliding, automatic, and placed.
func each_kind(at: Vector3) -> Array[AIBrain]:
	return [walker(at, AIBrain.MOVEMENT_SLIDE), walker(at), walker(at, AIBrain.MOVEMENT_AUTO, Node3D.new())]


## A capsule with its origin at its feet, which meets the level and no other character.
func character() -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = RADIUS
	shape.shape.height = 1.8
	shape.position.y = 0.9
	body.add_child(shape)
	body.collision_layer = 2
	return body


func run_task(brain: AIBrain, root: Dictionary, blackboard := {}) -> void:
	brain.behavior = BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


## Runs a task once, then rests in the state "succeeded" or "failed".
func run_once(brain: AIBrain, task: Dictionary, blackboard := {}) -> void:
	var succeeded := {kind = "sequence", children = [task, {kind = "wait", name = "succeeded", seconds = 1000}]}
	var failed := {kind = "wait", name = "failed", seconds = 1000}
	run_task(brain, {kind = "selector", children = [succeeded, failed]}, blackboard)


func vector(point: Vector3) -> Dictionary:
	return {vector = [point.x, point.y, point.z]}


func where(brain: AIBrain) -> Vector3:
	return brain.get_parent().global_position


func facing(brain: AIBrain) -> Vector3:
	return -brain.get_parent().global_basis.z


func flat(point: Vector3) -> Vector3:
	return Vector3(point.x, 0, point.z)


## Waits until each brain has arrived or failed, and calls `watch` with each on every frame.
func journeys(brains: Array, limit := 30.0, watch := func(_brain): pass) -> bool:
	var have_ended := func():
		brains.map(watch)
		return brains.all(func(brain): return not news[brain].is_empty())
	var ended := await until(have_ended, limit)
	return assert_true(ended, "still under way: %s" % [brains.filter(func(b): return news[b].is_empty()).map(where)])


func assert_arrived(brain: AIBrain, goal: Vector3, within := 0.55) -> void:
	assert_eq(news[brain], ["arrived"], brain.id)
	assert_near(where(brain), goal, within, brain.id)


## How far a brain's body is from the navigation mesh, along the ground.
func off_mesh(brain: AIBrain) -> float:
	var at := where(brain)
	return (
		flat(NavigationServer3D.map_get_closest_point(region.get_navigation_map(), at + Vector3.UP * 0.4) - at).length()
	)


## How far a brain's feet are over what is under them.
func over_ground(brain: AIBrain) -> float:
	var at := where(brain)
	var ray := PhysicsRayQueryParameters3D.create(at + Vector3.UP, at + Vector3.DOWN * 5, 1)
	return at.y - region.get_world_3d().direct_space_state.intersect_ray(ray).position.y


func paths_asked() -> int:
	return Wits.get_stats().paths
