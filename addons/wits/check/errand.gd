extends RefCounted
## One journey of a stand-in, and what became of it. Points are feet, in meters.

const _StandIn := preload("stand_in.gd")

const ARRIVED := &"arrived"
## Endings besides the reasons of [code]move_failed[/code].
const FELL := &"fell"
const LATE := &"late"
const REMOVED := &"removed"

## Meters a second.
const SPEED := 3.0
## It is late after this many seconds in which it came to no new ground, or this many in all.
const PATIENCE := 60.0
const LONGEST := 1200.0
## It has stalled once it stays within this many meters for this many seconds.
const STALL_RADIUS := 1.0
const STALL_SECONDS := 2.5
## Meters between the points of the trail.
const TRAIL_STEP := 0.25
## It has fallen out of the level when it is this many meters under both of its ends.
const DEEPEST := 100.0
## Seconds that a scout may take to plan.
const PLANNING := 5.0

var from: Vector3
var to: Vector3
var within: float
## How a small body would go. Empty if the mesh has no way.
var way := PackedVector3Array()

## [constant ARRIVED], or why not.
var ending := &""
## Where it went. For one that fell, up to where it last stood.
var trail := PackedVector3Array()
## Where it first stalled after it had set out.
var stall := Vector3.INF


static func length_of(points: PackedVector3Array) -> float:
	var length := 0.0
	for index in range(1, points.size()):
		length += points[index].distance_to(points[index - 1])
	return length


func _init(start: Vector3, goal: Vector3, near_enough := 0.5) -> void:
	from = start
	to = goal
	within = near_enough


func has_arrived() -> bool:
	return ending == ARRIVED


## How many meters further it went than a small body would have.
func get_detour() -> float:
	return length_of(trail) - length_of(way) if way else 0.0


## Makes it the journey back, from where it arrived if it did.
func turn_round() -> void:
	var start := trail[-1] if has_arrived() else to
	to = from
	from = start
	way.reverse()


## Finds the [member way].
func plan(stand_in: _StandIn) -> void:
	way = []
	if not stand_in.keeps_to_mesh():
		return
	var scout := stand_in.spawn_scout(from)
	var tree := scout.get_tree()
	scout.move_to(stand_in.space.to_world(to), 0.01, 0.0)
	for _frame in int(PLANNING * Engine.physics_ticks_per_second):
		await tree.physics_frame
		if not is_instance_valid(scout):
			return
		if scout.get_path_points() or not scout.is_travelling():
			break
	var points := PackedVector3Array([from])
	for point: Variant in scout.get_path_points():
		points.append(stand_in.space.from_world(point))
	var short := points[-1] - to
	if Vector2(short.x, short.z).length() <= within + _StandIn.SCOUT_RADIUS and absf(short.y) < 1.5:
		way = points
	scout.get_parent().free()


func run(stand_in: _StandIn) -> void:
	var ahead := _point_along_way(2.0 * stand_in.measures.radius) - from
	var brain := stand_in.spawn(from, ahead)
	var tree := brain.get_tree()
	ending = &""
	stall = Vector3.INF
	trail = [from]
	brain.arrived.connect(_end.bind(ARRIVED))
	brain.move_failed.connect(_end)
	var is_wheeled := brain.get_parent() is VehicleBody3D
	brain.move_to(stand_in.goal_for(to), SPEED, maxf(within, 2.0) if is_wheeled else within)
	var down := Vector3.BACK if stand_in.measures.is_platformer else Vector3.DOWN
	var visited: Dictionary[Vector3i, bool] = {}
	var last_stood := 1
	var anchor := from
	var time := 0.0
	var anchored := 0.0
	var gained := 0.0
	while not ending:
		await tree.physics_frame
		time += 1.0 / Engine.physics_ticks_per_second
		if not is_instance_valid(brain) or not brain.is_inside_tree():
			_end(REMOVED)
			break
		var feet := stand_in.feet_of(brain.get_parent())
		if ending or feet.distance_to(trail[-1]) >= TRAIL_STEP:
			trail.append(feet)
			last_stood = trail.size() if brain.is_grounded() else last_stood
			gained = gained if visited.has(Vector3i(feet.floor())) else time
			visited[Vector3i(feet.floor())] = true
		if feet.distance_to(anchor) > STALL_RADIUS:
			anchor = feet
			anchored = time
		elif time - anchored > STALL_SECONDS and not stall.is_finite() and anchor != from:
			stall = feet
		# A brain can give up or arrive in mid-fall, long before it is that deep.
		var ended_falling := ending and _is_over_nothing(stand_in, brain)
		if ended_falling or minf((feet - from).dot(down), (feet - to).dot(down)) > DEEPEST:
			trail.resize(last_stood)
			ending = FELL
		elif time - gained > PATIENCE or time > LONGEST:
			_end(LATE)
	if is_instance_valid(brain):
		brain.get_parent().queue_free()


func _is_over_nothing(stand_in: _StandIn, brain: AIBrain) -> bool:
	if stand_in.space.is_flat or stand_in.measures.flies or brain.is_grounded():
		return false
	var feet := stand_in.feet_of(brain.get_parent())
	return feet.y < minf(from.y, to.y) - 1.0 and not stand_in.space.has_floor(feet, DEEPEST)


func _end(reason: StringName) -> void:
	if not ending:
		ending = reason


func _point_along_way(metres: float) -> Vector3:
	for point in way:
		if point.distance_to(from) > metres:
			return point
	return to
