extends RefCounted
## A level's floor as a lattice of cells, in islands that are each connected by walking.
##
## The cells come from the agent's mesh. For a flyer or a platformer, which has none, they are found with rays round
## the places that matter, and each few are an island.

const _Space := preload("space.gd")
const _StandIn := preload("stand_in.gd")

## In a larger level the cells are wider than a meter.
const MOST_CELLS := 20000
## Errands go between blocks of this many cells each way.
const BLOCK := 3
## Without a mesh: the meters round the agent and its goals that are searched, and the most islands that are made.
const REACH := 15.0
const MOST_ISLANDS := 120
const MOST_STOREYS := 8
## Meters. Cells of one column that are nearer in height are one.
const STOREY := 1.5
## Meters that a body keeps from walls where it starts and ends.
const ELBOW_ROOM := 0.1

## Meters between cells.
var spacing := 1.0
## On the ground.
var points := PackedVector3Array()
## The island of each cell.
var islands := PackedInt32Array()
## The cells of each island.
var cells_of: Dictionary[int, PackedInt32Array] = {}

var _stand_in: _StandIn
## Of the mesh at each cell, or up where there is no mesh.
var _normals := PackedVector3Array()
var _columns: Dictionary[Vector2i, PackedInt32Array] = {}


## [param anchors] are the places that matter.
func _init(stand_in: _StandIn, anchors: PackedVector3Array) -> void:
	_stand_in = stand_in
	var mesh: Dictionary = stand_in.resident._get_mesh()
	if mesh:
		_read_mesh(mesh.corners, mesh.islands)
	else:
		_scan(anchors)


## The nearest cell within [param radius] that [param accepts], or -1.
func find_cell(point: Vector3, radius: float, accepts := Callable()) -> int:
	var low := _column_of(point - Vector3.ONE * radius)
	var high := _column_of(point + Vector3.ONE * radius)
	var nearest := -1
	for x in range(low.x, high.x + 1):
		for z in range(low.y, high.y + 1):
			for cell: int in _columns.get(Vector2i(x, z), []):
				var distance := points[cell].distance_to(point)
				if distance <= radius and (not accepts or accepts.call(cell)):
					radius = distance
					nearest = cell
	return nearest


func has_room(cell: int) -> bool:
	return not _stand_in.has_size() or _stand_in.measures.is_platformer or _stand_in.fits(points[cell], ELBOW_ROOM)


## The middle of a cell's square, on the plane of its floor.
func centre_of(cell: int) -> Vector3:
	var middle := (Vector2(_column_of(points[cell])) + Vector2(0.5, 0.5)) * spacing
	var centre := Vector3(middle.x, points[cell].y, middle.y)
	var normal := normal_of(cell)
	return centre + Vector3.DOWN * normal.dot(centre - points[cell]) / normal.y


## Of the collider at a cell, or else of the mesh, which only roughly follows the floor.
func normal_of(cell: int) -> Vector3:
	var hit := _stand_in.space.cast(points[cell] + Vector3.UP * 0.1, points[cell] + Vector3.DOWN * 0.1)
	var normal := hit.normal if hit else _normals[cell]
	return normal if normal.y >= _Space.STEEP else Vector3.UP


## A place for the body in each block of an island that has room for it, by block.
func pick_spots(island: int) -> Dictionary[Vector3i, Vector3]:
	var blocks: Dictionary[Vector3i, Array] = {}
	for cell in cells_of[island]:
		blocks.get_or_add(Vector3i((points[cell] / (spacing * BLOCK) + Vector3.UP / 2.0).floor()), []).append(cell)
	var spots: Dictionary[Vector3i, Vector3] = {}
	for block in blocks:
		var middle := (Vector3(block) + Vector3(0.5, 0.0, 0.5)) * spacing * BLOCK
		var is_nearer := func(a: int, b: int) -> bool:
			return points[a].distance_squared_to(middle) < points[b].distance_squared_to(middle)
		blocks[block].sort_custom(is_nearer)
		var index := blocks[block].find_custom(has_room)
		if index >= 0:
			spots[block] = points[blocks[block][index]]
	return spots


