extends "res://runner/case.gd"
## A baked yard with no-script guards and a player, as the manual builds them.

const GUARD_TREE := "res://addons/wits/presets/guard.tres"
const FAR_AWAY := Vector3(500, 0, 500)

var region: NavigationRegion3D
var player: CharacterBody3D
## For each guard: its states as `[name, seconds]`, and its attacks as `[signal, seconds]`.
var states := {}
var attacks := {}


func before_each():
	region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	add_child(region)
	wall(Vector3(0, -0.5, 0), Vector3(60, 1, 60))
	player = character(FAR_AWAY)
	var target := WitsTarget.new()
	target.position.y = 1.3
	player.add_child(target)
	player.add_child(NoiseEmitter.new(), true)
	add_child(player)


func wall(at: Vector3, size: Vector3) -> void:
	var solid := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	solid.add_child(shape)
	solid.position = at
	region.add_child(solid)
	region.bake_navigation_mesh(false)


func character(at: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.4
	shape.position.y = 1.0
	body.add_child(shape)
	body.position = at
	return body


## It looks along −Z.
func guard(at := Vector3.ZERO, waypoints := []) -> AIBrain:
	var body := character(at)
	body.add_child(NavigationAgent3D.new(), true)
	var eyes := PerceptionSensor.new()
	eyes.position.y = 1.6
	body.add_child(eyes, true)
	var brain := AIBrain.new()
	brain.id = "guard%d" % states.size()
	brain.behavior = load(GUARD_TREE)
	body.add_child(brain)
	if waypoints:
		var route := Node3D.new()
		for point in waypoints:
			var marker := Marker3D.new()
			marker.position = point
			route.add_child(marker)
		add_child(route)
		brain.patrol_route = route
	_listen_to(brain)
	add_child(body)
	return brain


func _listen_to(brain: AIBrain) -> void:
	states[brain] = []
	attacks[brain] = []
	brain.state_changed.connect(func(_from, to): states[brain].append([to, now()]))
	brain.attack_started.connect(func(_target, _attack, _windup): attacks[brain].append(["started", now()]))
	brain.attacked.connect(func(_target, _attack, _aim): attacks[brain].append(["blow", now()]))
	brain.attack_cancelled.connect(func(_target, _attack): attacks[brain].append(["cancelled", now()]))


func now() -> float:
	return float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second


func names(entries: Array) -> String:
	return " ".join(entries.map(func(entry): return entry[0]))


## Along the ground.
func gap(brain: AIBrain, point: Vector3) -> float:
	return (brain.get_parent().position - point).slide(Vector3.UP).length()


func speed(brain: AIBrain) -> float:
	return brain.get_parent().velocity.slide(Vector3.UP).length()


func reaches(brain: AIBrain, state: StringName, limit := 10.0) -> bool:
	var reached := await until(func(): return brain.get_state() == state, limit)
	return assert_true(reached, "no %s within %s s: %s" % [state, limit, names(states[brain])])
