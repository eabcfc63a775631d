extends RefCounted
## Works out why an errand failed or went a long way round, by measuring the way that a small body would have taken.

const _Errand := preload("errand.gd")
const _Fault := preload("fault.gd")
const _Space := preload("space.gd")
const _Stage := preload("stage.gd")
const _StandIn := preload("stand_in.gd")

## Meters. Going round something by less than this is no fault.
const LONG_DETOUR := 6.0
const VERY_LONG_DETOUR := 20.0
## Meters between the places that are measured.
const STEP := 0.1
## The rays of the fan that measures a gap, and how nearly opposite its two sides are, as a cosine.
const FAN := 32
const OPPOSITE := -0.86
## Meters. Measures that differ by less are equal.
const TOLERANCE := 0.03
## Meters to each side of a place within which a body has gone through it.
const ABREAST := 1.5
## Meters. Faults that are nearer are one.
const NEAR := 1.5
## Meters. No one obstacle is taken to be longer.
const LONGEST := 30.0
## A flyer finds openings that are this many times its size.
const FLYING_ROOM := 1.6

var _stage: _Stage
var _stand_in: _StandIn
var _space: _Space


## What keeps the body from one place.
class _Pinch:
	var kind: String
	var position: Vector3
	var ahead: Vector3
	## The width or the height that there is, and that it needs.
	var room := 0.0
	var need := 0.0
	var collider: Node


func _init(stage: _Stage, stand_in: _StandIn) -> void:
	_stage = stage
	_stand_in = stand_in
	_space = stand_in.space


## Null if the errand went well, or if its goal is merely out of reach.
func explain(errand: _Errand) -> _Fault:
	if errand.ending == _Errand.FELL:
		var text := "It falls out of the level from here. Add a floor or a wall, or bake the mesh again."
		return _Fault.new(_Fault.FALLS, errand.trail[-1], text)
	if errand.ending == _Errand.REMOVED or errand.has_arrived() and not _goes_round(errand, LONG_DETOUR):
		return null
	var pinch := _find_pinch(errand)
	if pinch:
		return _describe(pinch)
	if errand.ending in [&"stuck", _Errand.LATE] or errand.has_arrived() and errand.stall.is_finite():
		pinch = _Pinch.new()
		pinch.kind = _Fault.STUCK
		pinch.position = errand.stall if errand.stall.is_finite() else errand.trail[-1]
		var touched := _stand_in.overlap(pinch.position, NEAR / 3.0)
		pinch.collider = touched[0].collider as Node if touched and not _stand_in.measures.is_platformer else null
		return _describe(pinch)
	return null


## The fault of a doorway that the body fits and does not go through, or null. A bake closes many gaps between rocks
## or crates, so one with no lintel counts only if the way round is very long.
func explain_doorway(errand: _Errand, middle: Vector3, width: float) -> _Fault:
	var lift := Vector3.UP * _stand_in.knee
	var has_lintel := _space.cast(middle + lift, middle + Vector3.UP * 2.0 * _stand_in.measures.height) != null
	var is_avoided := errand.has_arrived() and _goes_round(errand, LONG_DETOUR if has_lintel else VERY_LONG_DETOUR)
	if not _stand_in.keeps_to_mesh() or not (is_avoided or errand.ending == &"unreachable"):
		return null
	var text := "The navigation mesh has no way for it through this opening, which is %s wide. "
	text += "Enlarge the opening, or bake again for a smaller agent."
	return _Fault.new(_Fault.NO_MESH, middle, text % _space.describe_length(width))


## Whether two faults that errands met are one obstacle, such as both ends of a low tunnel.
func are_same(one: _Fault, other: _Fault) -> bool:
	var distance := one.position.distance_to(other.position)
	if distance < NEAR + (_stand_in.measures.radius if _Fault.STUCK in [one.kind, other.kind] else 0.0):
		return true
	if one.kind != other.kind or distance > LONGEST or one.kind == _Fault.STUCK and one.node != other.node:
		return false
	var lift := Vector3.UP * _stand_in.knee
	if one.kind in [_Fault.NARROW, _Fault.LOW] and _space.cast(one.position + lift, other.position + lift):
		return false
	for step in range(1, ceili(distance * 2.0)):
		if not _extends_to(one, one.position.move_toward(other.position, step / 2.0)):
			return false
	return true


## Whether it went so many meters further than it might have. For a flyer, over the top is as good.
func _goes_round(errand: _Errand, metres: float) -> bool:
	return not _stand_in.measures.flies and errand.get_detour() > metres + TAU * _stand_in.measures.turn_radius


## Whether the obstacle of a fault is at [param feet] too.
func _extends_to(fault: _Fault, feet: Vector3) -> bool:
	if fault.kind == _Fault.FALLS:
		var is_open := func(side: Vector3) -> bool:
			return not _space.cast(feet + side + Vector3.UP, feet + side + Vector3.DOWN * 2.0)
		return not _space.is_flat and [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK].any(is_open)
	var touched := _stand_in.overlap(feet, TOLERANCE)
	return touched and (fault.kind != _Fault.STUCK or _stage.name_of(touched[0].collider) == fault.node)


## The first place on the way that the body does not fit, and did not get through.
func _find_pinch(errand: _Errand) -> _Pinch:
	if not _stand_in.has_size():
		return null
	var places := _resample(errand.way)
	var run: Array[_Pinch] = []
	for index in range(1, places.size() + 1):
		var pinch := _measure(places[index - 1], places[index]) if index < places.size() else null
		if pinch:
			run.append(pinch)
		elif run:
			pinch = _worst_of(run)
			run.clear()
			# A door that is shut now may open for whoever comes near it.
			var is_tried := pinch.kind != _Fault.STUCK or _comes_near(errand.trail, pinch.position)
			if is_tried and not _passes(errand.trail, pinch):
				return pinch
	return null


