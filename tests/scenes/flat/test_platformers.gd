extends "res://scenes/flat/pixel_case.gd"

const COURSE := [
	"#..........................#",
	"#..........................#",
	"#....................===...#",
	"#..........................#",
	"#..........................#",
	"#......../##\\......=====...#",
	"#......./####\\.............#",
	"#..##../######\\............#",
	"###############...##########",
]
const FLAT := ["#..................#", "#..................#", "#..................#", "####################"]

var level: Platforms


func build(plan: Array) -> void:
	level = Platforms.new(plan)
	add_child(level)


func jumper(x: float, y: float, properties := {}, type = CharacterBody2D) -> AIBrain:
	var body := body_at(Platforms.foot_of(x, y), Vector2(12, 20), Vector2.INF, type)
	return brain_of(body, properties.merged({locomotion = Platforms.legs()}))


func where(brain: AIBrain) -> Vector2:
	return brain.get_parent().position


func test_every_body_and_mode_takes_steps_slopes_gaps_and_one_way_ledges_there_and_back():
	build(COURSE)
	for kind in [[0, CharacterBody2D], [1, CharacterBody2D], [2, CharacterBody2D], [0, RigidBody2D]]:
		var brain := jumper(1, 7, {movement = kind[0]}, kind[1])
		var counts := [0, 0]
		brain.jumped.connect(func(_from, _to): counts[0] += 1)
		brain.landed.connect(func(): counts[1] += 1)
		for goal in [Platforms.foot_of(22, 1), Platforms.foot_of(22, 7), Platforms.foot_of(1, 7)]:
			assert_eq(await send(brain, goal), "arrived", "%s at %s" % [kind, where(brain)])
			assert_near(where(brain), goal, 4.0)
		await frames(3)
		assert_true(counts[0] >= 6 and counts[0] == counts[1] and brain.is_grounded(), str(counts))
		assert_eq([brain.get_facing(), brain.get_warnings().size()], [Vector2.LEFT, 1])
		brain.get_parent().free()


func test_a_script_can_move_the_body():
	build(COURSE)
	var brain := jumper(1, 7, {movement = AIBrain.MOVEMENT_MANUAL})
	var body: CharacterBody2D = brain.get_parent()
	brain.jumped.connect(func(_from, _to): body.velocity.y = brain.get_desired_velocity().y)
	var move := func():
		body.velocity.x = brain.get_desired_velocity().x
		body.move_and_slide()
		body.velocity.y += body.get_gravity().y / 60
	for goal in [Platforms.foot_of(22, 1), Platforms.foot_of(1, 7)]:
		assert_eq(await send(brain, goal, move), "arrived", str(body.position))


func test_it_keeps_to_its_limits():
	build(COURSE)
	for limits in [[0.5, 9, 9, 2], [3.3, 2, 9, 14], [2.2, 4, 9, 22]]:
		var brain := jumper(1, 7, {locomotion = Platforms.legs(limits[0], limits[1], limits[2])})
		assert_eq(await send(brain, Platforms.foot_of(22, 1)), "unreachable")
		assert_true(
			brain.is_grounded() and where(brain).x < (limits[3] + 1.5) * 16, "%s at %s" % [limits, where(brain)]
		)
	var timid := jumper(22, 1, {locomotion = Platforms.legs(3, 3, 2)})
	assert_eq(await send(timid, Platforms.foot_of(22, 7)), "unreachable")
	assert_near(where(timid).y, 32.0, 0.1)


func test_a_jump_is_an_arc_under_the_bodys_gravity():
	build(COURSE)
	var brain := jumper(14, 6)
	await seconds(0.5)
	var heights := []
	await send(brain, Platforms.foot_of(19, 7), func(): heights.append(NAN if brain.is_grounded() else where(brain).y))
	heights = heights.filter(is_finite)
	assert_true(heights.size() > 10)
	for index in range(2, heights.size() - 1):
		assert_near((heights[index + 1] - 2 * heights[index] + heights[index - 1]) * 3600, 980.0, 5.0)


func test_a_guard_paces_its_ledge_then_chases_over_a_gap_and_attacks():
	build(COURSE)
	var brain := jumper(22, 7, {behavior = GUARD})
	make(WitsSensor2D, brain.get_parent(), {position = Vector2(0, -16)})
	var xs := []
	await until(func(): xs.append(where(brain).x), 12.0)
	assert_near(Vector2(xs.min(), xs.max()), Vector2(18 * 16 + 6, 27 * 16 - 6), 2.5)
	var player := body_at(Platforms.foot_of(10, 4))
	make(WitsTarget2D, player, {position = Vector2(0, -16)})
	var attacks := []
	brain.attacked.connect(func(target, _attack, _aim): attacks.append(target))
	assert_true(await until(func(): return attacks == [player], 20.0), brain.get_state())
	assert_true(where(brain).x < 15 * 16)
	assert_eq([brain.get_warnings(), ends[brain].filter(func(it): return it != "arrived")], [PackedStringArray(), []])


func test_a_chaser_heads_for_where_a_jumping_player_will_land():
	build(FLAT.slice(0, 1) + FLAT + FLAT.slice(3))
	var player := make(Node2D, self, {position = Platforms.foot_of(6, 3)}) as Node2D
	var chase := tree_of({kind = "follow", to = "player", within = 0.1}, {player = null})
	var brain := jumper(9, 3, {behavior = chase})
	brain.set_value(&"player", player)
	var velocity := Vector2(150, -450)
	var aims := []
	for frame in 50:
		velocity.y += 980.0 / 60
		player.position += velocity / 60
		await frames(1)
		aims.append_array(Array(brain.get_path_points()).slice(-1) if frame > 20 else [])
	var landing := 104 + 150 * 2 * 450 / 980.0
	assert_true(aims.size() > 15 and aims.all(func(aim): return absf(aim.x - landing) < 14), str(aims))
	assert_eq(ends[brain].filter(func(it): return it != "arrived"), [])


