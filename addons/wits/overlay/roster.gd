extends RefCounted
## What the two overlays share: whom they draw, and in which colors.

## By level of awareness, from unaware to hostile.
const COLOURS: Array[Color] = [Color("6fe3a1"), Color("ffd54a"), Color("ff9c3a"), Color("ff4d4d")]
const PATH_COLOUR := Color(0.5, 0.8, 1.0, 0.9)
const EMPTY_METER_COLOUR := Color(0, 0, 0, 0.7)
const CONE_OPACITY := 0.16
const RIM_OPACITY := 0.7

const _DEGREES_PER_RAY := 3.0

var _class: String
## A set, in the order of arrival.
var _nodes: Dictionary[Node, bool] = {}


## Keeps track of the nodes of one class, for as long as it is held.
func _init(tree: SceneTree, of_class: String) -> void:
	_class = of_class
	for node in tree.root.find_children("*", _class, true, false):
		_nodes[node] = true
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)


## The nearest node above a sensor that collides, such as the body that a bone belongs to. Null if there is none.
static func body_of(sensor: Node) -> Node:
	var body := sensor.get_parent()
	while body and not (body is CollisionObject3D or body is CollisionObject2D):
		body = body.get_parent()
	return body


## A sensor's `sight_range` or `field_of_view`, or the value that a profile puts in its place.
static func in_force(sensor: Node, property: StringName) -> float:
	var body := body_of(sensor)
	for node in (body if body else sensor.get_parent()).get_children():
		var brain := node as AIBrain
		if brain and (_sets(brain.profile, property) or _sets(Wits.difficulty, property)):
			return brain.get_profile_value(property)
	return sensor.get(property)


## The angles of the rays that outline a cone, in radians from straight ahead.
static func fan(field_of_view: float) -> Array[float]:
	var steps := maxi(1, ceili(field_of_view / _DEGREES_PER_RAY))
	var angles: Array[float] = []
	for step in steps + 1:
		angles.append(deg_to_rad(field_of_view) * (float(step) / steps - 0.5))
	return angles


## [param distance_of] takes a node, and gives INF for one that is not to be drawn.
func nearest(count: int, distance_of: Callable) -> Array:
	var ranked: Array[Array] = []
	for node in _nodes:
		var distance: float = distance_of.call(node)
		if distance < INF:
			ranked.append([distance, ranked.size(), node])
	if ranked.size() > count:
		ranked.sort()
		ranked.resize(count)
	return ranked.map(func(entry: Array) -> Node: return entry[2])


static func _sets(profile: WitsProfile, property: StringName) -> bool:
	return profile != null and profile.get(property) != null


func _on_node_added(node: Node) -> void:
	if node.is_class(_class):
		_nodes[node] = true


func _on_node_removed(node: Node) -> void:
	_nodes.erase(node)
