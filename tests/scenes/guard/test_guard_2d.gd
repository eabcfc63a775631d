extends "res://scenes/guard/test_guard.gd"
## The guard's scenarios, with the same tree, in 2D.

const Level := preload("res://scenes/flat/level.gd")

var level := Level.new()
var thief: CharacterBody2D


func before_each():
	scenario = WitsScenario.new(0)
	add_child(scenario)
	add_child(level)
	thief = level.add_target(FAR_AWAY)


func wall(at: Vector3, size: Vector3) -> void:
	level.add_wall(at, size)


func guard(at := Vector3.ZERO, waypoints := []) -> AIBrain:
	var brain := level.add_agent(load(GUARD_TREE), at, waypoints)
	_listen_to(brain)
	return brain


func intruder() -> Node:
	return thief


func native(place: Vector3) -> Variant:
	return Level.pixels(place)


func place_of(body: Node) -> Vector3:
	return Level.metres(body.position)


func yaw(brain: AIBrain) -> float:
	return angle_difference(brain.get_facing().angle(), -PI / 2)


func speed(brain: AIBrain) -> float:
	return brain.get_parent().velocity.length() / Level.METRE
