extends RefCounted
## Seeded levels that nobody laid out for the walkers' convenience, baked with the engine's defaults.

enum Kind { BUILDING, TERRAIN, TILES, BLOCKS }

const STOREY := 3.0
const ROOM := 9.0
const WALL := 0.3
const TILE := 16

var rng := RandomNumberGenerator.new()
var root: Node
## How much larger than usual a 3D level is.
var size := 1.0
## What [method building] and [method terrain] add to.
var region: NavigationRegion3D


func _init(level_seed: int) -> void:
	rng.seed = level_seed


## Builds a small level under `parent`. A 3D one is moved, turned and perhaps scaled.
func build_any(parent: Node, kind: Kind) -> void:
	if kind == Kind.TILES:
		root = _tiles()
		parent.add_child(root)
		return
	region = NavigationRegion3D.new()
	root = region
	size = [1.0, 1.0, 1.3][rng.randi() % 3]
	region.transform = Transform3D(Basis(Vector3.UP, rng.randf() * TAU), Vector3(_any(50), _any(5), _any(50)))
	if kind == Kind.BUILDING:
		building(3, 2)
		_link()
	elif kind == Kind.BLOCKS:
		size = 1.0
		blocks(5)
	else:
		terrain(40, 0.05, 3.0, 25)
	parent.add_child(region)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)


## Storeys of `rooms` by `rooms` rooms with doors and clutter, joined by stairs or ramps at both ends.
func building(rooms: int, storeys: int) -> void:
	var side := rooms * ROOM
	_box(Vector3(side / 2, -0.5, side / 2), Vector3(side + 30, 1, side + 8))
	for storey in storeys:
		var floor_y := storey * STOREY
		if storey > 0:
			_box(Vector3(side / 2, floor_y - 0.1, side / 2), Vector3(side, 0.2, side))
			for room in range(storey % 2, rooms, 2):
				_flight(Vector3(0, floor_y, (room + 0.5) * ROOM), -1.0)
				_flight(Vector3(side, floor_y, side - (room + 0.5) * ROOM), 1.0)
		for line in range(1, rooms):
			for room in rooms:
				_wall_with_door(Vector3(line * ROOM, floor_y, room * ROOM), Vector3.BACK)
				_wall_with_door(Vector3(room * ROOM, floor_y, line * ROOM), Vector3.RIGHT)
		for thing in rooms * rooms:
			var middle := Vector3(floori(thing / float(rooms)) + 0.5, 0, thing % rooms + 0.5) * ROOM
			var height: float = [0.15, 0.8, 1.2, 2.0][rng.randi() % 4]
			var extent := Vector3(rng.randf_range(0.4, 2.5), height, rng.randf_range(0.4, 2.5))
			_box(middle + Vector3(_any(1), floor_y + height / 2, _any(1)), extent).rotation.y = rng.randf() * TAU


## Rows of pillars with nothing between them. Neighbors differ by up to 1.2 m in height, and are up to 2.4 m apart.
func blocks(count: int) -> void:
	const PITCH := 7.0
	var heights := [[0.0], [0.0]]
	for line: Array in heights:
		for index in count:
			line.append(line[-1] + _any(1.2))
	for x in count:
		for z in count:
			var extent := Vector3(rng.randf_range(PITCH - 2.4, PITCH), 20, rng.randf_range(PITCH - 2.4, PITCH))
			_box(Vector3(x * PITCH, heights[0][x] + heights[1][z] - 10, z * PITCH), extent)


## A link between the ground and the first storey of a building.
func _link() -> void:
	var link := NavigationLink3D.new()
	link.start_position = Vector3(ROOM / 2, STOREY, 1.2) * size
	link.end_position = Vector3(ROOM / 2, 0, -2) * size
	link.bidirectional = rng.randf() < 0.5
	region.add_child(link)


