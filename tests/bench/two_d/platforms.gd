extends TileMapLayer
## A side view of 16 px tiles: `#` is solid, `=` one-way, and `/` and `\` are slopes.

const TILE := 16
const LETTERS := "#=/"
const OUTLINES := [
	[Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)],
	[Vector2(-8, -8), Vector2(8, -8), Vector2(8, -4), Vector2(-8, -4)],
	[Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)],
]

## On the ground. In a generated level, a body with [method legs] can get from each to every other.
var places: Array[Vector2] = []

var _rng := RandomNumberGenerator.new()


## In tiles.
static func legs(height := 3.3, distance := 3.5, drop := 10.0) -> WitsLocomotion:
	var tile: float = TILE / ProjectSettings.get_setting("wits/2d/pixels_per_metre")
	var locomotion := WitsLocomotion.new()
	locomotion.kind = WitsLocomotion.KIND_PLATFORM
	locomotion.jump_height = height * tile
	locomotion.jump_distance = distance * tile
	locomotion.drop_height = drop * tile
	return locomotion


## The middle of the bottom of a cell.
static func foot_of(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 1) * TILE


func _init(plan := []) -> void:
	tile_set = TileSet.new()
	tile_set.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	var image := Image.create(TILE * LETTERS.length(), TILE, false, Image.FORMAT_RGBA8)
	for x in image.get_width():
		for y in TILE:
			if Geometry2D.is_point_in_polygon(Vector2(x % TILE - 7.5, y - 7.5), OUTLINES[x >> 4]):
				image.set_pixel(x, y, Color.DIM_GRAY)
	atlas.texture = ImageTexture.create_from_image(image)
	tile_set.add_source(atlas)
	for index in LETTERS.length():
		atlas.create_tile(Vector2i(index, 0))
		var tile := atlas.get_tile_data(Vector2i(index, 0), 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, OUTLINES[index])
		tile.set_collision_polygon_one_way(0, 0, LETTERS[index] == "=")
	for y in plan.size():
		for x in plan[y].length():
			lay(x, y, plan[y][x])


func lay(x: int, y: int, letter: String) -> void:
	if letter == "\\":
		set_cell(Vector2i(x, y), 0, Vector2i(2, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
	elif letter in LETTERS:
		set_cell(Vector2i(x, y), 0, Vector2i(LETTERS.find(letter), 0))
	else:
		erase_cell(Vector2i(x, y))


## A platform whose top goes to and fro between two places.
func add_ferry(from: Vector2, to: Vector2, seconds := 3.0) -> AnimatableBody2D:
	var ferry := AnimatableBody2D.new()
	ferry.add_child(CollisionShape2D.new())
	ferry.get_child(0).shape = RectangleShape2D.new()
	ferry.get_child(0).shape.size = Vector2(3 * TILE, 6)
	ferry.get_child(0).position.y = 3
	ferry.get_child(0).one_way_collision = true
	ferry.position = from
	add_child(ferry)
	var tween := ferry.create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for end in [to, from]:
		tween.tween_property(ferry, "position", end, seconds).set_trans(Tween.TRANS_SINE)
	return ferry


## Stretches of ground that are joined by steps, slopes and pits, with ledges over them. Call it in the scene tree.
func generate(level_seed: int, stretches: int, has_ferries: bool) -> void:
	_rng.seed = level_seed
	var at := Vector2i.ZERO
	_fill(-1, -20)
	for stretch in stretches:
		var length := _rng.randi_range(3, 12)
		for x in length:
			_fill(at.x + x, at.y)
		places.append(foot_of(at.x + _rng.randf_range(0.5, length - 1.5), at.y - 1))
		if length >= 8:
			_add_ledges(Vector2i(at.x + _rng.randi_range(2, length - 6), at.y))
		at.x += length
		if stretch < stretches - 1:
			at = _join(at, _rng.randi() % (7 if has_ferries else 6))
	_fill(at.x, at.y - 20)


func _join(at: Vector2i, kind: int) -> Vector2i:
	var rise := _rng.randi_range(1, 3) * (1 if _rng.randf() * 16 > at.y + 8 else -1)
	if kind < 2:
		for x in absi(rise):
			var y := at.y + x if rise > 0 else at.y - x - 1
			_fill(at.x + x, y + 1)
			lay(at.x + x, y, "\\" if rise > 0 else "/")
		return at + Vector2i(absi(rise), rise)
	if kind == 6:
		add_ferry(foot_of(at.x + 2, at.y - 1), foot_of(at.x + 9, at.y - 1 + rise), _rng.randf_range(1.5, 3.0))
		return at + Vector2i(12, rise)
	return at + Vector2i(0 if kind < 4 else _rng.randi_range(2, 3), rise * _rng.randi_range(0, 1))


## A tower of one-way ledges, or one solid block that there is room under.
func _add_ledges(at: Vector2i) -> void:
	var is_solid := _rng.randf() < 0.3
	for storey in 1 if is_solid else _rng.randi_range(1, 3):
		at.y -= 3 if is_solid or storey == 0 else _rng.randi_range(2, 3)
		for x in _rng.randi_range(2, 4):
			lay(at.x + x, at.y, "#" if is_solid else "=")
		places.append(foot_of(at.x + 0.5, at.y - 1))


func _fill(x: int, top: int) -> void:
	for y in range(top, 16):
		lay(x, y, "#")