func test_it_waits_for_a_ferry_and_a_lift_and_rides_them():
	build(["....................####", "", "", "", "", "", "", "", "####..........###"])
	level.add_ferry(Platforms.foot_of(6, 7), Platforms.foot_of(11, 7))
	level.add_ferry(Platforms.foot_of(18, 7), Platforms.foot_of(18, -1))
	for movement in [AIBrain.MOVEMENT_AUTO, AIBrain.MOVEMENT_SLIDE]:
		var brain := jumper(1, 7, {locomotion = Platforms.legs(2, 2, 2), movement = movement})
		for goal in [Platforms.foot_of(22, -1), Platforms.foot_of(1, 7)]:
			assert_eq(await send(brain, goal), "arrived", "%d at %s" % [movement, where(brain)])


func test_a_patrol_that_finds_itself_on_a_ferry_goes_back_to_its_own_ledge():
	build(["", "", "####............"])
	level.add_ferry(Platforms.foot_of(5, 1), Platforms.foot_of(12, 1))
	var brain := jumper(3, 1, {behavior = tree_of({kind = "patrol"})})
	await seconds(25.0)
	var is_off := func(): return where(brain).x > 64.0 or where(brain).y > 33.0
	assert_false(await until(is_off, 10.0), str(where(brain)))


func test_edits_to_the_tiles_open_and_close_ways_and_take_the_ground_away():
	build(["#..........#", "#..........#", "####....####", "#..........#", "#..........#", "############"])
	var brain := jumper(1, 1, {locomotion = Platforms.legs(0, 0, 0)})
	assert_eq(await send(brain, Platforms.foot_of(10, 1)), "unreachable")
	for x in range(4, 8):
		level.lay(x, 2, "#")
	assert_eq(await send(brain, Platforms.foot_of(10, 1)), "arrived")
	assert_eq(await send(brain, Platforms.foot_of(6, 1), level.lay.bind(3, 1, "#")), "arrived")
	assert_eq(await send(brain, Platforms.foot_of(1, 1)), "unreachable")
	for x in range(4, 8):
		level.lay(x, 2, ".")
	await seconds(1.0)
	assert_near(where(brain).y, 80.0, 0.1)


func test_it_stands_on_any_collider_and_a_push_throws_it():
	var ground: StaticBody2D = make(StaticBody2D, self, {position = Vector2(0, 100)})
	make(CollisionShape2D, ground, {shape = WorldBoundaryShape2D.new()})
	make(
		CollisionPolygon2D,
		ground,
		{polygon = [Vector2(40, 0), Vector2(100, -30), Vector2(120, -10), Vector2(140, -30), Vector2(140, 0)]}
	)
	make(CollisionShape2D, ground, {shape = make(CircleShape2D, null, {radius = 30}), position = Vector2(220, 0)})
	var brain := jumper(0, 0)
	assert_eq(await send(brain, Vector2(300, 100)), "arrived")
	brain.push(Vector2(100, -300))
	await seconds(0.3)
	assert_near(where(brain), Vector2(330, 54), 7.0)
	await seconds(1.0)
	assert_true(brain.is_grounded() and absf(where(brain).y - 100) < 0.1)


func test_it_stops_at_a_character_that_it_collides_with_or_hops_over_it():
	build(FLAT)
	var crate := body_at(Platforms.foot_of(8, 2), Vector2(14, 14))
	crate.collision_layer = 1
	var brain := jumper(2, 2)
	assert_eq(await send(brain, crate.position), "arrived")
	assert_near(where(brain).x, crate.position.x - 13, 1.5)
	assert_eq(await send(brain, Platforms.foot_of(14, 2)), "arrived")
	brain.locomotion = Platforms.legs(0, 0, 0)
	assert_eq(await send(brain, Platforms.foot_of(2, 2)), "stuck")


func test_wandering_and_fleeing_stay_on_the_level():
	build(COURSE)
	var stroller := jumper(22, 7, {behavior = tree_of({kind = "wander", wait = 0.1, speed = 4})})
	var coward := jumper(21, 7, {behavior = tree_of({kind = "flee_from", from = "Vector2(420, 128)"})})
	var heights := {}
	await until(func(): heights.set(where(stroller).y * int(stroller.is_grounded()), true), 40.0)
	assert_true(heights.size() > 2 and heights.keys().max() < 129, str(heights))
	assert_near(where(coward), Vector2(18 * 16 + 6, 128), 7.0)


func test_a_save_in_mid_air_goes_on():
	build(COURSE)
	var brain := jumper(14, 6)
	brain.move_to(Platforms.foot_of(25, 7), 3.0)
	await brain.jumped
	await frames(6)
	var saved := [brain.save_state(), where(brain)]
	await seconds(3.0)
	brain.get_parent().position = saved[1]
	assert_eq(brain.load_state(saved[0]), OK)
	await seconds(3.0)
	assert_near(where(brain), Platforms.foot_of(25, 7), 17.0)


func test_a_flyer_needs_no_ledges():
	build(COURSE)
	var brain := jumper(1, 6, {locomotion = make(WitsLocomotion, null, {kind = WitsLocomotion.KIND_FLY})})
	for goal in [Platforms.foot_of(22, 7), Platforms.foot_of(22, 1), Platforms.foot_of(1, 7)]:
		assert_eq(await send(brain, goal, func(): pass, 3.0, 0.5), "arrived", str(where(brain)))
