extends RefCounted
## Somewhere that an agent must be able to go: a waypoint of its route, a place that it may use, or a node that the
## designer has put in the group [constant GROUP].

const _Goal := preload("goal.gd")
const _Stage := preload("stage.gd")

const GROUP := &"wits_check_goal"
## Meters. A patrol passes a waypoint at the first, and the last step onto a place may be the second.
const AT_WAYPOINT := 0.5
const AT_PLACE := 1.5

## The paths of the agent's body, and of the goal's own node.
var agent: String
var node: String
## Such as "Waypoint Routes/Hall/Point2".
var title: String
## A Vector3, or a Vector2 in pixels.
var position: Variant
var within := AT_WAYPOINT
## The instance id of the waypoint that a patrol comes from, or 0. A route is a ring, which references would keep alive.
var previous := 0


## Those of one agent. [param others] are all the brains of the level.
static func list(stage: _Stage, brain: AIBrain, others: Array[Node]) -> Array[_Goal]:
	var goals := _waypoints(stage, brain.patrol_route)
	for index in goals.size() if goals.size() > 1 else 0:
		goals[index].previous = goals[index - 1].get_instance_id()
	var own := _kinds_of_places(brain.behavior, {})
	var used := {}
	var trees := {}
	for other: AIBrain in others:
		used.merge(_kinds_of_places(other.behavior, trees))
	for place in stage.find("WitsPlace") + stage.find("WitsPlace2D"):
		# A kind that only other agents' trees use is theirs. One that no tree names may be any script's.
		var is_for_it: bool = own.has(str(place.kind)) or not used.has(str(place.kind))
		if place.enabled and (place.belongs_to == brain.get_parent() if place.belongs_to else is_for_it):
			goals.append(_at(stage, place, "Place", AT_PLACE))
	for marked: Node in brain.get_tree().get_nodes_in_group(GROUP).filter(_Stage.is_placed):
		goals.append(_at(stage, marked, "Goal", AT_PLACE))
	for goal in goals:
		goal.agent = stage.name_of(brain.get_parent())
	return goals.filter(func(goal: _Goal) -> bool: return (goal.position is Vector2) == (brain.get_parent() is Node2D))


static func _waypoints(stage: _Stage, route: Node) -> Array[_Goal]:
	var goals: Array[_Goal] = []
	if not is_instance_valid(route) or not route.is_inside_tree():
		return goals
	if route is Path3D or route is Path2D:
		for index: int in route.curve.point_count if route.curve else 0:
			goals.append(_at(stage, route, "Point %d of" % index, AT_WAYPOINT))
			goals[-1].position = route.to_global(route.curve.get_point_position(index))
	else:
		for marker: Node in route.get_children().filter(_Stage.is_placed):
			goals.append(_at(stage, marker, "Waypoint", AT_WAYPOINT))
	return goals


static func _at(stage: _Stage, marker: Node, noun: String, near_enough: float) -> _Goal:
	var goal := _Goal.new()
	goal.node = stage.name_of(marker)
	goal.title = noun + " " + goal.node
	goal.position = marker.global_position
	goal.within = near_enough
	return goal


## The kinds that a tree's tasks name, as a set. The trees and tasks in [param seen] are passed over, and added to it.
static func _kinds_of_places(tree: BehaviorTreeResource, seen: Dictionary) -> Dictionary:
	var kinds := {}
	var waiting: Array = [tree]
	while waiting:
		var part: Variant = waiting.pop_back()
		if part is String and ResourceLoader.exists(part):
			part = load(part)
		if part is not Resource or seen.has(part):
			continue
		seen[part] = true
		if part is BehaviorTreeResource:
			waiting.append(part.root)
		elif part is WitsTask:
			waiting.append_array(part.children)
			if part.kind == "subtree":
				waiting.append(part.params.get("tree"))
			elif part.kind == "use_place":
				kinds[str(part.params.get("place"))] = true
	return kinds
