extends Node
## Times the fuller queries, a flow field and a horde, on the map of rooms with patches of dearer ground.

const Maps := preload("res://bench/grid/maps.gd")
const PATCHES := 600
const PATCH_SIZE := Vector2i(20, 20)
const HORDE := 5000
const FRAMES := 200
## In cells.
const STRIDE := 0.1
const SPACING := 0.7

var _map := Maps.new("rooms")
var _grid := _map.make_grid()


func _ready() -> void:
	if _map.problems:
		print("RESULT ", JSON.stringify(_measure()))
	get_tree().quit()


func _measure() -> Dictionary:
	for patch in PATCHES:
		_grid.fill_cost(Rect2i(_map.any_cell(), PATCH_SIZE), 2 + patch % 4)
	var weighted := WitsGridQuery.new()
	weighted.weight = 1.2
	var hierarchical := WitsGridQuery.new()
	hierarchical.hierarchical = true
	var result := {prepare_ms = _usec(_grid.prepare.bind(hierarchical)) / 1000.0}
	result.merge({cheapest = _paths(null), weighted = _paths(weighted), hierarchical = _paths(hierarchical)})

	var goal: Vector2i = _map.problems[-1].to
	var field := _grid.make_flow_field([goal])
	result.field_ms = _usec(field.get_cost.bind(goal)) / 1000.0
	var horde := PackedVector2Array()
	while horde.size() < HORDE:
		var cell := _map.any_cell()
		if field.get_cost(cell) < INF:
			horde.append(_grid.cell_to_position(cell))
	result.merge({loose = _march(field, horde, 0.0), spaced = _march(field, horde, SPACING)})
	return result


func _usec(work: Callable) -> float:
	var started := Time.get_ticks_usec()
	work.call()
	return Time.get_ticks_usec() - started


func _paths(query: WitsGridQuery) -> Dictionary:
	var costs := []
	var started := Time.get_ticks_usec()
	for problem in _map.problems:
		costs.append(_grid.query_path(problem.from, problem.to, query).get_cost())
	return {usec = float(Time.get_ticks_usec() - started) / costs.size(), costs = costs}


func _march(field: WitsFlowField, start: PackedVector2Array, spacing: float) -> Dictionary:
	var horde := start
	var started := Time.get_ticks_usec()
	for frame in FRAMES:
		horde = field.move_points(horde, STRIDE, spacing)
	var result := {usec = float(Time.get_ticks_usec() - started) / FRAMES, covered = 0.0, in_walls = 0}
	for i in HORDE:
		result.covered += horde[i].distance_to(start[i]) / (HORDE * FRAMES * STRIDE)
		result.in_walls += int(_grid.is_solid(_grid.position_to_cell(horde[i])))
	return result
