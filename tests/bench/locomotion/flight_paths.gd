extends "airfield.gd"
## Paths between random places of a closed house of nine rooms, whose walls each have one window. Argument: wits, or
## grid for AStar3D with a point in each cube of the octree's smallest size, joined to its six neighbors. Each answers
## one round of queries first, and is timed on a second with other goals. Memory is the process's growth over both.

const Work := preload("res://bench/work.gd")

const RADIUS := 0.68
const CELL := 0.25
const ROOM := 8.0
const SIZE := Vector3(3 * ROOM, 8, 3 * ROOM)
const WINDOW := 2.6
const PAIRS := 100

var grid := AStar3D.new()
var brains: Array[AIBrain] = []


func _ready() -> void:
	build_house()
	await frames(2)
	var rounds := range(3).map(func(_round): return open_places(PAIRS, AABB(Vector3.ZERO, SIZE), 2 * RADIUS))
	Wits.budget_usec = 0
	for start: Vector3 in rounds[0] if args[1] == "wits" else []:
		brains.append(AIBrain.new())
		brains[-1].locomotion = WitsLocomotion.new()
		brains[-1].locomotion.kind = WitsLocomotion.KIND_FLY
		brains[-1].locomotion.hover_height = 0
		ball(Area3D.new(), RADIUS, start).add_child(brains[-1])
	await frames(120)
	var memory := Work.resident_bytes()
	var start := Time.get_ticks_usec()
	if args[1] == "grid":
		build_grid()
	await ask(rounds[0], rounds[1])
	var first_ms := (Time.get_ticks_usec() - start) / 1000.0
	var result := await ask(rounds[0], rounds[2])
	finish(result.merged({first_ms = first_ms, memory_kib = (Work.resident_bytes() - memory) / 1024.0}))


func build_house() -> void:
	for y: float in [-0.5, SIZE.y + 0.5]:
		box(Vector3(SIZE.x / 2, y, SIZE.z / 2), Vector3(SIZE.x + 2, 1, SIZE.z + 2))
	for line in 4:
		for room in 3:
			for along: Vector3 in [Vector3.RIGHT, Vector3.BACK]:
				var across := Vector3(along.z, 0, along.x)
				build_wall(across * line * ROOM + along * room * ROOM, along, WINDOW if line % 3 else 0.0)


func build_wall(corner: Vector3, along: Vector3, window: float) -> void:
	var hole := Rect2(rng.randf_range(0.5, 4.9), rng.randf_range(0.5, 4.9), window, window)
	for part: Rect2 in [
		Rect2(0, 0, hole.position.x, SIZE.y),
		Rect2(hole.end.x, 0, ROOM - hole.end.x, SIZE.y),
		Rect2(0, 0, ROOM, hole.position.y),
		Rect2(0, hole.end.y, ROOM, SIZE.y - hole.end.y)
	]:
		var middle := corner + along * part.get_center().x + Vector3.UP * part.get_center().y
		box(middle, along * part.size.x + Vector3(along.z * 0.2, part.size.y, along.x * 0.2))


func build_grid() -> void:
	var query := probe(RADIUS)
	var counts := Vector3i(SIZE / CELL)
	for x in counts.x:
		for y in counts.y:
			for z in counts.z:
				var point := (Vector3(x, y, z) + Vector3.ONE / 2) * CELL
				if not touches(query, point):
					var id := id_of(point)
					grid.add_point(id, point)
					for step: Vector3 in [Vector3.LEFT, Vector3.DOWN, Vector3.FORWARD]:
						if grid.has_point(id_of(point + step * CELL)):
							grid.connect_points(id, id_of(point + step * CELL))


func id_of(point: Vector3) -> int:
	var cell := Vector3i((point / CELL).floor()) + Vector3i.ONE
	return (cell.x * 128 + cell.y) * 128 + cell.z


## A brain's time is what the two frames in which it is ordered and answered take, beyond two idle frames.
func ask(starts: Array, goals: Array) -> Dictionary:
	var paths := []
	var spent := -await frames(2) if brains else 0
	var start := Time.get_ticks_usec()
	for index in PAIRS:
		if brains:
			brains[index].move_to(goals[index], 0.01)
		else:
			paths.append(grid.get_point_path(id_of(starts[index]), id_of(goals[index])))
	if brains:
		await frames(2)
	spent += Time.get_ticks_usec() - start
	for brain in brains:
		paths.append(PackedVector3Array([brain.get_parent().position]) + brain.get_path_points())
		brain.stop()
	var result := {path_us = spent / float(PAIRS), length = 0.0, wrong = 0}
	for index in PAIRS:
		var path: PackedVector3Array = paths[index]
		result.wrong += int(path.is_empty() or path[-1].distance_to(goals[index]) > 2 * RADIUS)
		for point in range(1, path.size()):
			result.length += path[point].distance_to(path[point - 1])
	return result
