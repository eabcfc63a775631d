extends Node
## Times optimal paths. Arguments: ENGINE MAP. Engines: `astar` and `jump` (the modes of `AStarGrid2D`), and `wits`.

const Maps := preload("res://bench/grid/maps.gd")
const TOLERANCE := 1e-5
## One problem in so many is asked again after an edit.
const EDIT_EVERY := 4

var _map: Maps
var _find: Callable
var _set_solid: Callable
var _grid: RefCounted


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	_map = Maps.new(args[2])
	if _map.problems:
		print("RESULT ", JSON.stringify(_measure(args[1])))
	get_tree().quit()


func _measure(engine: String) -> Dictionary:
	var started := Time.get_ticks_usec()
	_set_up(engine)
	_find.call(_map.problems[0].from, _map.problems[0].to)
	var result := {setup_ms = (Time.get_ticks_usec() - started) / 1000.0, path_us = 0.0, wrong = 0, length = 0.0}
	for problem in _map.problems:
		started = Time.get_ticks_usec()
		var path: Array = _find.call(problem.from, problem.to)
		result.path_us += float(Time.get_ticks_usec() - started) / _map.problems.size()
		var length := _length(path)
		result.length += length
		var is_shortest := absf(length - problem.get("length", length)) <= TOLERANCE * length
		var has_ends: bool = path and path[0] == problem.from and path[-1] == problem.to
		result.wrong += int(not (is_shortest and has_ends and (engine == "jump" or _is_legal(path))))
	result.edit_us = _time_edits()
	return result


func _set_up(engine: String) -> void:
	if engine == "wits":
		_grid = _map.make_grid()
		_find = _grid.find_path
		_set_solid = _grid.set_solid
		return
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, Maps.SIDE, Maps.SIDE)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.jumping_enabled = engine == "jump"
	grid.update()
	for cell in _map.solid:
		grid.set_point_solid(cell, true)
	_grid = grid
	_find = grid.get_id_path
	_set_solid = grid.set_point_solid


## Blocks the middle of a shortest path, asks again, and opens it. Every engine gets the same edits.
func _time_edits() -> float:
	var guide := _map.make_grid()
	var spent := 0
	var picks := range(0, _map.problems.size(), EDIT_EVERY)
	for pick in picks:
		var problem := _map.problems[pick]
		var path := guide.find_path(problem.from, problem.to)
		var cell := path[path.size() >> 1]
		var started := Time.get_ticks_usec()
		_set_solid.call(cell, true)
		_find.call(problem.from, problem.to)
		_set_solid.call(cell, false)
		spent += Time.get_ticks_usec() - started
	return float(spent) / picks.size()


func _length(path: Array) -> float:
	var length := 0.0
	for i in range(1, path.size()):
		length += sqrt((path[i] - path[i - 1]).length_squared())
	return length


func _is_legal(path: Array) -> bool:
	for i in range(1, path.size()):
		var a: Vector2i = path[i - 1]
		var b: Vector2i = path[i]
		if a.distance_squared_to(b) > 2 or not [b, Vector2i(a.x, b.y), Vector2i(b.x, a.y)].all(_map.is_open):
			return false
	return true