## A square of hills as one triangle mesh, with rocks on it.
func terrain(side: int, frequency: float, height: float, rocks: int) -> void:
	var noise := FastNoiseLite.new()
	noise.seed = rng.randi()
	noise.frequency = frequency
	noise.fractal_octaves = 2
	var faces := PackedVector3Array()
	var corners := [Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 0), Vector2(1, 1), Vector2(0, 1)]
	for cell in side * side:
		for corner: Vector2 in corners:
			var at := corner + Vector2(cell % side, floori(cell / float(side)))
			faces.append(Vector3(at.x, noise.get_noise_2dv(at) * height, at.y) * size)
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	_solid(Vector3.ZERO, shape)
	for rock in rocks:
		var at := Vector2(rng.randf(), rng.randf()) * side
		var extent := Vector3(rng.randf_range(0.5, 3), 5, rng.randf_range(0.5, 2))
		_box(Vector3(at.x, noise.get_noise_2dv(at) * height, at.y), extent).rotation.y = rng.randf() * TAU


## Stairs or a ramp from `top` down to the ground, with a wall at one side or both.
func _flight(top: Vector3, way: float) -> void:
	var width := rng.randf_range(1.9, 3.0)
	var run := top.y * rng.randf_range(1.45, 2.0)
	if rng.randf() < 0.3:
		var turn := Basis(Vector3.BACK, -way * atan2(top.y, run))
		var middle := top + Vector3(way * run, -top.y, 0) / 2 - turn.y * 0.1
		_box(middle, Vector3(Vector2(run, top.y).length(), 0.2, width)).basis = turn
	else:
		var steps := ceili(top.y / rng.randf_range(0.14, 0.19))
		for step in steps:
			var height := top.y * (steps - step) / steps
			_box(
				Vector3(top.x + way * (step + 0.5) * run / steps, height / 2, top.z),
				Vector3(run / steps, height, width)
			)
	for side in [1.0, -1.0].slice(rng.randi() % 3):
		_box(Vector3(top.x + way * run / 2, top.y, top.z + side * (width + WALL) / 2), Vector3(run, top.y * 2, WALL))


func _wall_with_door(from: Vector3, along: Vector3) -> void:
	var width := rng.randf_range(1.7, 3.0)
	var before := rng.randf_range(1.5, ROOM - width - 1.5)
	var thickness := Vector3(WALL, 0, WALL) * (Vector3.ONE - along)
	for part in [[0.0, before, 0.0], [before, width, 2.3], [before + width, ROOM - before - width, 0.0]]:
		var height: float = STOREY - 0.2 - part[2]
		var middle: Vector3 = from + along * (part[0] + part[1] / 2) + Vector3.UP * (part[2] + height / 2)
		_box(middle, along * part[1] + thickness + Vector3.UP * height)


func _box(at: Vector3, extent: Vector3) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = extent * size
	return _solid(at * size, shape)


func _solid(at: Vector3, shape: Shape3D) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	body.position = at
	region.add_child(body)
	return body


## Rooms joined by doors one or two tiles wide, with pillars.
func _tiles() -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set()
	layer.position = Vector2(_any(300), _any(300)).round()
	for x in 37:
		for y in 25:
			var is_pillar := x % 12 in range(3, 10) and y % 12 in range(3, 10) and rng.randf() < 0.12
			layer.set_cell(Vector2i(x, y), 0, Vector2i(int(x % 12 == 0 or y % 12 == 0 or is_pillar), 0))
	for room: Vector2i in [
		Vector2i(0, 0), Vector2i(1, 0), Vector2i(2, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(2, 1)
	]:
		var start := rng.randi_range(2, 9)
		for along in range(start, start + rng.randi_range(1, 2)):
			if room.x > 0:
				layer.set_cell(room * 12 + Vector2i(0, along), 0, Vector2i.ZERO)
			if room.y > 0:
				layer.set_cell(room * 12 + Vector2i(along, 0), 0, Vector2i.ZERO)
	return layer


## Tile (0, 0) is a floor with a navigation polygon, and tile (1, 0) a wall.
static func tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(2 * TILE, TILE, false, Image.FORMAT_RGBA8))
	tiles.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	source.create_tile(Vector2i.RIGHT)
	var square := PackedVector2Array([Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	source.get_tile_data(Vector2i.RIGHT, 0).add_collision_polygon(0)
	source.get_tile_data(Vector2i.RIGHT, 0).set_collision_polygon_points(0, 0, square)
	var polygon := NavigationPolygon.new()
	polygon.vertices = square
	polygon.add_polygon(PackedInt32Array([0, 1, 2, 3]))
	source.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, polygon)
	return tiles


func _any(most: float) -> float:
	return rng.randf_range(-most, most)
