@tool
extends TileMapLayer
## Lays tiles from a plan drawn in text. Floors have a navigation polygon, and the others a collider and a shadow.

const SIZE := 32
## The letters of the plan, in the order of their tiles in the atlas.
const LETTERS := ".#C=/"
const FLOOR := Color("85899a")
const WALL := Color("3a3d4d")
const WOOD := Color("d9a361")
const SQUARE: PackedVector2Array = [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
## The colliders that are not square.
const OUTLINES: Dictionary[String, Array] = {
	"=": [Vector2(-16, -16), Vector2(16, -16), Vector2(16, -8), Vector2(-16, -8)],
	"/": [Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)],
}

## One letter for each tile: `.` is floor, `#` a wall, `C` a crate, `=` a one-way plank, and `/` and `>` slope up and
## down. Any other is left empty.
@export_multiline var plan := ""


func _ready() -> void:
	tile_set = _make_tile_set()
	var rows := plan.split("\n")
	for y in rows.size():
		for x in rows[y].length():
			var index := LETTERS.find(rows[y][x].replace(">", "/"))
			var turn := TileSetAtlasSource.TRANSFORM_FLIP_H if rows[y][x] == ">" else 0
			set_cell(Vector2i(x, y), 0 if index >= 0 else -1, Vector2i(index, 0), turn)


func _make_tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * SIZE
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	tiles.add_occlusion_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = _paint()
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas)
	for index in LETTERS.length():
		atlas.create_tile(Vector2i(index, 0))
		var tile := atlas.get_tile_data(Vector2i(index, 0), 0)
		if LETTERS[index] == ".":
			var ground := NavigationPolygon.new()
			ground.vertices = SQUARE
			ground.add_polygon([0, 1, 2, 3])
			tile.set_navigation_polygon(0, ground)
		else:
			var outline: PackedVector2Array = OUTLINES.get(LETTERS[index], SQUARE)
			tile.add_collision_polygon(0)
			tile.set_collision_polygon_points(0, 0, outline)
			tile.set_collision_polygon_one_way(0, 0, LETTERS[index] == "=")
			var shadow := OccluderPolygon2D.new()
			shadow.polygon = outline
			tile.add_occluder_polygon(0)
			tile.set_occluder_polygon(0, 0, shadow)
	return tiles


func _paint() -> Texture2D:
	var image := Image.create_empty(SIZE * LETTERS.length(), SIZE, false, Image.FORMAT_RGBA8)
	_lay(image, Rect2i(0, 0, 20, 32), FLOOR, 0.14)
	_lay(image, Rect2i(20, 0, 12, 12), FLOOR.darkened(0.05), 0.14)
	_lay(image, Rect2i(20, 12, 12, 20), FLOOR.lightened(0.03), 0.14)
	for brick: Rect2i in [Rect2i(0, 0, 32, 16), Rect2i(0, 16, 16, 16), Rect2i(16, 16, 16, 16)]:
		_lay(image, Rect2i(brick.position + Vector2i(SIZE, 0), brick.size), WALL, 0.3)
	_lay(image, Rect2i(SIZE * 2, 0, SIZE, SIZE), WOOD, 0.5)
	for plank in 4:
		_lay(image, Rect2i(SIZE * 2 + 4, 4 + plank * 6, SIZE - 8, 6), WOOD.darkened(0.2), 0.3)
	_lay(image, Rect2i(SIZE * 3, 0, SIZE, 8), WOOD, 0.4)
	for x in SIZE:
		image.fill_rect(Rect2i(SIZE * 4 + x, SIZE - 1 - x, 1, x + 1), WALL)
	return ImageTexture.create_from_image(image)


func _lay(image: Image, stone: Rect2i, colour: Color, depth: float) -> void:
	image.fill_rect(stone, colour.darkened(depth))
	image.fill_rect(stone.grow_individual(0, 0, -1, -1), colour.lightened(depth * 0.2))
	image.fill_rect(stone.grow(-1), colour)


## The tiles are made on each start, so the scene's file need not hold them.
func _validate_property(property: Dictionary) -> void:
	if property.name in ["tile_set", "tile_map_data"]:
		property.usage = PROPERTY_USAGE_NONE
