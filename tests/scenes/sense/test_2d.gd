extends "res://scenes/sense/sense_case.gd"

const METRE := 32.0

var sensor: WitsSensor2D
var player: CharacterBody2D
var target: WitsTarget2D


func before_each():
	sensor = WitsSensor2D.new()
	add_block(CharacterBody2D.new(), Vector2.ZERO).add_child(sensor)
	target = WitsTarget2D.new()
	player = add_block(CharacterBody2D.new(), Vector2(-99, 0))
	player.add_child(target)


## A square meter, at a place in meters.
func add_block(body: PhysicsBody2D, at: Vector2) -> PhysicsBody2D:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2.ONE * METRE
	body.add_child(collider)
	body.position = at * METRE
	add_child(body)
	return body


func sees_at(distance: float, degrees := 0.0) -> bool:
	sensor.forget(player)
	player.position = Vector2.from_angle(deg_to_rad(degrees)) * distance * METRE
	await seconds(NOTICE)
	return sensor.can_see(player)


func test_it_sees_15_metres_in_a_cone_along_its_x():
	assert_true(await sees_at(14.9))
	assert_near(sensor.get_last_known_position(player), player.position)
	assert_false(await sees_at(15.1))
	assert_eq(sensor.get_last_known_position(player), Vector2.INF)
	sensor.get_parent().rotation_degrees = 90
	assert_true(await sees_at(10, 134.5))
	assert_false(await sees_at(10, 135.5))


func test_a_wall_hides_all_but_a_point_that_sticks_out():
	add_block(StaticBody2D.new(), Vector2(9, 0.2))
	assert_false(await sees_at(10))
	target.extra_points = [Vector2(4, -20)]
	assert_true(await sees_at(10))
	assert_near(sensor.get_last_known_position(player), Vector2(324, -20))


func test_smoke_is_sized_in_pixels():
	var smoke := WitsSightZone2D.new()
	smoke.smoke = true
	smoke.position = Vector2(5, 2) * METRE
	smoke.size = Vector2(5, 1) * METRE
	add_child(smoke)
	assert_true(await sees_at(10))
	smoke.size = Vector2(1, 5) * METRE
	assert_false(await sees_at(10))


func test_noises_are_placed_in_pixels_and_carry_metres():
	var heard := log_of(sensor.heard)
	var emitter := WitsNoiseEmitter2D.new()
	player.add_child(emitter)
	for distance in [8.1, 5]:
		player.position = Vector2(-distance, 0) * METRE
		emitter.make_noise()
	Wits.make_noise(Vector2(0, 64), 3)
	await seconds(TURN)
	assert_eq(heard, [[Vector2(-160, 0), player], [Vector2(0, 64), null]])


func test_2d_and_3d_do_not_meet_and_each_has_its_own_walls():
	var heard := log_of(sensor.heard)
	var eyes := add_sensor({field_of_view = 360})
	var solid := add_target(Vector3(6, 0, 0))
	add_wall(Vector3(3, 0, 0), Vector3(1, 3, 1))
	Wits.make_noise(Vector3.ZERO, 50)
	assert_true(await sees_at(10))
	assert_eq([sensor.get_known_targets(), eyes.get_known_targets(), heard], [[player], [], []])
	assert_false(eyes.can_see(solid))
