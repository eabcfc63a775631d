extends "locomotion_case.gd"
## Each kind of locomotion with the rest of the addon: replication, scenarios, the overlay, saves and squads.

const Trooper := preload("res://bench/soldiers/trooper.gd")

const DETERMINISTIC := [
	"test_a_flight_goes_on_exactly_from_a_snapshot_and_a_save",
	"test_a_jump_goes_on_exactly_from_a_snapshot_and_a_save",
	"test_a_turn_goes_on_exactly_from_a_snapshot_and_a_save"
]
const LOOPBACK := "127.0.0.1"
const BANKER := {kind = WitsLocomotion.KIND_FLY, bank_angle = 40.0}
const IDLE := {kind = "wait", name = "idle", seconds = 1000}

var branches := []
var port := 0
## The jumps and landings that each brain has emitted.
var heard := {}


func after_each():
	for branch in branches:
		branch.multiplayer.multiplayer_peer.close()
		get_tree().set_multiplayer(null, branch.get_path())


## A peer with a world and a loopback connection of its own, in which `build` makes the level. The first is the server.
func peer(build: Callable, at: Vector3, properties: Dictionary, body: Node3D) -> AIBrain:
	var branch := SubViewport.new()
	branch.own_world_3d = true
	add_child(branch, true)
	branches.append(branch)
	get_tree().set_multiplayer(SceneMultiplayer.new(), branch.get_path())
	var connection := ENetMultiplayerPeer.new()
	connection.set_bind_ip(LOOPBACK)
	if port == 0:
		connection.create_server(0)
		port = connection.host.get_local_port()
	else:
		# A client binds to the given address only when it is also given a port.
		var probe := PacketPeerUDP.new()
		probe.bind(0, LOOPBACK)
		var own_port := probe.get_local_port()
		probe.close()
		connection.create_client(LOOPBACK, port, 0, 0, 0, own_port)
	branch.multiplayer.multiplayer_peer = connection
	region = add_region()
	region.reparent(branch)
	build.call()
	bake()
	body.name = "Body"
	var brain := mover(at, properties, body, branch)
	run_task(brain, IDLE)
	body.add_child(WitsReplicator.new())
	body.get_child(-1).name = "WitsReplicator"
	heard[brain] = []
	brain.jumped.connect(func(from, to): heard[brain].append([from, to]))
	brain.landed.connect(heard[brain].append.bind("landed"))
	return brain


## The server's brain and a client's, once that follows.
func pair(build: Callable, at: Vector3, properties: Dictionary, make_body: Callable) -> Array:
	var brains := [peer(build, at, properties, make_body.call()), peer(build, at, properties, make_body.call())]
	assert_true(await soon(func(): return brains[1].get_state() == &"idle"))
	return brains


## ENet's own timers go by the clock.
func soon(condition: Callable, limit := 20.0) -> bool:
	var has_come := func():
		OS.delay_msec(1)
		return condition.call()
	return await until(has_come, limit)


## Sends the server's body to `goal`. The client's must keep to the poses that it had, and stop where it stops.
func assert_follows(brains: Array, goal: Vector3, velocity := &"velocity") -> void:
	var bodies := brains.map(func(brain): return brain.get_parent())
	var trail := []
	var worst := {place = 0.0, angle = 0.0, velocity = 0.0}
	var watch := func():
		trail.append([bodies[0].position, bodies[0].quaternion, bodies[0].get(velocity)])
		var recent := trail.slice(-20)
		var errors := {
			place = recent.map(func(past): return past[0].distance_to(bodies[1].position)).min(),
			angle = recent.map(func(past): return past[1].angle_to(bodies[1].quaternion)).min(),
			velocity = recent.map(func(past): return past[2].distance_to(bodies[1].get(velocity))).min()
		}
		for key in errors if trail.size() > 20 else {}:
			worst[key] = maxf(worst[key], errors[key])
		return not news[brains[0]].is_empty()
	brains[0].move_to(goal, 6, 1.5)
	await soon(watch, 40)
	assert_eq(news[brains[0]], ["arrived"])
	assert_true(worst.place < 0.2 and worst.angle < 0.15 and worst.velocity < 2.0, str(worst))
	await soon(func(): return false, 3)
	assert_near(bodies[1].position, bodies[0].position, 0.05)
	assert_near(bodies[1].get(velocity), Vector3.ZERO, 0.3)


