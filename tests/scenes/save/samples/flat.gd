extends "sample.gd"
## A 2D level, with a guard who chases the player, one on patrol, and a walker on the way round a wall.

const Level := preload("res://scenes/flat/level.gd")

const START := Vector3(4, 0, 14)
const GOAL := Vector3(16, 0, 14)

var level := Level.new(40.0)


func lay_out():
	level.name = "Level"
	add_child(level)
	level.add_wall(Vector3(10, 0, 14), Vector3(1, 3, 6))
	await until(_has_its_mesh)


func populate() -> void:
	player = level.add_target(Vector3(0, 0, -13))
	player.name = "Player"
	var route := [Vector3(-17, 0, 17), Vector3(-10, 0, 17)]
	enlist("chaser", level.add_agent(load(PRESETS % "guard")))
	enlist("sentry", level.add_agent(load(PRESETS % "guard"), route[0], route))
	enlist("walker", level.add_agent(Trees.walk(GOAL), START))


func _has_its_mesh() -> bool:
	# It is built on a thread, which game time would outrun.
	OS.delay_msec(5)
	var map := level.get_world_2d().navigation_map
	if NavigationServer2D.map_get_iteration_id(map) == 0:
		return false
	return NavigationServer2D.map_get_path(map, Level.pixels(START), Level.pixels(GOAL), true).size() > 2
