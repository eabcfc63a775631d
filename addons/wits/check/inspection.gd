extends RefCounted
## Checks a level for the agents that share one size and locomotion.
##
## Stand-ins go between neighboring spots all over the ground that those agents can get to, through each doorway, and
## to each goal. An errand that goes wrong is run again alone, so that no fault is the crowd's doing.

## [param share] is an estimate from 0 to 1.
signal progressed(share: float)

const _Diagnosis := preload("diagnosis.gd")
const _Errand := preload("errand.gd")
const _Fault := preload("fault.gd")
const _Goal := preload("goal.gd")
const _Ground := preload("ground.gd")
const _Openings := preload("openings.gd")
const _Stage := preload("stage.gd")
const _StandIn := preload("stand_in.gd")

const AT_ONCE := 24
## Meters within which an agent is on a cell's island.
const FOOTHOLD := 3.0
## Meters under the mesh within which its floor lies.
const FLOOR_DEPTH := 1.5

var stand_in: _StandIn
## Where each agent starts, by its body's path.
var homes: Dictionary[String, Vector3] = {}
var goals: Array[_Goal] = []

var faults: Array[_Fault] = []
var errand_count := 0
var ground: _Ground
## The islands that the agents get to, or would but for a fault.
var reached: Dictionary[int, bool] = {}

var _stage: _Stage
var _diagnosis: _Diagnosis
var _openings: _Openings
## The faults that are in the way of errands, as against those of goals.
var _obstacles: Array[_Fault] = []
var _jobs_done := 0
var _jobs_known := 0
## The stretches between corners of the mesh that long errands have covered.
var _covered: Dictionary[Array, bool] = {}


func _init(stage: _Stage, of: _StandIn) -> void:
	_stage = stage
	stand_in = of
	_diagnosis = _Diagnosis.new(stage, of)


func run() -> void:
	_stage.show_stand_ins_as(stand_in.layers)
	if await _lacks_mesh():
		return
	var anchors := PackedVector3Array(homes.values())
	anchors.append_array(goals.map(func(goal: _Goal) -> Vector3: return stand_in.feet_at(goal.position)))
	ground = _Ground.new(stand_in, anchors)
	_openings = _Openings.new(stand_in, ground)
	for agent: String in homes.keys():
		if await _lacks_floor(homes[agent]):
			var text := "The floor has no collider on its collision_mask, so it falls through where it starts. "
			text += "Give the floor one, or set the brain's Movement to Glide."
			_drop(agent, _Fault.new(_Fault.NO_FLOOR, homes[agent], text))
		else:
			await _drop_if_stranded(agent)
	if not homes:
		return
	# The tour is not known yet, and will be about this long.
	_jobs_known = ceili(2.0 * ground.points.size() / _Ground.BLOCK ** 2) if stand_in.keeps_to_mesh() else 0
	var waiting := await _reach_islands()
	while waiting:
		for island in waiting:
			reached[island] = true
		await _tour(waiting)
		waiting = await _try_doorways(waiting)
	await _visit_goals()


func _lacks_mesh() -> bool:
	if stand_in.finds_ways():
		return false
	var home: Vector3 = homes.values()[0]
	var errand := _Errand.new(home, home + Vector3.RIGHT)
	await _run(errand)
	if errand.ending == &"no_mesh":
		var text := "No navigation mesh is on its layers. Bake one, or give it and the region a layer in common."
		faults.append(_Fault.new(_Fault.NO_MESH, home, text))
	return errand.ending == &"no_mesh"


## Whether a body falls through the place where it starts. One that starts off its mesh is stranded instead.
func _lacks_floor(home: Vector3) -> bool:
	if stand_in.space.is_flat or stand_in.measures.flies:
		return false
	var start := home
	var depth := _Errand.DEEPEST
	if stand_in.keeps_to_mesh():
		var cell := ground.find_cell(home, FOOTHOLD * ground.spacing)
		if cell < 0 or stand_in.space.has_floor(ground.points[cell], FLOOR_DEPTH):
			return false
		start.y = minf(home.y, ground.points[cell].y)
		depth = FLOOR_DEPTH
	return not stand_in.space.has_floor(start, depth) and await stand_in.sinks(start, FLOOR_DEPTH)