func roll(brain: AIBrain) -> float:
	return absf(rad_to_deg(asin(brain.get_parent().basis.x.y)))


func walled_yard() -> void:
	slab(70, 70)
	box(Vector3(0, 4, 0), Vector3(12, 8, 1))


func jumpers() -> Array:
	var brains := await pair(pillars.bind(2.5, 0), Vector3(-4, 0, 0), LEAPER, character)
	brains[0].move_to(Vector3(8, 0, 0), 4)
	assert_true(await soon(func(): return heard[brains[1]].size() == 1))
	return brains


func test_a_client_hears_of_a_jump_and_its_landing_and_sees_the_arc():
	var brains := await jumpers()
	assert_true(await soon(func(): return where(brains[1]).y > 0.3))
	assert_true(await soon(func(): return where(brains[1]).x > 7))
	assert_eq(heard[brains[0]].size(), 2)
	assert_eq(heard[brains[1]], heard[brains[0]])


func test_a_peer_that_joins_in_mid_jump_hears_of_it_before_the_landing():
	var brains := await jumpers()
	brains[0].process_mode = Node.PROCESS_MODE_DISABLED
	var late := peer(pillars.bind(2.5, 0), Vector3.LEFT, LEAPER, character())
	assert_true(await soon(func(): return heard[late].size() == 1))
	brains[0].process_mode = Node.PROCESS_MODE_INHERIT
	assert_true(await soon(func(): return where(late).x > 7))
	assert_eq(heard[late], heard[brains[0]])


func test_a_jump_lands_once_on_each_peer_through_a_hand_over():
	var brains := await jumpers()
	brains[0].get_node("../WitsReplicator").hand_over(brains[1].multiplayer.get_unique_id())
	assert_true(await soon(func(): return where(brains[0]).x > 7))
	assert_eq(heard[brains[0]].slice(1), ["landed"])
	assert_eq(heard[brains[1]], heard[brains[0]])


func test_a_jump_lands_once_on_each_peer_when_the_game_moves_authority():
	var brains := await jumpers()
	for brain in brains:
		brain.get_parent().set_multiplayer_authority(brains[1].multiplayer.get_unique_id())
	await soon(func(): return false, 2)
	assert_eq(brains.map(func(brain): return heard[brain].slice(1)), [["landed"], ["landed"]])


func test_a_jump_lands_on_a_client_that_loses_its_connection():
	var brains := await jumpers()
	brains[1].multiplayer.multiplayer_peer.close()
	await frames(3)
	assert_eq(heard[brains[1]].slice(1), ["landed"])


func test_a_client_shows_a_flyers_height_and_bank():
	var brains := await pair(walled_yard, Vector3(0, 2, 8), BANKER, func(): return ball(CharacterBody3D.new()))
	var rolls := []
	var note := func(): rolls.append(roll(brains[1]))
	get_tree().physics_frame.connect(note)
	await assert_follows(brains, Vector3(0, 6, -8))
	get_tree().physics_frame.disconnect(note)
	assert_between(rolls.max(), 10, 41)
	assert_true(where(brains[1]).y > 4.5)


func test_a_flyer_levels_out_after_a_hand_over_in_mid_bank():
	var brains := await pair(walled_yard, Vector3(0, 2, 8), BANKER, func(): return ball(CharacterBody3D.new()))
	brains[0].move_to(Vector3(0, 2, -8), 6)
	assert_true(await soon(func(): return roll(brains[1]) > 10))
	brains[0].get_node("../WitsReplicator").hand_over(brains[1].multiplayer.get_unique_id())
	assert_true(await soon(func(): return news[brains[1]] == ["arrived"]))
	await soon(func(): return false, 3)
	assert_near(brains.map(roll).max(), 0.0, 1.0)


func test_a_flyer_levels_out_when_the_server_takes_it_back_in_mid_bank():
	var brains := await pair(walled_yard, Vector3(0, 2, 8), BANKER, func(): return ball(CharacterBody3D.new()))
	brains[0].get_node("../WitsReplicator").hand_over(brains[1].multiplayer.get_unique_id())
	assert_true(await soon(brains[1].is_multiplayer_authority))
	brains[1].move_to(Vector3(0, 2, -8), 6)
	assert_true(await soon(func(): return roll(brains[0]) > 10))
	brains[1].multiplayer.multiplayer_peer.close()
	assert_true(await soon(brains[0].is_multiplayer_authority))
	await frames(2)
	assert_eq(await send(brains[0], Vector3(20, 2, 20)), "arrived")
	await seconds(3)
	assert_near(roll(brains[0]), 0.0, 1.0)


