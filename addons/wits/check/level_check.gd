extends RefCounted
## Checks a level that is on a stage, and gives the report that [code]docs/check_level.md[/code] describes.

## [param share] is from 0 to 1, and never falls.
signal progressed(share: float, doing: String)

const _ErrorLog := preload("error_log.gd")
const _Fault := preload("fault.gd")
const _Goal := preload("goal.gd")
const _Inspection := preload("inspection.gd")
const _SightSurvey := preload("sight_survey.gd")
const _Space := preload("space.gd")
const _Stage := preload("stage.gd")
const _StandIn := preload("stand_in.gd")

const FORMAT := 1
const PATROL_SECONDS := 120.0
## Agents in this group are not checked, and faults of its nodes or near its markers are not reported.
const IGNORED := &"wits_check_ignore"
const IGNORED_METRES := 2.0
## Meters within which two faults of a kind are one, where that is not 1.
const SAME_WITHIN: Dictionary[String, float] = {_Fault.UNREACHABLE: 0.01, _Fault.NO_FLOOR: INF}
## The part of the progress that the patrols take.
const PATROL_SHARE := 0.35
## For Wits to read the mesh.
const MOST_FRAMES_TO_READ := 1000

## Paths in the level, of bodies or brains. With none, every agent is checked.
var agents := PackedStringArray()
var patrol_seconds := PATROL_SECONDS

var _stage: _Stage
var _share := 0.0
## Of the faults in the report, in meters.
var _places := PackedVector3Array()


func _init(stage: _Stage) -> void:
	_stage = stage


## The report has only an [code]error[/code] if the check could not be made.
func run() -> Dictionary:
	var errors := _ErrorLog.new()
	OS.add_logger(errors)
	var report: Variant = await _check()
	OS.remove_logger(errors)
	if errors.of_check and _stage.is_open():
		return {"error": "The check broke, so it may have missed faults. Please report this: " + errors.of_check}
	return report if _stage.is_open() else {"error": _describe_loss()}


func _check() -> Dictionary:
	var brains: Array[Node] = []
	var problem := _choose(brains) if _stage.is_open() else _describe_loss()
	if problem:
		return {"error": problem}
	var started := _stage.time
	var report := {"format": FORMAT, "level": _stage.level.scene_file_path, "faults": [], "errands": 0}
	report.agents = brains.map(func(brain: Node) -> String: return _stage.name_of(brain.get_parent()))
	var inspections := await _sort_into_kinds(brains)
	var weight := (1.0 - (PATROL_SHARE if patrol_seconds > 0.0 else 0.0)) / inspections.size()
	for index in inspections.size():
		var inspection := inspections[index]
		var doing := "Running errands for %s" % inspection.homes.keys()[0]
		inspection.progressed.connect(_advance.bind(weight * index, weight, doing))
		await inspection.run()
		if not _stage.is_open():
			break
		report.errands += inspection.errand_count
		for fault in inspection.faults:
			if not _is_ignored(fault, inspection.stand_in.space):
				_add_fault(report.faults, _describe(fault, inspection), fault.position)
	for inspection in inspections:
		inspection.stand_in.retire()
	if patrol_seconds > 0.0 and _stage.is_open():
		await _survey_sight(inspections, report)
	report.game_seconds = snappedf(_stage.time - started, 0.1)
	return report


## Fills [param brains], or says why it cannot.
func _choose(brains: Array[Node]) -> String:
	var all := _stage.get_brains()
	if not all:
		return "The level has no agent. Place a body with an AIBrain in it, or if a script does, wait longer for that."
	for path in agents:
		var node := _stage.level.get_node_or_null(path)
		var own := all.filter(func(it: Node) -> bool: return node and (it == node or node.is_ancestor_of(it)))
		if not own:
			var names := all.slice(0, 10).map(func(it: Node) -> String: return _stage.name_of(it.get_parent()))
			return "The level has no agent at %s. It has %s." % [path, ", ".join(names)]
		brains.append_array(own.filter(func(it: Node) -> bool: return it not in brains))
	if not agents:
		brains.assign(all.filter(func(it: Node) -> bool: return not _is_under_ignored(it)))
	return "" if brains else "Every agent is in the group %s. Take one out of it." % IGNORED


