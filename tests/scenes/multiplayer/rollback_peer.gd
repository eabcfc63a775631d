extends SceneTree
## One of two peers that both run every agent. Arguments: ROLE FOLDER. At one frame the player jumps aside. The peer
## `late` hears of that only later, rolls back, and plays the frames again. Each leaves its guards' places in ROLE.json.

const MOVES_AT := 60
const HEARD_AT := 150
const LAST := 400

var role: String = OS.get_cmdline_user_args()[0]
var scenario := WitsScenario.new()
var bodies := []


func _initialize():
	_play.call_deferred()


func _play():
	Wits.deterministic = true
	root.add_child(scenario)
	scenario.add_wall(Vector3(0, 1.5, -4), Vector3(3, 3, 1))
	var player := scenario.add_target(Vector3(0, 0, 28))
	for index in 4:
		var route := PackedVector3Array([Vector3(index * 3 - 5, 0, 4), Vector3(index * 3 - 5, 0, -9)])
		bodies.append(scenario.add_agent(load("res://addons/wits/presets/guard.tres"), route[0], route).get_parent())
		bodies[-1].get_node("AIBrain").movement = AIBrain.MOVEMENT_GLIDE
	var places := {}
	var past := []
	for frame in LAST + 1:
		if frame == MOVES_AT:
			past = [Wits.take_snapshot(), bodies.map(func(body): return body.transform)]
		if frame == HEARD_AT:
			places.before = _places()
		if frame == (HEARD_AT if role == "late" else MOVES_AT):
			player.position = Vector3(6, 0, -8)
		if frame == HEARD_AT and role == "late":
			for index in bodies.size():
				bodies[index].transform = past[1][index]
			Wits.restore_snapshot(past[0])
			for again in HEARD_AT - MOVES_AT:
				Wits.advance(1.0 / Engine.physics_ticks_per_second)
		if frame in [HEARD_AT, LAST]:
			places[frame] = _places()
		await physics_frame
	FileAccess.open(OS.get_cmdline_user_args()[1].path_join(role + ".json"), FileAccess.WRITE).store_string(
		JSON.stringify(places)
	)
	quit()


func _places() -> String:
	return (
		var_to_bytes(bodies.map(func(body): return [body.transform, body.get_node("AIBrain").get_state()])).hex_encode()
	)
