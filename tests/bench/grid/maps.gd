extends RefCounted
## Maps and problems: the Moving AI files in the folder that `WITS_GRID_MAPS` names, or else seeded maps of their kinds.

const FILES := {random = "random512-20-0.map", rooms = "32room_000.map", maze = "maze512-32-9.map"}
const SIDE := 512
const PROBLEMS := 100
const BLOCKED_SHARE := 0.2
const DOOR_SHARE := 0.8
## Cells from one wall to the next.
const PITCH := 32

var solid: Array[Vector2i] = []
## Each has `from` and `to`, and its optimal `length` where that is published.
var problems: Array[Dictionary] = []

var _walls := {}
var _random := RandomNumberGenerator.new()


static func folder() -> String:
	return OS.get_environment("WITS_GRID_MAPS")


func _init(kind: String) -> void:
	_random.seed = 1
	if folder():
		_read(folder().path_join(FILES[kind]))
	else:
		call("_make_" + kind)
	solid.assign(_walls.keys())
	if not folder():
		_pose_problems()


func is_open(cell: Vector2i) -> bool:
	return cell.clampi(0, SIDE - 1) == cell and cell not in _walls


func any_cell() -> Vector2i:
	return Vector2i(_random.randi() % SIDE, _random.randi() % SIDE)


func make_grid() -> WitsGrid:
	var grid := WitsGrid.new()
	grid.size = Vector2i(SIDE, SIDE)
	for cell in solid:
		grid.set_solid(cell, true)
	return grid


func _read(file: String) -> void:
	if not FileAccess.file_exists(file):
		push_error("%s is missing. Give WITS_GRID_MAPS the absolute path of its folder, or unset it." % file)
		return
	var rows := FileAccess.get_file_as_string(file).strip_edges().split("\n").slice(4)
	for y in SIDE:
		for x in SIDE:
			if rows[y][x] not in ".G":
				_walls[Vector2i(x, y)] = true
	var lines := FileAccess.get_file_as_string(file + ".scen").strip_edges().split("\n").slice(1)
	for i in range(0, lines.size(), maxi(1, floori(lines.size() / float(PROBLEMS)))):
		var fields := lines[i].split("\t")
		var from := Vector2i(int(fields[4]), int(fields[5]))
		problems.append({from = from, to = Vector2i(int(fields[6]), int(fields[7])), length = float(fields[8])})


func _pose_problems() -> void:
	var grid := make_grid()
	while problems.size() < PROBLEMS:
		var problem := {from = any_cell(), to = any_cell()}
		if grid.is_reachable(problem.from, problem.to):
			problems.append(problem)


func _make_random() -> void:
	while _walls.size() < BLOCKED_SHARE * SIDE * SIDE:
		_walls[any_cell()] = true


func _make_rooms() -> void:
	_make_lattice()
	for line in range(PITCH, SIDE, PITCH):
		for start in range(0, SIDE, PITCH):
			for upright in [true, false]:
				var along := start + _random.randi_range(1, PITCH - 1)
				if _random.randf() < DOOR_SHARE:
					_walls.erase(Vector2i(line, along) if upright else Vector2i(along, line))


## A depth-first walk over the rooms, which takes down each wall that it crosses.
func _make_maze() -> void:
	_make_lattice()
	var trail: Array[Vector2i] = [Vector2i.ZERO]
	var seen := {Vector2i.ZERO: true}
	while trail:
		var ways := [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]
		ways = ways.map(func(way): return trail[-1] + way * PITCH)
		ways = ways.filter(func(room): return room.clampi(0, SIDE - 1) == room and room not in seen)
		if ways.is_empty():
			trail.pop_back()
			continue
		var next: Vector2i = ways[_random.randi() % ways.size()]
		for along in range(1, PITCH):
			_walls.erase(next.max(trail[-1]) + (Vector2i.DOWN if next.y == trail[-1].y else Vector2i.RIGHT) * along)
		seen[next] = true
		trail.append(next)


func _make_lattice() -> void:
	for line in range(0, SIDE, PITCH):
		for along in SIDE:
			_walls[Vector2i(line, along)] = true
			_walls[Vector2i(along, line)] = true
