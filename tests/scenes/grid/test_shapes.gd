extends "res://runner/case.gd"
## The engine's `TileMapLayer` says where each tile is, and which are its neighbors.

const Tiles := preload("res://bench/two_d/tiles.gd")

var rng := RandomNumberGenerator.new()


## Calls `check` with a baked layer of every shape, layout and axis, and its grid.
func for_each_kind(check: Callable) -> void:
	rng.seed = 3
	for kind in 48:
		var layer := Tiles.new(kind % 4, (kind >> 3) % 6, (kind >> 2) % 2)
		layer.position = Vector2(100, -30)
		layer.scatter(Rect2i(rng.randi_range(-9, 9), rng.randi_range(-9, 9), 11, 14), 0.2, rng)
		add_child(layer)
		var grid := WitsGrid.new()
		grid.diagonals = false
		assert_eq(grid.bake_tile_map(layer), OK)
		check.call(layer, grid)
		layer.free()


func assert_agrees(layer: Tiles, grid: WitsGrid) -> void:
	assert_eq(
		[grid.size, grid.cell_to_map(Vector2i.ZERO)], [layer.get_used_rect().size, layer.get_used_rect().position]
	)
	var wrong := []
	for tile in layer.get_used_cells():
		var cell := grid.map_to_cell(tile)
		var centre := layer.to_global(layer.map_to_local(tile))
		# The engine drops the fraction of a pixel on square tiles.
		var near := centre + Vector2(rng.randi_range(-30, 30) + 0.25, rng.randi_range(-30, 30) + 0.4)
		var is_placed := grid.cell_to_position(cell).distance_to(centre) < 0.01
		var is_found := grid.cell_to_map(grid.position_to_cell(near)) == layer.local_to_map(layer.to_local(near))
		if not is_placed or not is_found or grid.is_solid(cell) == layer.is_floor(tile):
			wrong.append([tile, is_placed, is_found])
	assert_eq(wrong, [], str([grid.tile_shape, grid.tile_layout, grid.tile_offset_axis]))


func test_cells_are_where_the_tiles_are():
	for_each_kind(assert_agrees)


func test_a_saved_grid_keeps_its_shape():
	var check := func(layer: Tiles, grid: WitsGrid):
		ResourceSaver.save(grid, "user://shaped.tres")
		assert_agrees(layer, ResourceLoader.load("user://shaped.tres", "", ResourceLoader.CACHE_MODE_IGNORE))
	for_each_kind(check)
	DirAccess.remove_absolute("user://shaped.tres")


func test_paths_and_flow_fields_are_shortest_by_the_engines_neighbours():
	var check := func(layer: Tiles, grid: WitsGrid):
		var floors := layer.get_used_cells().filter(layer.is_floor)
		var goal: Vector2i = floors[floors.size() >> 1]
		var steps := layer.steps_from(goal)
		var field := grid.make_flow_field([grid.map_to_cell(goal)])
		var is_right := func(tile: Vector2i) -> bool:
			var path := grid.find_path(grid.map_to_cell(tile), grid.map_to_cell(goal)).map(grid.cell_to_map)
			var is_legal := range(1, path.size()).all(
				func(at): return path[at] in layer.get_surrounding_cells(path[at - 1])
			)
			return (
				is_legal
				and path.size() == steps.get(tile, -1) + 1
				and field.get_cost(grid.map_to_cell(tile)) == steps.get(tile, INF)
			)
		assert_true(floors.all(is_right))
		var points := PackedVector2Array(steps.keys().map(layer.map_to_local).map(layer.to_global))
		for frame in 120:
			points = field.move_points(points, 15.0)
		assert_true(Array(points).all(func(point): return grid.position_to_cell(point) == grid.map_to_cell(goal)))
	for_each_kind(check)


func test_sight_is_symmetric():
	var check := func(layer: Tiles, grid: WitsGrid):
		var seen := {}
		for cell in layer.get_used_cells().filter(layer.is_floor).map(grid.map_to_cell):
			seen[cell] = grid.get_visible_cells(cell, 4)
		var is_mutual := func(cell: Vector2i) -> bool:
			return (
				cell in seen[cell]
				and seen[cell].all(func(other): return grid.has_cell(other) and cell in seen.get(other, [cell]))
			)
		assert_true(seen.keys().all(is_mutual))
	for_each_kind(check)


func test_a_radius_blocks_the_hexagons_round_a_wall():
	var layer := Tiles.new(TileSet.TILE_SHAPE_HEXAGON)
	layer.scatter(Rect2i(0, 0, 7, 7), 0.0, rng)
	layer.set_cell(Vector2i(3, 3), 0, Tiles.WALL)
	add_child(layer)
	var grid := WitsGrid.new()
	grid.bake_tile_map(layer, 30.0)
	assert_eq(layer.get_used_cells().filter(grid.is_solid).size(), 7)
	assert_true(layer.get_surrounding_cells(Vector2i(3, 3)).all(grid.is_solid))
