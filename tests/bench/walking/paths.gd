extends Node3D
## Paths between random points of a mesh of 10,000 polygons with pillars and walls, from the engine's query and from a
## brain. A brain's time is what the two frames in which it is ordered and answered take, beyond two idle frames.
## There are two rounds with different goals: on a map that was never searched, and ten seconds later.

const SIDE := 108
const PAIRS := 300


func _ready() -> void:
	var open := build_mesh()
	var map := get_world_3d().navigation_map
	while (
		not NavigationServer3D.map_get_iteration_id(map)
		or not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ONE)
	):
		OS.delay_msec(5)
		await get_tree().physics_frame
	Wits.budget_usec = 0
	var brains := range(PAIRS).map(func(_index): return add_brain(open.pick_random()))
	await frames(60)
	var first_us := await ask_brains(brains, brains.map(func(_brain): return open.pick_random()))
	for brain in brains:
		brain.stop()
	await frames(600)
	var goals := brains.map(func(_brain): return open.pick_random())
	var result := ask_engine(brains, goals)
	result.wits_us = await ask_brains(brains, goals)
	result.first_us = first_us
	result.wits_length = 0.0
	result.wrong = 0
	for index in PAIRS:
		var points: PackedVector3Array = brains[index].get_path_points()
		result.wrong += int(points.is_empty() or points[-1].distance_to(goals[index]) > 0.01)
		result.wits_length += length_of(PackedVector3Array([brains[index].get_parent().position]) + points)
	result.polygons = open.size()
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


## Returns the middles of the polygons.
func build_mesh() -> Array:
	seed(1)
	var mesh := NavigationMesh.new()
	var points := PackedVector3Array()
	var open := []
	for index in (SIDE + 1) ** 2:
		points.append(Vector3(index % (SIDE + 1), 0, floori(index / (SIDE + 1.0))) * 2)
	mesh.vertices = points
	for z in SIDE:
		for x in SIDE:
			var is_wall := x % 18 == 9 and z % 27 > 3 or z % 36 == 17 and x % 27 > 3 and x % 18 != 10
			if not is_wall and not (x % 4 == 3 and z % 4 == 3):
				var first := z * (SIDE + 1) + x
				mesh.add_polygon(PackedInt32Array([first, first + 1, first + SIDE + 2, first + SIDE + 1]))
				open.append(Vector3(x + 0.5, 0, z + 0.5) * 2)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	return open


func add_brain(at: Vector3) -> AIBrain:
	var body := Node3D.new()
	body.position = at
	body.add_child(AIBrain.new())
	add_child(body)
	return body.get_child(0)


## Gives the microseconds for each path.
func ask_brains(brains: Array, goals: Array) -> float:
	var idle := await frames(2)
	for index in PAIRS:
		brains[index].move_to(goals[index], 0.01)
	return (await frames(2) - idle) / float(PAIRS)


func ask_engine(brains: Array, goals: Array) -> Dictionary:
	var query := NavigationPathQueryParameters3D.new()
	var answer := NavigationPathQueryResult3D.new()
	query.map = get_world_3d().navigation_map
	query.path_search_max_polygons = 0
	var spent := 0
	var length := 0.0
	for index in PAIRS:
		query.start_position = brains[index].get_parent().position
		query.target_position = goals[index]
		var start := Time.get_ticks_usec()
		NavigationServer3D.query_path(query, answer)
		spent += Time.get_ticks_usec() - start
		length += length_of(answer.path)
	return {engine_us = spent / float(PAIRS), engine_length = length}


## Gives the microseconds that they took.
func frames(count: int) -> int:
	var start := Time.get_ticks_usec()
	for frame in count:
		await get_tree().physics_frame
	return Time.get_ticks_usec() - start


func length_of(path: PackedVector3Array) -> float:
	return range(1, path.size()).reduce(func(sum, index): return sum + path[index].distance_to(path[index - 1]), 0.0)
