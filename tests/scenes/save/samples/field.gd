extends "sample.gd"
## What the samples on a 3D navigation mesh extend.

var level: WitsScenario


## Each wall is a center and a size.
func add_level(size: float, walls: Array):
	await until(_is_map_clear)
	level = WitsScenario.new(size)
	for wall in walls:
		level.add_wall(wall[0], wall[1])
	add_child(level)
	await pass_time(0.1)


func add_player(at: Vector3) -> void:
	player = level.add_target(at)
	player.get_node("WitsTarget").id = &"player"


func add_preset(id: String, preset: String, at: Vector3, route := PackedVector3Array()) -> AIBrain:
	enlist(id, level.add_agent(load(PRESETS % preset), at, route))
	# So that none blocks another's sight.
	body(id).collision_layer = 2
	return brains[id]


func eyes(id: String) -> PerceptionSensor:
	return body(id).get_node("PerceptionSensor")


func observe() -> Dictionary:
	var seen := super()
	for id in brains if player else {}:
		seen[id + " awareness"] = plain(eyes(id).get_awareness(player))
		seen[id + " level"] = plain(eyes(id).get_level(player))
		seen[id + " knows"] = plain(eyes(id).get_known_targets())
	return seen


## A scenario turns the map's thread off, and a map that was being built at that moment never changes again.
func _is_map_clear() -> bool:
	OS.delay_msec(5)
	var map := get_viewport().world_3d.navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return false
	return not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO).is_valid()
