extends TileMapLayer
## Random walls on tiles of any shape. A wall's collider is its whole tile.

const SIZES: Array[Vector2i] = [Vector2i(32, 32), Vector2i(64, 32), Vector2i(40, 40), Vector2i(48, 48)]
const WALL := Vector2i.RIGHT


func _init(shape := 0, layout := 0, axis := 0) -> void:
	tile_set = TileSet.new()
	tile_set.tile_shape = shape as TileSet.TileShape
	tile_set.tile_layout = layout as TileSet.TileLayout
	tile_set.tile_offset_axis = axis as TileSet.TileOffsetAxis
	tile_set.tile_size = SIZES[shape]
	tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_L8))
	tile_set.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	atlas.create_tile(WALL)
	atlas.get_tile_data(WALL, 0).add_collision_polygon(0)
	atlas.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, _outline())


func scatter(area: Rect2i, share: float, rng: RandomNumberGenerator) -> void:
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			set_cell(Vector2i(x, y), 0, WALL if rng.randf() < share else Vector2i.ZERO)


func is_floor(tile: Vector2i) -> bool:
	return get_cell_atlas_coords(tile) == Vector2i.ZERO


## The steps from `start` to each tile that it leads to, by the engine's own neighbors.
func steps_from(start: Vector2i) -> Dictionary:
	var steps := {start: 0}
	var queue := [start]
	for tile in queue:
		for next in get_surrounding_cells(tile):
			if is_floor(next) and next not in steps:
				steps[next] = steps[tile] + 1
				queue.append(next)
	return steps


func _outline() -> PackedVector2Array:
	var square := [Vector2(2, -2), Vector2(2, 2)]
	var half: Array = [square, [Vector2(2, 0), Vector2(0, 2)], square, [Vector2(2, -1), Vector2(2, 1), Vector2(0, 2)]][
		tile_set.tile_shape
	]
	var corners := half + half.map(func(corner): return -corner)
	if tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL:
		corners = corners.map(func(corner): return Vector2(corner.y, corner.x))
	return corners.map(func(corner): return corner * Vector2(tile_set.tile_size) / 4)
