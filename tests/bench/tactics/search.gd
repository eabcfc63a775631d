extends RefCounted
## The default cover search in typed GDScript. It is handed its points, so it pays nothing to find them.

const HIDDEN := 50.0
const SHELTER := 0.34
const SHOULDER := 0.3
const ELBOW_ROOM := 1.2
## The cosine of 45°.
const BESIDE := 0.70710678

var positions := PackedVector3Array()
var facings := PackedVector3Array()
var heights := PackedFloat32Array()
## What each point's ways out add to its score.
var exit_scores := PackedFloat32Array()
var taken := PackedVector3Array()
var rays := 0

var _space: PhysicsDirectSpaceState3D
var _ray := PhysicsRayQueryParameters3D.new()
## Each point's score without rays, and its index.
var _ranks := PackedVector2Array()


func _init(space: PhysicsDirectSpaceState3D) -> void:
	_space = space
	_ray.collision_mask = 1


## As Wits does it: rays only for the most promising points, until none that is left can win.
func careful(from: Vector3, threat: Node3D) -> Vector3:
	_rank(from, threat)
	_ranks.sort()
	return _choose(threat.global_position, true)


## As most games do it: rays for every point that faces the threat.
func plain(from: Vector3, threat: Node3D) -> Vector3:
	_rank(from, threat)
	return _choose(threat.global_position, false)


func hides(index: int, threat: Vector3) -> bool:
	var towards := threat - positions[index]
	towards.y = 0.0
	towards = towards.normalized()
	if facings[index].dot(towards) < SHELTER:
		return false
	var head := positions[index] + Vector3(0.0, heights[index], 0.0)
	var shoulder := towards.cross(Vector3.UP) * SHOULDER
	_ray.from = threat + Vector3(0.0, 1.6, 0.0)
	return _is_blocked(head + shoulder) and _is_blocked(head - shoulder) and _is_blocked(head)


func _rank(from: Vector3, threat: Node3D) -> void:
	var origin := threat.global_position
	var facing := -threat.global_basis.z
	_ranks.resize(positions.size())
	for index in positions.size():
		var point := positions[index]
		var score := exit_scores[index] - 2.0 * point.distance_to(from)
		var away := point - origin
		away.y = 0.0
		if absf(facing.dot(away.normalized())) <= BESIDE:
			score += 20.0
		for other in taken:
			if other.distance_squared_to(point) < ELBOW_ROOM * ELBOW_ROOM:
				score -= 100.0
				break
		_ranks[index] = Vector2(-score, index)


func _choose(threat: Vector3, is_sorted: bool) -> Vector3:
	var best := -1
	var best_score := -INF
	for rank in _ranks:
		var score := -rank.x
		if is_sorted and score + HIDDEN <= best_score:
			break
		if hides(int(rank.y), threat):
			score += HIDDEN
		if score > best_score:
			best = int(rank.y)
			best_score = score
	return positions[best]


func _is_blocked(point: Vector3) -> bool:
	rays += 1
	_ray.to = point
	return not _space.intersect_ray(_ray).is_empty()
