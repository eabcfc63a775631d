extends Node3D
## A player runs about narrow corridors with dead ends, often turning back on a companion that it collides with.
## Argument: SECONDS.

const PLAN := ["#########", "#...#...#", "#.#.#.#.#", "#.#...#.#", "#.#####.#", "#...#...#", "#########"]
const CELL := 1.7
const SPEED := 5.0

var scenario := WitsScenario.new(40.0)
var rng := RandomNumberGenerator.new()
var player: CharacterBody3D
var companion: CharacterBody3D
var result := {blocked = 0.0, through = 0.0, furthest = 0.0, run = 0.0}


func _ready() -> void:
	var cells := []
	for z in PLAN.size():
		for x in PLAN[z].length():
			if PLAN[z][x] == "#":
				scenario.add_wall(Vector3(x * CELL, 1.5, z * CELL), Vector3(CELL, 3, CELL))
			else:
				cells.append(Vector3(x, 0, z) * CELL)
	add_child(scenario)
	player = scenario.add_target(cells[0])
	companion = scenario.add_agent(load("res://addons/wits/presets/companion.tres"), cells[1]).get_parent()
	companion.get_node("PerceptionSensor").faction = &"player"
	await scenario.step(0.5)
	rng.seed = 1
	var seconds := float(OS.get_cmdline_user_args()[1])
	while scenario.time < seconds:
		await run_to(companion.position if rng.randf() < 0.3 else cells[rng.randi() % cells.size()])
		await scenario.step(rng.randf_range(0.0, 1.5))
	result.through /= seconds
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


func run_to(goal: Vector3) -> void:
	var blocked_for := 0.0
	for corner in NavigationServer3D.map_get_path(get_world_3d().navigation_map, player.position, goal, true):
		while (corner - player.position).slide(Vector3.UP).length() > 0.1 and blocked_for < 3.0:
			var way := (corner - player.position).slide(Vector3.UP).normalized()
			player.basis = Basis.looking_at(way)
			player.velocity = way * SPEED + Vector3.DOWN
			player.move_and_slide()
			blocked_for = 0.0 if player.get_real_velocity().dot(way) > SPEED / 2 else blocked_for + 1.0 / 60
			result.blocked = maxf(result.blocked, blocked_for)
			result.through += float(player.position.distance_to(companion.position) < 0.5) / 60
			result.furthest = maxf(result.furthest, player.position.distance_to(companion.position))
			result.run += player.get_real_velocity().length() / 60
			await get_tree().physics_frame
