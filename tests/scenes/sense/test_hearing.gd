extends "res://scenes/sense/sense_case.gd"


## What a new sensor hears while a body passes `distance` behind it for a second.
func steps_heard(distance: float, speed: float) -> int:
	var sensor := add_sensor()
	var heard := log_of(sensor.heard)
	var walker := add_target(Vector3(-speed / 2, 0, distance))
	add_part(walker, NoiseEmitter.new(), {auto_footsteps = true})
	for frame in 63:
		await frames(1)
		walker.position.x += speed / 60
	await seconds(TURN)
	walker.free()
	sensor.get_parent().free()
	return heard.size()


func test_a_noise_carries_8_metres_and_is_heard_once():
	var sensor := add_sensor()
	var heard := log_of(sensor.heard)
	var player := add_target(ahead(-8.1))
	var emitter := add_part(player, NoiseEmitter.new())
	emitter.make_noise()
	await seconds(NOTICE)
	assert_eq(heard, [])
	player.position = ahead(-7.9)
	emitter.make_noise()
	await seconds(NOTICE)
	assert_eq(heard.size(), 1)
	assert_eq(heard[0][1], player)
	assert_eq(sensor.get_last_known_position(player), heard[0][0])
	assert_eq(sensor.get_target(), null, "one noise does not tell who made it")


func test_hearing_scales_the_radius():
	var logs := [0, 1, 2].map(func(hearing): return log_of(add_sensor({hearing = hearing}).heard))
	Wits.make_noise(ahead(5), 8)
	Wits.make_noise(ahead(15), 8)
	Wits.make_noise(ahead(49), 50, &"gunfire")
	await seconds(TURN)
	assert_eq(logs.map(func(heard): return heard.size()), [0, 2, 3])


func test_a_faint_noise_gives_only_a_rough_position():
	var heard := log_of(add_sensor({hearing_error = 3}).heard)
	for distance in [5.9, 7.9, 7.9]:
		Wits.make_noise(ahead(distance) + HEIGHT, 8)
	await seconds(TURN)
	assert_eq(heard[0][0], ahead(5.9) + HEIGHT)
	assert_between(heard[1][0].distance_to(ahead(7.9) + HEIGHT), 0.001, 3)
	assert_ne(heard[1][0], heard[2][0])


func test_it_ignores_itself_and_its_friends_footsteps_but_not_their_gunfire():
	var sensor := add_sensor()
	var heard := log_of(sensor.heard)
	var friends := [add_target(ahead(-3), {faction = &"enemy"}), add_sensor({}, ahead(3)).get_parent()]
	for body in friends + [sensor.get_parent()]:
		add_part(body, NoiseEmitter.new()).make_noise()
		add_part(body, NoiseEmitter.new(), {kind = &"gunfire"}).make_noise()
	await seconds(TURN)
	assert_eq(heard.map(func(noise): return noise[1]), friends)
	assert_eq(sensor.get_known_targets(), [])


func test_running_carries_12_metres_walking_8_and_sneaking_not_at_all():
	assert_eq(await steps_heard(11.5, 4), 2)
	assert_eq(await steps_heard(12.5, 4), 0)
	assert_eq(await steps_heard(7.5, 2.5), 2)
	assert_eq(await steps_heard(8.5, 2.5), 0)
	assert_eq(await steps_heard(1.5, 1.5), 0)


func test_a_teleport_makes_no_footstep():
	var heard := log_of(add_sensor().heard)
	var player := add_target(ahead(-7))
	add_part(player, NoiseEmitter.new(), {auto_footsteps = true})
	await seconds(NOTICE)
	player.position = ahead(-2)
	await seconds(1)
	assert_eq(heard, [])


func test_a_noise_whose_source_is_freed_at_once_is_still_heard():
	var heard := log_of(add_sensor().heard)
	var stone := add_body(ahead(-3))
	add_part(stone, NoiseEmitter.new()).make_noise()
	stone.free()
	await seconds(TURN)
	assert_eq(heard, [[ahead(-3) + HEIGHT, null]])
