extends "locomotion_case.gd"
## The drone, the leaper and the horse, each with the locomotion that comes with it.

const PRESETS := "res://addons/wits/presets/"

var states := []
## Where the body was at each blow or shot.
var blows := []


## It looks along +X.
func enemy(tree: String, gait: String, at: Vector3, body: Node3D, eye_height: float) -> AIBrain:
	body.rotation.y = -PI / 2
	var brain := mover(at, {}, body)
	give_eyes(brain, eye_height)
	brain.locomotion = load(PRESETS + "locomotion/%s.tres" % gait)
	brain.behavior = load(PRESETS + tree + ".tres")
	brain.state_changed.connect(func(_from, to): states.append(String(to)))
	brain.attacked.connect(func(_target, _attack, _aim): blows.append(where(brain)))
	return brain


func leaper(at: Vector3) -> AIBrain:
	return enemy("leaper", "leaper", at, character(), 1.6)


func drone(at: Vector3) -> AIBrain:
	return enemy("drone", "drone", at, ball(CharacterBody3D.new()), 0.0)


func strikes(count := 1, limit := 20.0) -> bool:
	var wanted := blows.size() + count
	return assert_true(await until(func(): return blows.size() >= wanted, limit), str(states))


func test_a_leaper_crosses_a_gap_to_strike():
	pillars(3.5, 0)
	bake()
	var victim := player(Vector3(8, 0, 0))
	leaper(Vector3(-5, 0, 0))
	if await strikes(2):
		assert_near(blows[-1], victim.position, 2.1)
		assert_eq(states, ["patrol", "chase", "attack"])


func test_a_leaper_jumps_up_a_ledge_to_strike_and_drops_to_go_home():
	slab()
	box(Vector3(6, 0.7, 0), Vector3(12, 1.4, 12))
	bake()
	var victim := player(Vector3(5, 1.4, 0))
	var brain := leaper(Vector3(-6, 0, 0))
	if await strikes():
		assert_near(blows[0].y, 1.4, 0.1)
	victim.free()
	assert_true(await until(func(): return brain.get_state() == &"patrol", 60), str(states))
	assert_near(where(brain), Vector3(-6, 0, 0), 0.6)


func test_a_drone_flies_in_at_a_window_to_shoot():
	slab()
	# A closed room from x = 0 to 12, with a window 1.6 m square in its west wall.
	box(Vector3(6, 5.25, 0), Vector3(12.5, 0.5, 16.5))
	box(Vector3(12, 2.5, 0), Vector3(0.5, 5, 16))
	box(Vector3(0, 0.6, 0), Vector3(0.5, 1.2, 1.6))
	box(Vector3(0, 3.9, 0), Vector3(0.5, 2.2, 1.6))
	for side in [-1, 1]:
		box(Vector3(6, 2.5, side * 8), Vector3(12, 5, 0.5))
		box(Vector3(0, 2.5, side * 4.4), Vector3(0.5, 5, 7.2))
	var victim := player(Vector3(8, 0, 0))
	var brain := drone(Vector3(-6, 2.5, 0))
	if await strikes():
		assert_true(blows[0].x < 0, "the first shot goes through the window")
	victim.position = Vector3(2, 0, 6.5)
	assert_true(await until(func(): return where(brain).x > 0 and blows[-1].x > 0, 30), str(states))


func test_a_drone_backs_off_and_strafes_while_it_fires_bursts():
	slab()
	player(Vector3.ZERO)
	var brain := drone(Vector3(-3, 2.5, 0))
	var times := []
	brain.attacked.connect(func(_target, _attack, _aim): times.append(Engine.get_physics_frames() / 60.0))
	if await strikes(13):
		var pauses := range(1, 13).filter(func(shot): return times[shot] - times[shot - 1] > 1.0)
		assert_between(pauses.size(), 4, 5)
		for at in blows.slice(4):
			assert_between(at.length(), 4.5, 12.0)
			assert_near(at.y, 2.5, 0.3)
		assert_true(blows.any(func(at): return absf(at.z) > 1.5), str(blows))
		assert_eq(states, ["patrol", "chase", "attack"])


func test_a_drone_searches_for_a_target_that_hides_and_then_goes_home():
	slab()
	var victim := player(Vector3(8, 0, 0))
	var brain := drone(Vector3(0, 2.5, 0))
	await strikes()
	victim.position.x = 500
	assert_true(await until(func(): return brain.get_state() == &"patrol", 60))
	assert_eq(states.slice(2), ["attack", "chase", "search", "return", "patrol"])


func test_a_drone_wanders_and_investigates_a_noise():
	slab()
	var brain := drone(Vector3(0, 2.5, 0))
	brain.set_value(&"wander_radius", 5.0)
	assert_true(await until(func(): return flat(where(brain)).length() > 2, 20))
	Wits.make_noise(Vector3(-14, 0, 0), 40.0, &"gunfire")
	assert_true(await until(func(): return where(brain).x < -11, 15))
	assert_true(await until(func(): return brain.get_state() == &"patrol", 20))
	assert_eq(states, ["patrol", "investigate", "return", "patrol"])


func test_a_grunt_on_a_horse_rides_up_and_strikes():
	slab()
	bake()
	var victim := player(Vector3(10, 0, 6))
	enemy("grunt", "horse", Vector3.ZERO, character(), 1.6)
	if await strikes():
		assert_near(blows[0], victim.position, 3.0)


func test_a_stored_locomotion_loads_whole():
	var stored: WitsLocomotion = load("res://samples/locomotion_1.tres")
	var values := {
		kind = WitsLocomotion.KIND_DRIVE,
		acceleration = 3.5,
		step_height = 0.25,
		jump_height = 1.5,
		jump_distance = 2.75,
		drop_height = 4.5,
		hover_height = 3.25,
		bank_angle = 30.0,
		turn_radius = 5.5,
		reverse_speed = 1.25,
	}
	for property in values:
		assert_eq(stored.get(property), values[property], property)
		assert_ne(WitsLocomotion.new().get(property), values[property], property)


func test_a_drone_backs_off_to_shoot_somebody_who_is_under_it():
	slab()
	var victim := player(Vector3(0.5, 0, 0))
	var brain := drone(Vector3(0, 2.5, 0))
	for second in 3:
		brain.report_damage(1, victim)
		await seconds(1)
	await strikes(1, 6)


func test_revealing_a_target_that_was_in_view_tells_where_it_has_been_moved_to():
	slab()
	var victim := player(Vector3(6, 0, 0))
	var eyes: PerceptionSensor = drone(Vector3(0, 2, 0)).get_parent().get_child(-1)
	await until(func(): return eyes.can_see(victim), 3)
	victim.position.x = -18
	eyes.reveal(victim)
	assert_near(eyes.get_last_known_position(victim).x, -18.0, 0.01)
