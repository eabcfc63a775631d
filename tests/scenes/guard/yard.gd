extends "res://runner/case.gd"
## A baked yard with no-script guards and a player, as the manual builds them.

const GUARD_TREE := "res://addons/wits/presets/guard.tres"
const FAR_AWAY := Vector3(500, 0, 500)

var scenario: WitsScenario
var player: CharacterBody3D
var player_at: Vector3:
	get:
		return place_of(intruder())
	set(place):
		intruder().position = native(place)
## For each guard: its states as `[name, seconds]`, and its attacks as `[signal, seconds]`.
var states := {}
var attacks := {}


func before_each():
	scenario = WitsScenario.new()
	add_child(scenario)
	player = scenario.add_target(FAR_AWAY)


func wall(at: Vector3, size: Vector3) -> void:
	scenario.add_wall(at, size)


## It looks along −Z.
func guard(at := Vector3.ZERO, waypoints := []) -> AIBrain:
	var brain := scenario.add_agent(load(GUARD_TREE), at, waypoints)
	_listen_to(brain)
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


func intruder() -> Node:
	return player


## A place as the bodies take it.
func native(place: Vector3) -> Variant:
	return place


func place_of(body: Node) -> Vector3:
	return body.position


## In radians, to the left of −Z.
func yaw(brain: AIBrain) -> float:
	return brain.get_parent().rotation.y


## The child that has this method.
func part(body: Node, method: String) -> Node:
	return body.get_children().filter(func(child): return child.has_method(method))[0]


## Along the ground.
func gap(brain: AIBrain, point: Vector3) -> float:
	return (place_of(brain.get_parent()) - point).slide(Vector3.UP).length()


func speed(brain: AIBrain) -> float:
	return brain.get_parent().velocity.slide(Vector3.UP).length()


func reaches(brain: AIBrain, state: StringName, limit := 10.0) -> bool:
	return assert_true(await scenario.expect_state(brain, state, limit))