## An agent that is put where it cannot get onto the ground has that one fault, and not one for each goal.
func _drop_if_stranded(agent: String) -> void:
	var home := homes[agent]
	var around := stand_in.space.overlap(home, 0.05, stand_in.knee, stand_in.knee * 2.0)
	if not stand_in.has_size():
		around.clear()
	var is_off_mesh := stand_in.keeps_to_mesh() and ground.find_cell(home, FOOTHOLD * ground.spacing) < 0
	if not (around or is_off_mesh) or not ground.points:
		return
	var cell := ground.find_cell(home, FOOTHOLD * ground.spacing, ground.has_room)
	var errand := _Errand.new(home, ground.points[cell] if cell >= 0 else _nearest(ground.points, home))
	await _run(errand)
	if errand.ending in [_Errand.ARRIVED, _Errand.REMOVED]:
		return
	var where := "inside " + _stage.name_of(around[0].collider) if around else "off the navigation mesh"
	var fault := _Fault.new(_Fault.STUCK, home, "It starts %s. Move it." % where, agent)
	fault.cuts_off.assign(goals.filter(func(goal: _Goal) -> bool: return goal.agent == agent))
	# One with no size and nowhere to go is a turret or the like.
	_drop(agent, fault if fault.cuts_off or stand_in.has_size() else null)


## Leaves an agent and its goals out of the errands. [param fault] is the reason, or null if that is no fault.
func _drop(agent: String, fault: _Fault) -> void:
	goals.assign(goals.filter(func(goal: _Goal) -> bool: return goal.agent != agent))
	homes.erase(agent)
	if fault:
		fault.agents = [agent]
		faults.append(fault)


## The islands that the agents stand on or can get to.
func _reach_islands() -> Array[int]:
	var found: Array[int] = []
	for home: Vector3 in homes.values() if stand_in.keeps_to_mesh() else []:
		var cell := ground.find_cell(home, FOOTHOLD * ground.spacing)
		if cell >= 0 and ground.islands[cell] not in found:
			found.append(ground.islands[cell])
	if not stand_in.finds_ways():
		# It would walk into the first wall, so only its goals are tried.
		found.assign(ground.cells_of.keys())
	var errands: Dictionary[_Errand, int] = {}
	for island in ground.cells_of:
		var spots := ground.pick_spots(island).values() if island not in found else []
		if spots:
			var home := _nearest(homes.values(), spots[0])
			errands[_Errand.new(home, _nearest(spots, home))] = island
	var needs_way: bool = stand_in.keeps_to_mesh() and not stand_in.measures.jumps
	await _each(errands.keys(), _plan_and_run.bind(needs_way))
	for errand in errands:
		await _judge(errand)
		if errand.has_arrived() or errand.way:
			found.append(errands[errand])
	return found


func _tour(islands: Array[int]) -> void:
	var errands: Array[_Errand] = []
	for island: int in islands if stand_in.keeps_to_mesh() else []:
		var spots := ground.pick_spots(island)
		var earlier := []
		var blocks := spots.keys()
		blocks.sort()
		for block: Vector3i in blocks:
			var neighbours := []
			for step: Vector3i in [Vector3i.LEFT, Vector3i.FORWARD]:
				for rise: int in [0, -1, 1]:
					if spots.get(block + step + Vector3i.UP * rise) != null:
						neighbours.append(spots[block + step + Vector3i.UP * rise])
						break
			# Every spot is joined to an earlier one, so the errands join up the whole island.
			if not neighbours and earlier:
				neighbours.append(_nearest(earlier, spots[block]))
			for other: Vector3 in neighbours:
				var is_outward := errands.size() % 3 > 0
				errands.append(_Errand.new(spots[block], other) if is_outward else _Errand.new(other, spots[block]))
			earlier.append(spots[block])
	_jobs_known = _jobs_done
	await _each(errands, _run_if_new)
	for errand in errands:
		await _judge(errand)


## Gives the islands that lie behind the doorways and were not reached before.
func _try_doorways(islands: Array[int]) -> Array[int]:
	var openings: Array[_Openings._Opening] = []
	for island: int in islands if stand_in.finds_ways() else []:
		openings.append_array(_openings.find(island))
	await _each(openings.map(func(it: _Openings._Opening) -> _Errand: return it.errand), _run)
	var beyond: Array[int] = []
	for opening in openings:
		var errand := opening.errand
		var fault := await _judge(errand, _diagnosis.explain_doorway.bind(errand, opening.middle, opening.width))
		if fault:
			fault.behind.append(errand.to)
		if (fault or errand.has_arrived()) and not reached.has(opening.beyond) and opening.beyond not in beyond:
			beyond.append(opening.beyond)
	return beyond


func _visit_goals() -> void:
	var visits: Dictionary[_Goal, _Errand] = {}
	for goal in goals:
		visits[goal] = _Errand.new(homes[goal.agent], stand_in.feet_at(goal.position), goal.within)
	await _each(visits.values(), _plan_and_run.bind(false))
	var legs: Dictionary[_Goal, _Errand] = {}
	for goal in goals:
		await _judge_goal(goal, visits[goal], "its start")
	for goal in goals:
		var previous: _Goal = instance_from_id(goal.previous)
		if previous and visits[previous].has_arrived() and visits[goal].has_arrived():
			legs[goal] = _Errand.new(visits[previous].trail[-1], visits[goal].to, goal.within)
	await _each(legs.values(), _plan_and_run.bind(false))
	for goal in legs:
		await _judge_goal(goal, legs[goal], "the waypoint before it")