func test_a_client_shows_a_car():
	var make := func(): return cuboid(CharacterBody3D.new(), Vector3(1, 1, 2.5))
	await assert_follows(await pair(walled_yard, Vector3(0, 0, 12), CAR, make), Vector3(0, 0, -12))


func test_a_client_shows_a_vehicle_body():
	var brains := await pair(slab.bind(70, 70), Vector3(0, 0.6, 0), {}, vehicle)
	await assert_follows(brains, Vector3(15, 0, 12), &"linear_velocity")


func test_a_client_shows_a_rigid_walker():
	var brains := await pair(walled_yard, Vector3(0, 0, 8), {}, rigid_capsule)
	await assert_follows(brains, Vector3(0, 0, -8), &"linear_velocity")


func test_a_rigid_flyer_does_not_fall_on_a_client():
	var brains := await pair(walled_yard, Vector3(0, 2, 8), BANKER, func(): return ball(RigidBody3D.new()))
	await assert_follows(brains, Vector3(0, 6, -8), &"linear_velocity")


func test_a_scenario_logs_jumps_and_landings():
	var scenario := WitsScenario.new(0)
	add_child(scenario)
	for x in [-6, 8]:
		scenario.add_wall(Vector3(x, -1, 0), Vector3(12, 2, 8))
	var brain := scenario.add_agent(null, Vector3(-4, 0, 0))
	run_task(brain, IDLE)
	brain.locomotion = locomotion(LEAPER)
	brain.move_to(Vector3(8, 0, 0), 4)
	assert_true(await scenario.until(func(): return "arrived()" in scenario.get_history(brain), 15))
	var history := scenario.get_history(brain)
	assert_between(history.find("jumped(("), 0, history.find("landed()"), history)


func test_the_overlay_draws_a_climb_that_is_straight_up():
	var overlay := WitsOverlay.new()
	var camera := Camera3D.new()
	camera.position = Vector3(0, 2, 10)
	add_child(overlay)
	add_child(camera)
	mover(Vector3(0, 2, 0), FLYER).move_to(Vector3(0, 12, 0))
	var drawing: Mesh = overlay.get_child(0).mesh
	assert_true(await until(func(): return drawing.get_aabb().size.y > 8, 2))
	assert_near(drawing.get_aabb().size.x, 0.08, 0.01)


## The bodies' poses and what they have emitted, for each of so many frames.
func play(brains: Array, count: int) -> Array:
	var lines := []
	for brain in brains:
		news[brain].clear()
	for frame in count:
		await frames(1)
		lines.append(brains.map(func(brain): return [brain.get_parent().transform, news[brain].duplicate()]))
	return lines


## Goes back to this frame by a snapshot and by a save, and demands the same run, in which all arrive.
func assert_repeats(brains: Array, count: int) -> void:
	var poses := brains.map(func(brain): return brain.get_parent().transform)
	var ways := {
		snapshot = Wits.restore_snapshot.bind(Wits.take_snapshot()),
		save = Wits.load_state.bind(JSON.parse_string(JSON.stringify(Wits.save_state())))
	}
	var first := await play(brains, count)
	assert_true(first[-1].all(func(end): return "arrived" in end[1]), str(first[-1]))
	for way in ways:
		for index in brains.size():
			brains[index].get_parent().transform = poses[index]
		assert_eq(ways[way].call(), OK)
		var again := await play(brains, count)
		for frame in count:
			if not assert_eq(again[frame], first[frame], "%d frames after a %s" % [frame, way]):
				break


func test_a_flight_goes_on_exactly_from_a_snapshot_and_a_save():
	walled_yard()
	for wait in [2, 40, 90]:
		var brains := [
			mover(Vector3(0, 2, 8), BANKER, ball(CharacterBody3D.new())), mover(Vector3(1, 3, -8), BANKER, Node3D.new())
		]
		brains[0].move_to(Vector3(0, 5, -8), 6)
		brains[1].move_to(Vector3(1, 0, 8), 6)
		await frames(wait)
		await assert_repeats(brains, 400)
		brains.map(func(brain): brain.get_parent().free())


