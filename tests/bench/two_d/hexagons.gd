extends Node
## Times shortest paths between random tiles of a hexagonal map. Arguments: ENGINE MAP. `scattered` has a quarter of its
## tiles solid, and `ridges` has long walls.

const Tiles := preload("res://bench/two_d/tiles.gd")
const SIDE := 256
const PATHS := 300

var layer := Tiles.new(TileSet.TILE_SHAPE_HEXAGON)
var rng := RandomNumberGenerator.new()


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	rng.seed = 1
	layer.scatter(Rect2i(0, 0, SIDE, SIDE), 0.25 if args[2] == "scattered" else 0.0, rng)
	for ridge in 150 if args[2] == "ridges" else 0:
		lay_ridge()
	var floors := []
	while floors.size() < SIDE * SIDE / 2.0:
		floors = layer.steps_from(Vector2i(rng.randi() % SIDE, rng.randi() % SIDE)).keys().filter(layer.is_floor)
	var started := Time.get_ticks_usec()
	var find := with_wits() if args[1] == "wits" else with_astar()
	find.call(floors[0], floors[-1])
	var result := {setup_ms = (Time.get_ticks_usec() - started) / 1000.0, path_us = 0.0, steps = 0}
	for path in PATHS:
		var ends := [floors[rng.randi() % floors.size()], floors[rng.randi() % floors.size()]]
		started = Time.get_ticks_usec()
		result.steps += find.callv(ends).size()
		result.path_us += float(Time.get_ticks_usec() - started) / PATHS
	layer.free()
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


func lay_ridge() -> void:
	var tile := Vector2i(rng.randi() % SIDE, rng.randi() % SIDE)
	var way := rng.randi() % 6
	for step in rng.randi_range(10, 70):
		if layer.is_floor(tile):
			layer.set_cell(tile, 0, Tiles.WALL)
		tile = layer.get_surrounding_cells(tile)[(way + int(rng.randf() < 0.3)) % 6]


func with_wits() -> Callable:
	var grid := WitsGrid.new()
	grid.bake_tile_map(layer)
	return func(from: Vector2i, to: Vector2i) -> Array: return grid.find_path(from, to)


## Its points are on regular hexagons, so that every step costs the same.
func with_astar() -> Callable:
	var graph := AStar2D.new()
	var id_of := func(tile: Vector2i) -> int: return tile.y * SIDE + tile.x
	var floors := layer.get_used_cells().filter(layer.is_floor)
	for tile: Vector2i in floors:
		graph.add_point(id_of.call(tile), Vector2(tile.x + tile.y % 2 / 2.0, tile.y * sqrt(0.75)))
	for tile: Vector2i in floors:
		for next: Vector2i in layer.get_surrounding_cells(tile).filter(layer.is_floor):
			graph.connect_points(id_of.call(tile), id_of.call(next))
	return func(from: Vector2i, to: Vector2i): return graph.get_id_path(from.y * SIDE + from.x, to.y * SIDE + to.x)
