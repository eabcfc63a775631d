extends WitsScenario
## One agent for each thing that the debugger shows. The editor's tests play it too.

const PRESETS := "res://addons/wits/presets/%s.tres"
const ODD_NAME := "[b]Ödön[_b] <i>&"
const SCOUT := """{"wits": 1, "blackboard": {"spot": {"vector": [0, 0, 0]}, "foe": {"vector": [8, 1, -8]}},
	"root": {"kind": "sequence", "children": [
		{"kind": "find_position", "name": "look", "generator": "grid", "radius": 7, "spacing": 1.2, "store": "spot",
			"tests": [{"test": "distance", "to": "foe", "weight": -1, "min": 13}]},
		{"kind": "wait", "name": "[color=red]rest", "seconds": 2}]}}"""

## The file of one more agent's tree.
@export var tree_path := ""

var brains := {}
var player: CharacterBody3D


func _init():
	super(36.0)


func _ready():
	add_wall(Vector3(2, 1, 4), Vector3(6, 2, 1))
	player = add_target(Vector3(9, 0, -12))
	player.name = "Player"
	_add("Guard", load(PRESETS % "guard"), Vector3(9, 0, 2))
	_add("Villager", load(PRESETS % "villager"), Vector3(-10, 0, -10), {workplace = Vector3(-14, 0, -12)})
	var places := {axe_rack = Vector3(14, 0, 12), tree = Vector3(4, 0, 14), stockpile = Vector3(12, 0, 8)}
	_add("Worker", load(PRESETS % "worker"), Vector3(2, 0, 10), places)
	_add(ODD_NAME, BehaviorTreeResource.from_json(SCOUT), Vector3(-7, 0, 3))
	if tree_path:
		_add("Subject", load(tree_path), Vector3(-14, 0, 14))


func _add(title: String, tree: BehaviorTreeResource, at: Vector3, spots := {}) -> void:
	var brain := add_agent(tree, at)
	brain.record_reasons = false
	brain.get_parent().name = title
	for key in spots:
		var place := Marker3D.new()
		place.name = key
		place.position = spots[key]
		add_child(place)
		brain.set_value(key, place)
	brains[title] = brain
