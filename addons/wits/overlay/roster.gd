extends RefCounted
## What the two overlays share: whom they draw, and in which colours.

## By level of awareness, from unaware to hostile.
const COLOURS: Array[Color] = [Color("6fe3a1"), Color("ffd54a"), Color("ff9c3a"), Color("ff4d4d")]
const PATH_COLOUR := Color(0.5, 0.8, 1.0, 0.9)
const EMPTY_METER_COLOUR := Color(0, 0, 0, 0.7)
const CONE_OPACITY := 0.2

const _DEGREES_PER_RAY := 3.0

var _overlay: Node
var _class: String
var _nodes: Array[Node] = []
var _is_stale := true


## Keeps track of the nodes of one class in the overlay's viewport.
func _init(overlay: Node, of_class: String) -> void:
	_overlay = overlay
	_class = of_class
	overlay.get_tree().node_added.connect(_on_node_added)


## The angles of the rays that outline a cone, in radians from straight ahead.
static func fan(field_of_view: float) -> Array[float]:
	var steps := maxi(1, ceili(field_of_view / _DEGREES_PER_RAY))
	var angles: Array[float] = []
	for step in steps + 1:
		angles.append(deg_to_rad(field_of_view) * (float(step) / steps - 0.5))
	return angles


## [param distance_of] takes a node's parent, and gives INF for one that is not to be drawn.
func nearest(count: int, distance_of: Callable) -> Array:
	if _is_stale:
		_is_stale = false
		_nodes = _overlay.get_viewport().find_children("*", _class, true, false)
	var ranked: Array[Array] = []
	for index in _nodes.size():
		if is_instance_valid(_nodes[index]) and _nodes[index].is_inside_tree():
			var distance: float = distance_of.call(_nodes[index].get_parent())
			if distance < INF:
				ranked.append([distance, index])
	ranked.sort()
	return ranked.slice(0, count).map(func(entry: Array) -> Node: return _nodes[entry[1]])


func _on_node_added(node: Node) -> void:
	_is_stale = _is_stale or node.is_class(_class)
