@tool
extends TileMapLayer
## Lays tiles from a plan drawn in text. Floor tiles have a navigation polygon, and the others a collider.

const SIZE := 32
## The letters of the plan, in the order of their tiles in the atlas.
const LETTERS := ".#C"
const COLOURS: Array[Color] = [Color("4d566b"), Color("1d2230"), Color("7a5c3e")]

## One letter for each tile: `.` is floor, `#` a wall and `C` a crate.
@export_multiline var plan := ""


func _ready() -> void:
	tile_set = _make_tile_set()
	var rows := plan.split("\n")
	for y in rows.size():
		for x in rows[y].length():
			set_cell(Vector2i(x, y), 0, Vector2i(LETTERS.find(rows[y][x]), 0))


func _make_tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * SIZE
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = _paint()
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas)
	var half := SIZE / 2.0
	var square: PackedVector2Array = [
		Vector2(-half, -half), Vector2(half, -half), Vector2(half, half), Vector2(-half, half)
	]
	for index in LETTERS.length():
		atlas.create_tile(Vector2i(index, 0))
		var tile := atlas.get_tile_data(Vector2i(index, 0), 0)
		if LETTERS[index] == ".":
			var ground := NavigationPolygon.new()
			ground.vertices = square
			ground.add_polygon([0, 1, 2, 3])
			tile.set_navigation_polygon(0, ground)
		else:
			tile.add_collision_polygon(0)
			tile.set_collision_polygon_points(0, 0, square)
	return tiles


func _paint() -> Texture2D:
	var image := Image.create(SIZE * COLOURS.size(), SIZE, false, Image.FORMAT_RGB8)
	for index in COLOURS.size():
		var tile := Rect2i(index * SIZE, 0, SIZE, SIZE)
		image.fill_rect(tile, COLOURS[index].darkened(0.12))
		image.fill_rect(tile.grow(-1), COLOURS[index])
	return ImageTexture.create_from_image(image)


## The tiles are made on each start, so the scene's file need not hold them.
func _validate_property(property: Dictionary) -> void:
	if property.name in ["tile_set", "tile_map_data"]:
		property.usage = PROPERTY_USAGE_NONE
