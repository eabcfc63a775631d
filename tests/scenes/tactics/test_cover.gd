extends "res://scenes/tactics/tactics_case.gd"


func points_near(brain: AIBrain, at: Vector3, distance: float) -> Array:
	return brain.get_cover_points(30).filter(func(cover): return cover.position.distance_to(at) < distance)


func test_a_crate_gives_low_cover_a_wall_high_cover_and_a_pole_or_a_cliff_none():
	crate(-8, 0, 3)
	wall(8, 0, 4, 0.5)
	wall(0, 0, 0.2, 0.2)
	await settle()
	var brain := soldier(SOUTH)
	var low := points_near(brain, Vector3(-8, 0, 0), 4)
	var high := points_near(brain, Vector3(8, 0, 0), 4)
	assert_eq(brain.get_cover_points(60).size(), low.size() + high.size())
	assert_true(low.size() >= 4 and low.all(func(cover): return not cover.high and cover.peeks[0] == cover.position))
	assert_true(high.size() >= 4 and high.all(func(cover): return cover.high and absf(cover.position.y) < 0.01))
	assert_true(high.all(func(cover): return cover.facing.z * cover.position.z < 0))
	assert_true(high.any(func(cover): return cover.peeks.size() > 0))


func test_a_level_whose_agents_want_no_cover_casts_no_rays_for_it():
	await generate(1)
	var before: int = Wits.get_stats().rays
	var brain := walker(Vector3.ZERO)
	run_task(brain, WAIT)
	await frames(30)
	var idle: int = Wits.get_stats().rays - before
	brain.get_cover_points()
	var generated: int = Wits.get_stats().rays - before
	brain.get_cover_points()
	assert_between(idle, 0, 5)
	assert_true(generated > 500)
	assert_eq(Wits.get_stats().rays - before, generated, "the points are generated once")


func test_generating_is_spread_over_frames_within_the_budget():
	await generate(1)
	Wits.budget_usec = 200
	var brain := soldier(Vector3.ZERO, HIDE)
	var rays := []
	while brain.get_cover_stance() == &"none" and rays.size() < 120:
		var before: int = Wits.get_stats().rays
		await frames(1)
		rays.append(Wits.get_stats().rays - before)
	assert_between(rays.size(), 5, 60)
	assert_between(rays.max(), 1, 250, "a frame ends within a column of its budget")


func test_it_leaves_when_it_is_flanked_and_tells_its_tree():
	crate(0, 0, 3)
	await settle()
	var listen := {
		kind = "sequence",
		children = [{kind = "wait_event", event = "flanked"}, {kind = "set", key = "told", value = true}]
	}
	var brain := soldier(SOUTH, {kind = "parallel", children = [HIDE, listen]}, {told = false})
	await hides(brain)
	player.position = -NORTH
	await seconds(0.5)
	brain.get_parent().get_node("Eyes").reveal(player)
	await seconds(0.3)
	await hides(brain)
	assert_false(player_sees(head(brain)))
	assert_eq(stances[brain], [&"moving", &"low", &"none", &"moving", &"low"])
	assert_true(brain.get_value("told"))


func test_cover_follows_a_new_bake():
	var old := crate(0, 0)
	await settle()
	var brain := soldier(SOUTH, HIDE)
	await hides(brain)
	old.free()
	wall(6, 2, 4, 0.5)
	await settle()
	await until(func(): return brain.get_cover_stance() == &"high", 10.0)
	assert_near(where(brain), Vector3(6, 0, 3), 2.5)
	assert_eq(points_near(brain, Vector3.ZERO, 2), [])


func test_an_agent_freed_from_its_own_attacked_handler_gives_back_its_point():
	crate(0, 0)
	await settle()
	var first := soldier(SOUTH, {kind = "take_cover", hide_seconds = 0.5, children = [{kind = "attack", range = 30}]})
	await hides(first)
	var point := where(first)
	var second := soldier(SOUTH, HIDE)
	await frames(10)
	assert_eq(second.get_cover_stance(), &"none", "there is one point, and it is taken")
	# The engine objects to this, whichever node emits.
	expect_error("while a signal is being emitted")
	first.attacked.connect(func(_target, _attack, _aim): first.get_parent().free())
	await hides(second)
	assert_false(is_instance_valid(first))
	assert_near(where(second), point, 0.3)


func test_an_agent_that_leaves_the_scene_tree_gives_back_its_point_at_once():
	crate(0, 0)
	await settle()
	var watcher := soldier(SOUTH * 2)
	var brain := soldier(SOUTH, HIDE)
	await hides(brain)
	var held := points_near(watcher, where(brain), 0.3).filter(func(cover): return cover.holder != null)
	assert_eq(held.map(func(cover): return cover.holder), [brain.get_parent()])
	brain.get_parent().free()
	assert_true(watcher.get_cover_points().all(func(cover): return cover.holder == null))


func test_a_character_is_no_cover_and_blocks_no_peek():
	crate(0, 0)
	await settle()
	for at in [Vector3(0, 0, -4), Vector3(23.7, 0, 0)]:
		put(character(), {collision_layer = 1, position = at, scale = Vector3.ONE * 2})
	await frames(2)
	var brain := soldier(SOUTH)
	assert_eq(points_near(brain, Vector3(23, 0, 0), 5), [])
	var peeking := query({generator = "cover"}, [{test = "hidden", min = 1}, {test = "peek", min = 1}])
	assert_near(brain.find_position(peeking), Vector3(0, 0, 1.2), 0.5)


func test_a_designer_adds_cover_behind_a_prop_that_is_not_baked():
	await settle()
	box(Vector3(4, 0.55, 0), Vector3(2, 1.1, 1), self)
	var point: WitsCoverPoint = put(WitsCoverPoint.new(), {position = Vector3(4, 0, 1.1), high = false})
	var brain := soldier(SOUTH, HIDE)
	await hides(brain)
	assert_near(where(brain), point.position, 0.2)
	assert_eq(brain.get_cover_points().map(func(cover): return [cover.node, cover.high]), [[point, false]])
	point.position.x = -9
	await frames(2)
	assert_near(brain.get_cover_points()[0].position, point.position, 0.01)
	point.enabled = false
	assert_eq(brain.get_cover_points(), [])


func test_a_zone_forbids_cover_for_as_long_as_it_is_there():
	crate(0, 0)
	crate(9, 0, 3)
	await settle()
	var all := soldier(SOUTH * 2).get_cover_points(40).size()
	var zone: WitsNoCoverZone = put(WitsNoCoverZone.new())
	var brain := soldier(SOUTH, HIDE)
	await hides(brain)
	assert_near(where(brain).x, 9.0, 2.0)
	assert_eq(points_near(brain, Vector3.ZERO, 3), [])
	expect_error("size cannot be")
	zone.size = -Vector3.ONE
	zone.free()
	assert_eq(brain.get_cover_points(40).size(), all)


func test_the_preset_is_the_default_search():
	await generate(2)
	var points := []
	for task in [HIDE, HIDE.merged({query = COVER_SEARCH})]:
		var brain := soldier(Vector3(6, 0, 6), task)
		brain.record_reasons = true
		await until(func(): return brain.get_cover_stance() != &"none", 5.0)
		points.append(brain.get_last_query().points.map(func(point): return point.score))
		brain.get_parent().free()
	assert_true(points[0].size() > 50)
	assert_eq(points[0], points[1])