func _sort_into_kinds(brains: Array[Node]) -> Array[_Inspection]:
	var inspections: Dictionary[Array, _Inspection] = {}
	var stand_ins: Array[_StandIn] = []
	var goals := {}
	var all := _stage.get_brains()
	for brain: AIBrain in brains:
		stand_ins.append(_StandIn.new(_stage, brain))
		goals[stand_ins[-1]] = _Goal.list(_stage, brain, all)
	for frame in MOST_FRAMES_TO_READ:
		await _stage.get_tree().physics_frame
		if frame > 0 and stand_ins.all(func(it: _StandIn) -> bool: return it.is_ready()):
			break
	for stand_in in stand_ins:
		stand_in.measure()
		var signature := stand_in.get_signature()
		var home := stand_in.get_home()
		if inspections.has(signature):
			stand_in.retire()
		else:
			inspections[signature] = _Inspection.new(_stage, stand_in)
		var inspection := inspections[signature]
		inspection.homes[stand_in.agent] = home
		inspection.goals.append_array(goals[stand_in])
	return inspections.values()


func _survey_sight(inspections: Array[_Inspection], report: Dictionary) -> void:
	# The most floor that any kind of agent gets to. A flyer's includes places where nobody could stand.
	var best: _Inspection
	var most := Vector2.ZERO
	for inspection in inspections:
		var area := 0.0
		for island in inspection.reached:
			area += inspection.ground.cells_of[island].size() * inspection.ground.spacing ** 2
		var rank := Vector2(0.0 if inspection.stand_in.measures.flies or not area else 1.0, area)
		if rank > most:
			most = rank
			best = inspection
	var survey := _SightSurvey.new(_stage, best.stand_in.space) if best else null
	if not survey or not survey.sensors:
		return
	var cells := PackedInt32Array()
	for island in best.reached:
		cells += best.ground.cells_of[island]
	var spots := PackedVector3Array(Array(cells).map(func(cell: int) -> Vector3: return best.ground.points[cell]))
	survey.progressed.connect(_advance.bind(1.0 - PATROL_SHARE, PATROL_SHARE, "Watching the patrols"))
	var shares := await survey.run(spots, patrol_seconds)
	var space := best.stand_in.space
	var rows := []
	for index in cells.size():
		rows.append(_to_list(space.to_world(best.ground.centre_of(cells[index]))) + [snappedf(shares[index], 0.001)])
	report.sight = {
		"seconds": patrol_seconds,
		"sensors": survey.sensors.size(),
		"never_seen": snappedf(float(shares.count(0.0)) / shares.size(), 0.001),
		"cell_size": _to_list(space.to_world(Vector3(1, 0, 1) * best.ground.spacing)),
		"cells": rows,
	}
	if not space.is_flat:
		report.sight.normals = Array(cells).map(best.ground.normal_of).map(_to_list)


func _describe(fault: _Fault, inspection: _Inspection) -> Dictionary:
	var cuts_off := []
	for goal in fault.cuts_off:
		var entry := {"title": goal.title, "node": goal.node, "position": _to_list(goal.position)}
		if entry not in cuts_off:
			cuts_off.append(entry)
	return {
		"kind": fault.kind,
		"position": _to_list(inspection.stand_in.space.to_world(fault.position)),
		"message": fault.message,
		"node": fault.node,
		"agents": [] + (fault.agents if fault.agents else inspection.homes.keys()),
		"cuts_off": cuts_off,
	}


## A fault that several kinds of agent have is one, with the first one's message.
func _add_fault(faults: Array, fault: Dictionary, metres: Vector3) -> void:
	for index in faults.size():
		var known: Dictionary = faults[index]
		var reach: float = SAME_WITHIN.get(fault.kind, 1.0)
		if known.kind == fault.kind and _places[index].distance_to(metres) < reach:
			known.agents += fault.agents.filter(func(it: String) -> bool: return it not in known.agents)
			known.cuts_off += fault.cuts_off.filter(func(it: Dictionary) -> bool: return it not in known.cuts_off)
			return
	faults.append(fault)
	_places.append(metres)


func _is_ignored(fault: _Fault, space: _Space) -> bool:
	for node in _stage.get_tree().get_nodes_in_group(IGNORED):
		var is_marker := node is Marker2D if space.is_flat else node is Marker3D
		if is_marker and space.from_world(node.global_position).distance_to(fault.position) < IGNORED_METRES:
			return true
	return fault.node != "" and _is_under_ignored(_stage.level.get_node_or_null(fault.node))


func _is_under_ignored(node: Node) -> bool:
	return node != null and (node.is_in_group(IGNORED) or _is_under_ignored(node.get_parent()))


func _advance(part: float, start: float, weight: float, doing: String) -> void:
	var share := start + weight * minf(part, 1.0)
	if share >= _share + 0.01:
		_share = share
		progressed.emit(share, doing)


func _to_list(vector: Variant) -> Array:
	var parts := [vector.x, vector.y, vector.z] if vector is Vector3 else [vector.x, vector.y]
	return parts.map(func(part: float) -> float: return snappedf(part, 0.01))


func _describe_loss() -> String:
	return 'A script freed or replaced the level. Have it do nothing while Engine.has_meta("%s").' % _Stage.META