## Places on the ground, a step apart.
func _resample(way: PackedVector3Array) -> PackedVector3Array:
	var places := way.slice(0, 1)
	for index in range(1, way.size()):
		var count := ceili(way[index - 1].distance_to(way[index]) / STEP)
		for step in count:
			var place := way[index - 1].lerp(way[index], (step + 1.0) / count)
			# From no higher than it can step, so as not to climb onto what is in the way.
			places.append(_space.find_ground(place, places[-1].y + _stand_in.knee - place.y, 1.0))
	return places


func _measure(before: Vector3, feet: Vector3) -> _Pinch:
	var share := FLYING_ROOM if _stand_in.measures.flies else 1.0
	var height: float = _stand_in.measures.height * share
	var lift := Vector3.UP * _stand_in.knee
	if not _space.overlap(feet, _stand_in.measures.radius * share + TOLERANCE, _stand_in.knee, height):
		return null
	var pinch := _Pinch.new()
	pinch.position = feet
	pinch.ahead = (feet - before).slide(Vector3.UP).normalized()
	var blocker := _space.cast(before + lift, feet + lift)
	if blocker and blocker.is_wall():
		pinch.kind = _Fault.STUCK
		pinch.collider = blocker.collider
		return pinch
	var ceiling := _space.cast(feet + lift, feet + Vector3.UP * height)
	var gap := _find_gap(feet + lift)
	if not _space.is_flat and not ceiling:
		var higher := _find_gap(feet + Vector3.UP * _stand_in.measures.height * 0.7)
		gap = higher if higher and (not gap or _width_of(higher) < _width_of(gap)) else gap
	if gap:
		var middle := (gap[0].position + gap[1].position) / 2.0
		pinch.position = Vector3(middle.x, feet.y, middle.z)
	if ceiling:
		pinch.kind = _Fault.LOW
		pinch.room = ceiling.position.y - feet.y
		pinch.need = height
		pinch.collider = ceiling.collider
	elif gap:
		pinch.kind = _Fault.NARROW
		pinch.room = _width_of(gap)
		pinch.need = _stand_in.get_width(gap[0].position.direction_to(gap[1].position)) * share
		pinch.collider = gap[0].collider
	return pinch if pinch.kind and pinch.room < pinch.need + TOLERANCE / 3.0 else null


## The nearest wall, and the nearest that is opposite it. Empty unless there are both.
func _find_gap(point: Vector3) -> Array[_Space._Hit]:
	var reach: float = 2.0 * _stand_in.measures.radius * FLYING_ROOM + 1.0
	var hits: Array[_Space._Hit] = []
	for index in FAN:
		var hit := _space.cast(point, point + Vector3.RIGHT.rotated(Vector3.UP, TAU * index / FAN) * reach)
		if hit and hit.is_wall():
			hits.append(hit)
	var is_nearer := func(a: _Space._Hit, b: _Space._Hit) -> bool:
		return a.position.distance_squared_to(point) < b.position.distance_squared_to(point)
	hits.sort_custom(is_nearer)
	for hit in hits:
		if point.direction_to(hit.position).dot(point.direction_to(hits[0].position)) < OPPOSITE:
			return [hits[0], hit]
	return []


func _width_of(gap: Array[_Space._Hit]) -> float:
	return gap[0].position.distance_to(gap[1].position)


## Of neighboring pinches: what blocks the way outright, or else the middle of the tightest.
func _worst_of(run: Array[_Pinch]) -> _Pinch:
	var worst := run[0]
	for pinch in run:
		if pinch.kind == _Fault.STUCK:
			return pinch
		if pinch.room / pinch.need < worst.room / worst.need:
			worst = pinch
	var is_as_tight := func(it: _Pinch) -> bool: return it.kind == worst.kind and it.room < worst.room + TOLERANCE
	var tightest := run.filter(is_as_tight)
	var middle: _Pinch = tightest[tightest.size() >> 1]
	middle.room = worst.room
	return middle


func _comes_near(trail: PackedVector3Array, point: Vector3) -> bool:
	for feet in trail:
		if feet.distance_to(point) < _stand_in.measures.radius + NEAR:
			return true
	return false


## Whether the body went through the pinch, and on in much the same direction. Going along its near side is not that.
func _passes(trail: PackedVector3Array, pinch: _Pinch) -> bool:
	var across := Plane(pinch.ahead, pinch.position)
	var was_before := false
	for feet in trail:
		var past := across.distance_to(feet)
		if feet.distance_to(pinch.position) > ABREAST + _stand_in.measures.radius:
			was_before = false
		elif past < 0.0:
			was_before = true
		elif was_before and past > 0.5 and feet.distance_to(pinch.position + pinch.ahead * past) < past:
			return true
	return false


func _describe(pinch: _Pinch) -> _Fault:
	var sizes := [_space.describe_length(pinch.room), _space.describe_length(pinch.need)]
	var text := "It gets stuck here. Look for a step or a slope that the mesh does not show, or mesh that is too narrow."
	if pinch.kind == _Fault.NARROW:
		text = "The way is %s wide here, and it needs more than %s. Widen the way, or narrow its collider." % sizes
	elif pinch.kind == _Fault.LOW:
		text = "The way is %s high here, and it needs more than %s. Raise the way, or lower its collider." % sizes
	elif pinch.collider:
		text = "It gets stuck at %s. Move that, or bake the mesh with it." % _stage.name_of(pinch.collider)
	return _Fault.new(pinch.kind, pinch.position, text, _stage.name_of(pinch.collider) if pinch.collider else "")
