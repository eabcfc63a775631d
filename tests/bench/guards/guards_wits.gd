extends RefCounted
## The guard preset, set up as a game would.

const GUARD := preload("res://addons/wits/presets/guard.tres")

var attacks := 0

var _yard: Node
var _avoid: bool


func _init(player: Node3D, avoid: bool) -> void:
	_yard = player.get_parent()
	_avoid = avoid
	var target := WitsTarget.new()
	target.position.y = 1.0
	player.add_child(target)


func attach(body: Node3D, route: PackedVector3Array, index: int) -> void:
	var agent := NavigationAgent3D.new()
	agent.radius = 0.4
	agent.avoidance_enabled = _avoid
	body.add_child(agent)
	var eyes := PerceptionSensor.new()
	eyes.position.y = 1.6
	eyes.occlusion_mask = 1
	body.add_child(eyes)
	var brain := AIBrain.new()
	brain.id = "guard_%d" % index
	brain.behavior = GUARD
	brain.patrol_route = _waypoints(route, index + 1)
	brain.attacked.connect(_count_attack.unbind(3))
	body.add_child(brain)


func _waypoints(route: PackedVector3Array, first: int) -> Node3D:
	var waypoints := Node3D.new()
	for i in route.size():
		var waypoint := Marker3D.new()
		waypoint.position = route[(first + i) % route.size()]
		waypoints.add_child(waypoint)
	_yard.add_child(waypoints)
	return waypoints


func _count_attack() -> void:
	attacks += 1