func _judge_goal(goal: _Goal, errand: _Errand, origin: String) -> void:
	var fault := await _judge(errand)
	if not errand.has_arrived() and not fault:
		await _run(errand)
	if errand.has_arrived() or errand.ending == _Errand.REMOVED:
		return
	if not fault:
		fault = await _find_doorway_before(errand)
	if fault:
		fault.cuts_off.append(goal)
		return
	var known := faults.find_custom(func(it: _Fault) -> bool: return it.node == goal.node and it.position == errand.to)
	if known < 0:
		var text := "%s cannot be reached from %s. %s" % [goal.title, origin, _explain_goal(errand)]
		faults.append(_Fault.new(_Fault.UNREACHABLE, errand.to, text, goal.node))
	if goal.agent not in faults[known].agents:
		faults[known].agents.append(goal.agent)


## The doorway from behind which the errand's goal can be reached, or null.
func _find_doorway_before(errand: _Errand) -> _Fault:
	for fault in _obstacles:
		for start in fault.behind:
			var onward := _Errand.new(start, errand.to, errand.within)
			await _run(onward)
			if onward.has_arrived():
				return fault
	return null


func _explain_goal(errand: _Errand) -> String:
	var around := stand_in.space.overlap(errand.to, 0.02, stand_in.knee, stand_in.knee + 0.1)
	if around:
		return "It is inside %s. Move it out." % _stage.name_of(around[0].collider)
	if errand.way:
		return "There is no room for the body there. Move it away from the walls."
	if stand_in.keeps_to_mesh():
		var cell := ground.find_cell(errand.to, ground.spacing + errand.within)
		if cell < 0 or reached.has(ground.islands[cell]) and errand.trail[-1].distance_to(errand.to) < FOOTHOLD:
			return "It is off the navigation mesh. Move it onto the mesh."
	return "No way leads there. Move it, or join that place to the rest."


## The fault that an errand met, or null. [param otherwise] is asked for one if nothing was in its way.
func _judge(errand: _Errand, otherwise := Callable()) -> _Fault:
	for is_alone: bool in [false, true]:
		if not errand.ending or errand.ending == _Errand.REMOVED:
			return null
		if is_alone:
			await _run(errand)
		var fault := _diagnosis.explain(errand)
		if not fault and otherwise:
			fault = otherwise.call()
		if not fault:
			return null
		var known := _obstacles.find_custom(_diagnosis.are_same.bind(fault))
		if known >= 0:
			return _obstacles[known]
		if is_alone:
			_obstacles.append(fault)
			faults.append(fault)
	return faults[-1]


func _plan_and_run(errand: _Errand, needs_way: bool) -> void:
	await errand.plan(stand_in)
	if errand.way or not needs_way:
		await _run(errand)


## Neighbors with a wall between them mostly go by the same door. One such errand is enough.
func _run_if_new(errand: _Errand) -> void:
	await errand.plan(stand_in)
	var is_new := _Errand.length_of(errand.way) < 3.0 * errand.from.distance_to(errand.to)
	for index in range(2, errand.way.size() - 1):
		var stretch := [errand.way[index - 1].snappedf(0.25), errand.way[index].snappedf(0.25)]
		is_new = is_new or not _covered.has(stretch)
		_covered[stretch] = true
	if not errand.way or not is_new and errand.way.size() >= 4:
		return
	await _run(errand)
	# A body can be put down where it could never have walked. That is a trap only if it can walk in, too.
	if errand.ending == &"stuck" and not errand.stall.is_finite():
		errand.turn_round()
		await _run(errand)
		if errand.has_arrived():
			errand.turn_round()
			await _run(errand)


func _run(errand: _Errand) -> void:
	errand_count += 1
	await errand.run(stand_in)


## Awaits [param job] for each errand, several at once.
func _each(errands: Array, job: Callable) -> void:
	_jobs_known += errands.size()
	var end := _jobs_done + errands.size()
	var waiting := errands.duplicate()
	waiting.reverse()
	var work := func() -> void:
		while waiting:
			await job.call(waiting.pop_back())
			_jobs_done += 1
			progressed.emit(float(_jobs_done) / (_jobs_known + goals.size()))
	for _worker in AT_ONCE:
		work.call()
	while _jobs_done < end:
		await _stage.get_tree().physics_frame


func _nearest(points: Array, to: Vector3) -> Vector3:
	var nearest: Vector3 = points[0]
	for point: Vector3 in points:
		if point.distance_squared_to(to) < nearest.distance_squared_to(to):
			nearest = point
	return nearest
