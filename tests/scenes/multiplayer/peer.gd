extends SceneTree
## One peer of a game on the loopback. Arguments: ROLE FOLDER. The peers pass the port and their progress through
## files in the folder, and each leaves what it saw there as ROLE.json. It stops by itself.

const LOOPBACK := "127.0.0.1"
const LONGEST_MSEC := 80_000

var role: String = OS.get_cmdline_user_args()[0]
var folder: String = OS.get_cmdline_user_args()[1]
var scenario := WitsScenario.new()
var brain: AIBrain
var replicator := WitsReplicator.new()
var player: Node3D
var signals := []
var saw := {"longest_step": 0.0, "moving_frames": 0}


func _initialize():
	Engine.max_fps = 60
	_play.call_deferred()


func _process(_delta):
	return Time.get_ticks_msec() > LONGEST_MSEC


func _play():
	await _connect()
	scenario.name = "Scenario"
	root.add_child(scenario)
	player = scenario.add_target(Vector3(0, 0, 25))
	brain = scenario.add_agent(load("res://addons/wits/presets/guard.tres"))
	brain.get_parent().add_child(replicator, true)
	brain.set_value(&"windup", 1.5)
	brain.state_changed.connect(func(_from, to): signals.append(to))
	brain.barked.connect(func(line): signals.append(line))
	brain.attack_started.connect(func(target, _attack, _windup): signals.append("started on " + target.name))
	brain.attacked.connect(func(target, _attack, _aim): signals.append("blow on " + target.name))
	brain.attack_cancelled.connect(func(_target, _attack): signals.append("cancelled"))
	await call("_play_" + role)
	saw.merge({"signals": signals, "id": get_multiplayer().get_unique_id()})
	_mark(role + ".json", JSON.stringify(saw))
	get_multiplayer().multiplayer_peer.close()
	quit()


func _connect():
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	if role == "server":
		peer.create_server(0)
		_mark("port", str(peer.host.get_local_port()))
	else:
		await _wait_for("port" if role == "client" else "handed_over")
		# A client binds to the given address only when it is also given a port.
		var probe := PacketPeerUDP.new()
		probe.bind(0, LOOPBACK)
		var own_port := probe.get_local_port()
		probe.close()
		peer.create_client(LOOPBACK, int(FileAccess.get_file_as_string(folder.path_join("port"))), 0, 0, 0, own_port)
	get_multiplayer().multiplayer_peer = peer


func _play_server():
	await _wait_for("client_listens")
	brain.bark("Halt [b]there[/b]")
	player.position = Vector3(0, 0, -12)
	await brain.attacked
	await brain.attack_started
	await scenario.step(0.2)
	saw.position = brain.get_parent().position.z
	replicator.hand_over(get_multiplayer().get_peers()[0])
	var thinks = Wits.get_stats().thinks
	await brain.attacked
	_mark("handed_over")
	await _wait_for("late.json")
	# When two clients leave in one frame, the engine tells the second about the first, and logs that it cannot.
	await scenario.until(func(): return get_multiplayer().get_peers().size() == 1, 30.0)
	saw.thinks_without_authority = Wits.get_stats().thinks - thinks
	_mark("leave")
	await scenario.until(brain.is_multiplayer_authority, 30.0)
	saw.took_over = await scenario.until(func(): return Wits.get_stats().thinks > thinks + 5, 5.0)


func _play_client():
	await scenario.until(func(): return brain.get_state() == &"patrol", 60.0)
	_mark("client_listens")
	player.position = Vector3(0, 0, -12)
	while not brain.is_multiplayer_authority():
		var before: Vector3 = brain.get_parent().position
		saw.merge({"thinks_without_authority": Wits.get_stats().thinks, "position": before.z}, true)
		saw.target = brain.get_target().name if brain.get_target() else ""
		await physics_frame
		var step := before.distance_to(brain.get_parent().position)
		saw.longest_step = maxf(saw.longest_step, step)
		saw.moving_frames += int(step > 0.005)
	await _wait_for("leave")


func _play_late():
	player.position = Vector3(0, 0, -12)
	await brain.attacked
	saw.merge({"authority": brain.get_multiplayer_authority(), "position": brain.get_parent().position.z})
	# This peer has no authority, so none of these may count.
	replicator._send([0], &"_receive_signal", [&"barked", ["forged"]])
	replicator._send([0], &"_receive_mind", [&"forged", NodePath(), PackedByteArray()])
	replicator._send([0], &"_assign", [get_multiplayer().get_unique_id(), {}, null])
	await brain.attacked


func _mark(file, text := ""):
	var path := folder.path_join(file)
	var writer := FileAccess.open(path + ".part", FileAccess.WRITE)
	writer.store_string(text)
	writer.close()
	DirAccess.rename_absolute(path + ".part", path)


func _wait_for(file):
	while not FileAccess.file_exists(folder.path_join(file)):
		await physics_frame
