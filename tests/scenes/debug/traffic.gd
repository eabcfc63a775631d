extends Node3D
## A flyer and a car that set off round a wall, under an overlay, for the editor's tests to play.

const TREE := '{"wits": 1, "root": {"kind": "move_to", "name": "go", "speed": 0.5, "to": {"vector": %s}}}'


func _ready():
	var scenario := WitsScenario.new(40)
	add_child(scenario)
	scenario.add_wall(Vector3(0, 2, 0), Vector3(16, 4, 1))
	for trip in [
		["Flyer", WitsLocomotion.KIND_FLY, Vector3(-3, 1, 5), [-5, 2, -8]],
		["Car", WitsLocomotion.KIND_DRIVE, Vector3(2, 0, 9), [0, 0, -8]]
	]:
		var brain := scenario.add_agent(BehaviorTreeResource.from_json(TREE % str(trip[3])), trip[2])
		brain.get_parent().name = trip[0]
		brain.locomotion = WitsLocomotion.new()
		brain.locomotion.kind = trip[1]
	add_child(WitsOverlay.new())