func _read_mesh(corners: PackedVector3Array, of_triangles: PackedInt32Array) -> void:
	var area := 0.0
	for first in range(0, corners.size(), 3):
		area += absf((corners[first + 1] - corners[first]).cross(corners[first + 2] - corners[first]).y) / 2.0
	spacing = maxf(1.0, sqrt(area / MOST_CELLS))
	for triangle in of_triangles.size():
		_cover(corners[triangle * 3], corners[triangle * 3 + 1], corners[triangle * 3 + 2], of_triangles[triangle])
	# A thin strip of mesh can lie between the lattice's points.
	for triangle in of_triangles.size():
		var middle := (corners[triangle * 3] + corners[triangle * 3 + 1] + corners[triangle * 3 + 2]) / 3.0
		var plane := Plane(corners[triangle * 3], corners[triangle * 3 + 1], corners[triangle * 3 + 2])
		_add_on_mesh(middle, of_triangles[triangle], plane.normal)


func _cover(a: Vector3, b: Vector3, c: Vector3, island: int) -> void:
	var plane := Plane(a, b, c)
	if absf(plane.normal.y) < 0.1:
		return
	var outline := PackedVector2Array([Vector2(a.x, a.z), Vector2(b.x, b.z), Vector2(c.x, c.z)])
	var low := _column_of(a.min(b).min(c))
	var high := _column_of(a.max(b).max(c))
	for x in range(low.x, high.x + 1):
		for z in range(low.y, high.y + 1):
			# A little off the middle, which is on the diagonal of every tile.
			var at := Vector2(x + 0.501, z + 0.503) * spacing
			if Geometry2D.point_is_inside_triangle(at, outline[0], outline[1], outline[2]):
				var height := (plane.d - plane.normal.x * at.x - plane.normal.z * at.y) / plane.normal.y
				_add_on_mesh(Vector3(at.x, height, at.y), island, plane.normal)


func _add_on_mesh(point: Vector3, island: int, normal: Vector3) -> void:
	for cell: int in _columns.get(_column_of(point), []):
		if islands[cell] == island and absf(points[cell].y - point.y) < STOREY:
			return
	# A baked mesh floats over the ground.
	_add(_stand_in.space.find_ground(point, 0.3, 1.0), island, normal * signf(normal.y))


func _scan(anchors: PackedVector3Array) -> void:
	var bounds := AABB(anchors[0], Vector3.ZERO)
	for anchor in anchors:
		bounds = bounds.expand(anchor)
	bounds = bounds.grow(REACH)
	var area := bounds.size.x * bounds.size.z
	spacing = maxf(1.0, sqrt(area / MOST_CELLS))
	var block := maxf(spacing * BLOCK, 0.0 if _stand_in.measures.is_platformer else sqrt(area / MOST_ISLANDS))
	var low := _column_of(bounds.position)
	var high := _column_of(bounds.end)
	var found := PackedVector3Array()
	for x in range(low.x, high.x + 1):
		var across := (x + 0.5) * spacing
		if _stand_in.measures.is_platformer:
			found += _find_floors(Vector3(across, 0, bounds.position.z), Vector3(across, 0, bounds.end.z))
			continue
		for z in range(low.y, high.y + 1):
			var at := Vector3(across, 0.0, (z + 0.5) * spacing)
			if _stand_in.space.is_flat:
				found.append(at)
			else:
				found += _find_floors(at + Vector3.UP * bounds.end.y, at + Vector3.UP * bounds.position.y)
	var blocks: Dictionary[Vector3i, int] = {}
	for point in found:
		if not _stand_in.space.overlap(point, 0.1, 0.2, 0.4):
			_add(point, blocks.get_or_add(Vector3i((point / block + Vector3.UP / 2.0).floor()), blocks.size()))


## Each floor between two points, one over the other. In a side view, the points are half a meter over the floors.
func _find_floors(top: Vector3, bottom: Vector3) -> PackedVector3Array:
	var down := top.direction_to(bottom)
	var floors := PackedVector3Array()
	var is_flat := _stand_in.space.is_flat
	for _storey in MOST_STOREYS * (8 if is_flat else 1):
		var hit := _stand_in.space.cast(top, bottom)
		if not hit:
			break
		if hit.normal.dot(down) < -0.6:
			floors.append(hit.position - down * (0.5 if is_flat else 0.0))
		top = hit.position + down * 0.1
	return floors


func _add(point: Vector3, island: int, normal := Vector3.UP) -> void:
	_columns.get_or_add(_column_of(point), PackedInt32Array()).append(points.size())
	cells_of.get_or_add(island, PackedInt32Array()).append(points.size())
	points.append(point)
	islands.append(island)
	_normals.append(normal)


func _column_of(point: Vector3) -> Vector2i:
	return Vector2i(floori(point.x / spacing), floori(point.z / spacing))