func test_a_jump_goes_on_exactly_from_a_snapshot_and_a_save():
	pillars(2.5, 1.2)
	bake()
	for body in [character(), Node3D.new()]:
		var brain := mover(Vector3(-6, 0, 0), LEAPER, body)
		brain.landed.connect(func(): news[brain].append("landed"))
		brain.move_to(Vector3(9, 1.2, 1), 4)
		await brain.jumped
		await frames(15)
		assert_false(brain.is_grounded())
		await assert_repeats([brain], 240)
		body.free()


func test_a_turn_goes_on_exactly_from_a_snapshot_and_a_save():
	walled_yard()
	bake()
	for body in [cuboid(CharacterBody3D.new(), Vector3(1, 1, 2.5)), Node3D.new()]:
		var brain := mover(Vector3(0, 0, 8), CAR, body)
		brain.move_to(Vector3(0, 0, -10), 6)
		assert_true(await until(func(): return absf(body.rotation.y) > 0.3))
		await assert_repeats([brain], 600)
		body.free()


func test_a_flyer_levels_out_after_loading_an_ordinary_save_from_mid_bank():
	walled_yard()
	var brain := mover(Vector3(0, 2, 8), BANKER, ball(CharacterBody3D.new()))
	brain.move_to(Vector3(0, 2, -8), 6)
	assert_true(await until(func(): return roll(brain) > 10))
	var saved := [Wits.save_state(), brain.get_parent().transform]
	await journeys([brain])
	await seconds(3)
	assert_near(roll(brain), 0.0, 1.0, "with no load")
	brain.get_parent().transform = saved[1]
	assert_eq(Wits.load_state(saved[0]), OK)
	await seconds(10)
	assert_near(roll(brain), 0.0, 1.0, "after the load")


func squad_of(properties: Dictionary) -> WitsSquad:
	walled_yard()
	bake()
	var squad := WitsSquad.new()
	squad.spacing = 4
	add_child(squad)
	for index in 4:
		var trooper := Trooper.new(&"enemy", Vector3(index * 4 - 6, 0, 20), index + 1)
		trooper.brain.locomotion = locomotion(properties)
		squad.add_child(trooper, true)
	return squad


func assert_marches(squad: WitsSquad) -> void:
	var goal := Vector3(0, 0, -22)
	var arrivals := []
	squad.arrived.connect(arrivals.append.bind(true))
	squad.move_to(goal, 4)
	assert_true(await until(func(): return not arrivals.is_empty(), 40))
	await seconds(10)
	var places := squad.get_members().map(func(member): return member.position)
	assert_near(flat(places[0]), goal, 1.5)
	for member in squad.get_members():
		assert_true(flat(member.position).distance_to(goal) < 10, str(places))
		assert_eq(places.filter(func(place): return place.distance_to(member.position) < 0.8).size(), 1, str(places))
		assert_near(member.velocity, Vector3.ZERO, 0.1, "%s has come to rest" % member.name)


func assert_fights(squad: WitsSquad) -> void:
	var foe := Trooper.new(&"player", Vector3(14, 0, -4), 9)
	foe.brain.active = false
	foe.immortal = true
	add_child(foe)
	var members := squad.get_members()
	var tally := func(): return members.map(func(member): return [member.brain.get_state(), member.shots, member.hits])
	var all_have_hit := await until(func(): return members.all(func(member): return member.hits > 0), 60)
	assert_true(all_have_hit, str(tally.call()))
	foe.immortal = false
	assert_true(await until(func(): return foe.health <= 0, 30), str(tally.call()))


func test_a_squad_of_flyers_obeys_a_move_order():
	var squad := squad_of(FLYER)
	await assert_marches(squad)
	for member in squad.get_members():
		assert_near(member.position.y, 2.0, 0.5)


func test_a_squad_of_vehicles_obeys_a_move_order():
	await assert_marches(squad_of(CAR))


func test_a_squad_of_flyers_fights():
	await assert_fights(squad_of(FLYER))


func test_a_squad_of_vehicles_fights():
	await assert_fights(squad_of(CAR))
