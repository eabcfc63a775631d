extends RefCounted
## Finds the doorways in a level's walls with rays, and makes an errand straight through each. So it finds those that
## a bake has closed, of which the mesh says nothing.

const _Errand := preload("errand.gd")
const _Ground := preload("ground.gd")
const _StandIn := preload("stand_in.gd")

## Meters. Anything smaller is a crack, unless the body is small too. Anything wider or deeper is no doorway.
const NARROWEST := 0.5
const LOWEST := 0.9
const WIDEST := 5.0
const DEEPEST := 3.0
## Meters: how far from a wall its face is followed, in what steps, and how far behind it the jambs are measured.
const STANDOFF := 0.25
const STEP := 0.2
const INSET := 0.03
## Meters by which the floor may differ on the two sides.
const LEVEL := 0.6
## Square meters. A smaller place behind a doorway is a nook.
const SMALLEST_ROOM := 3.0
const DIRECTIONS: Array[Vector3] = [Vector3.RIGHT, Vector3.LEFT, Vector3.FORWARD, Vector3.BACK]

var _stand_in: _StandIn
var _ground: _Ground
var _followed: Dictionary[Array, bool] = {}
var _measured: Dictionary[Vector3i, bool] = {}
var _found: Array[_Opening] = []


class _Opening:
	## On the ground, in the wall's face.
	var middle: Vector3
	## Out of that face.
	var normal: Vector3
	var width: float
	var errand: _Errand
	## The island behind it.
	var beyond: int


func _init(stand_in: _StandIn, ground: _Ground) -> void:
	_stand_in = stand_in
	_ground = ground


## The openings in the walls round an island that were not found before.
func find(island: int) -> Array[_Opening]:
	var first := _found.size()
	if _stand_in.has_size() and not _stand_in.measures.is_platformer:
		var reach: float = _ground.spacing + _stand_in.measures.radius + 0.5
		for cell in _ground.cells_of[island]:
			var knee := _ground.points[cell] + Vector3.UP * _stand_in.knee
			for direction in DIRECTIONS:
				var hit := _stand_in.space.cast(knee, knee + direction * reach)
				if hit and hit.is_wall():
					_follow_wall(hit.position, hit.normal.slide(Vector3.UP).normalized(), island)
	return _found.slice(first)


func _follow_wall(point: Vector3, normal: Vector3, island: int) -> void:
	var key := [Vector3i((point / _ground.spacing * 2.0).round()), Vector3i((normal * 2.0).round())]
	if _followed.has(key):
		return
	_followed[key] = true
	var start := point + normal * STANDOFF
	for side: float in [-1.0, 1.0]:
		var along := normal.cross(Vector3.UP) * side
		var reach := _ground.spacing + NARROWEST
		var corner := _stand_in.space.cast(start, start + along * reach)
		for step in range(1, ceili((start.distance_to(corner.position) if corner else reach) / STEP)):
			var before := start + along * step * STEP
			if not _stand_in.space.cast(before, before - normal * STANDOFF * 2.0):
				_measure(before - normal * (STANDOFF + INSET), normal, island)
				break


## [param inside] is just behind the wall's face, at knee height.
func _measure(inside: Vector3, normal: Vector3, island: int) -> void:
	var space := _stand_in.space
	var along := normal.cross(Vector3.UP)
	var left := space.cast(inside, inside - along * WIDEST)
	var right := space.cast(inside, inside + along * WIDEST)
	if not (left and right and left.is_wall() and right.is_wall()):
		return
	var knee := (left.position + right.position) / 2.0
	var key := Vector3i((knee * 4.0).round())
	if _measured.has(key):
		return
	_measured[key] = true
	var opening := _Opening.new()
	opening.middle = knee + Vector3.DOWN * _stand_in.knee
	opening.normal = normal
	opening.width = left.position.distance_to(right.position)
	var narrowest := minf(NARROWEST, _stand_in.get_width(along) / 2.0)
	if opening.width < narrowest or opening.width > WIDEST or _found.any(_is_same.bind(opening)):
		return
	if space.cast(knee, opening.middle + Vector3.UP * minf(LOWEST, _stand_in.measures.height / 2.0)):
		return
	if not space.is_flat and not space.cast(knee, opening.middle + Vector3.DOWN * LEVEL):
		return
	var near := _find_side(opening.middle, normal)
	var far := _find_side(opening.middle, -normal)
	if not near or not far or _ground.islands[near.cell] != island:
		return
	opening.beyond = _ground.islands[far.cell]
	if _ground.cells_of[opening.beyond].size() * _ground.spacing ** 2 >= SMALLEST_ROOM:
		opening.errand = _Errand.new(_ground.points[near.cell], _ground.points[far.cell])
		opening.errand.way = [opening.errand.from, near.turn, far.turn, opening.errand.to]
		_found.append(opening)


## The first [code]cell[/code] out of an opening that has room for the body, and the [code]turn[/code] that leads to
## it. Empty if there is none.
func _find_side(middle: Vector3, outward: Vector3) -> Dictionary:
	var lift := Vector3.UP * _stand_in.knee
	var distance := STANDOFF * 2.0
	while distance <= DEEPEST + _stand_in.measures.radius:
		var turn := middle + outward * distance
		if _stand_in.space.cast(middle + lift, turn + lift):
			break
		var is_good := func(cell: int) -> bool:
			var point := _ground.points[cell]
			return (
				(point - middle).dot(outward) > STANDOFF
				and absf(point.y - middle.y) < LEVEL
				and not _stand_in.space.cast(turn + lift, point + lift)
				and _ground.has_room(cell)
			)
		var cell := _ground.find_cell(turn, _ground.spacing, is_good)
		if cell >= 0:
			return {"cell": cell, "turn": turn}
		distance += STANDOFF * 2.0
	return {}


## Whether they are one doorway, seen from either side.
func _is_same(known: _Opening, opening: _Opening) -> bool:
	var apart := opening.middle - known.middle
	return (
		absf(known.normal.dot(opening.normal)) > 0.9
		and absf(apart.dot(known.normal)) <= DEEPEST
		and apart.slide(known.normal).length() < STANDOFF
		and absf(known.width - opening.width) < STEP
	)
