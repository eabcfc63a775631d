extends "res://runner/case.gd"
## Peers in one process, each on a branch of the scene tree with a loopback connection of its own.

const Rig := preload("res://bench/characters/rig.gd")
const LOOPBACK := "127.0.0.1"
const IDLE := '{"wits": 1, "root": {"kind": "wait", "name": "idle", "seconds": 1000}}'

var _port := 0


func after_each():
	for branch in get_children():
		branch.multiplayer.multiplayer_peer.close()
		get_tree().set_multiplayer(null, branch.get_path())


func test_a_peer_that_had_authority_and_connects_again_follows_the_server():
	var server := _peer()
	var client := _peer()
	assert_true(await _soon(func(): return _brain(client).get_state() == &"idle"))
	server.hand_over(client.multiplayer.get_unique_id())
	assert_true(await _soon(client.is_multiplayer_authority))
	client.multiplayer.multiplayer_peer.close()
	assert_true(await _soon(server.is_multiplayer_authority))
	server.get_parent().position.x = 9.0
	_connect(client)
	assert_true(await _soon(func(): return client.get_parent().position.x > 8.9))
	assert_eq(client.get_multiplayer_authority(), 1)


func test_a_pose_from_a_peer_with_no_authority_is_ignored():
	var peers := [_peer(), _peer(), _peer()]
	assert_true(await _soon(func(): return peers.all(func(peer): return _brain(peer).get_state() == &"idle")))
	var bearing := [Vector3.FORWARD, Vector3.ZERO, false, true]
	peers[2]._send([0], &"_receive_pose", [1e6, Transform3D(Basis(), Vector3.ONE * 50.0), Vector3.ZERO, bearing])
	peers[0].get_parent().position.x = 9.0
	assert_true(await _soon(func(): return peers[1].get_parent().position.is_equal_approx(Vector3(9, 0, 0))))


func test_a_client_shows_the_clips_the_look_point_and_a_jump():
	var peers := [_peer(), _peer()]
	var rigs := peers.map(func(_peer): return Rig.new())
	var flinch := {kind = "wait", name = "stagger", condition = "self.staggered", seconds = 99}
	var root := {kind = "selector", reactive = true, children = [flinch, {kind = "wait", name = "idle", seconds = 99}]}
	for index in 2:
		_brain(peers[index]).behavior = BehaviorTreeResource.from_json(JSON.stringify({wits = 1, root = root}))
		peers[index].add_sibling(rigs[index])
		peers[index].add_sibling(WitsAnimator.new())
	var shows := func(clip: String): return rigs[1].player.current_animation == clip
	_brain(peers[0]).move_to(Vector3(900, 0, 0), 4.0)
	assert_true(await _soon(shows.bind("Running_A")))
	_brain(peers[0]).stop()
	_brain(peers[0]).face(Vector3(0, 5, 70))
	assert_true(await _soon(func(): return _brain(peers[1]).get_look_point().is_equal_approx(Vector3(0, 5, 70))))
	_brain(peers[0]).stagger(9.0)
	assert_true(await _soon(shows.bind("Hit_A")) and await _soon(shows.bind("")))
	_brain(peers[0]).stagger(9.0)
	assert_true(await _soon(shows.bind("Hit_A")))
	_brain(peers[0]).push(Vector3.UP * 8)
	assert_true(await _soon(func(): return not _brain(peers[1]).is_grounded()))


func test_nothing_is_sent_to_a_peer_that_has_freed_the_agent_or_may_not_see_it():
	var peers := [_peer(), _peer(), _peer()]
	assert_true(await _soon(func(): return peers[0]._listeners.size() == 2))
	peers[2].get_parent().free()
	assert_true(await _soon(func(): return peers[0]._listeners.size() == 1))
	var synchronizers := peers.slice(0, 2).map(func(_peer): return MultiplayerSynchronizer.new())
	for index in 2:
		synchronizers[index].public_visibility = false
		synchronizers[index].replication_config = SceneReplicationConfig.new()
		peers[index].add_sibling(synchronizers[index], true)
	await _soon(func(): return peers[0]._listeners.is_empty())
	peers[0].get_parent().position.x = 9.0
	await seconds(1.0)
	assert_eq(peers[1].get_parent().position.x, 0.0)
	synchronizers[0].set_visibility_for(peers[1].multiplayer.get_unique_id(), true)
	assert_true(await _soon(func(): return peers[1].get_parent().position.x > 8.9))
	for synchronizer in synchronizers:
		synchronizer.free()


func test_a_senseless_setting_is_one_error_and_changes_nothing():
	var replicator := WitsReplicator.new()
	for property in ["send_rate", "delay", "prediction"]:
		var before = replicator.get(property)
		for value in [NAN, -1.0]:
			expect_error(property + " cannot be")
			replicator.set(property, value)
		assert_eq(replicator.get(property), before)
	replicator.free()


## The first is the server.
func _peer() -> WitsReplicator:
	var branch := Node.new()
	add_child(branch, true)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	_connect(branch)
	var body := Node3D.new()
	var brain := AIBrain.new()
	brain.behavior = BehaviorTreeResource.from_json(IDLE)
	body.add_child(brain, true)
	var replicator := WitsReplicator.new()
	body.add_child(replicator, true)
	branch.add_child(body, true)
	return replicator


func _connect(node: Node) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(LOOPBACK)
	if _port == 0:
		peer.create_server(0)
		_port = peer.host.get_local_port()
	else:
		# A client binds to the given address only when it is also given a port.
		var probe := PacketPeerUDP.new()
		probe.bind(0, LOOPBACK)
		var own_port := probe.get_local_port()
		probe.close()
		peer.create_client(LOOPBACK, _port, 0, 0, 0, own_port)
	node.multiplayer.multiplayer_peer = peer


func _brain(replicator: Node) -> AIBrain:
	return replicator.get_node("../AIBrain")


## ENet's own timers go by the clock.
func _soon(condition: Callable) -> bool:
	for frame in 1200:
		if condition.call():
			return true
		OS.delay_msec(2)
		await frames(1)
	return false
