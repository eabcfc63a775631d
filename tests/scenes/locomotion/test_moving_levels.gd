extends "locomotion_case.gd"

const BOTH_PHYSICS_ENGINES := true
const GUARD := preload("res://addons/wits/presets/guard.tres")

var sailing := Vector3.ZERO


func _physics_process(delta):
	if sailing:
		region.translate(sailing * delta)
		region.rotate_y(0.15 * delta)


func before_each():
	super()
	slab(24, 12)
	wall(0, 2, 1, 8)
	bake()


func on_deck(brain: AIBrain) -> Vector3:
	return region.to_local(where(brain))


func test_journeys_on_a_ship_end_on_the_ship_whether_or_not_it_is_the_parent():
	var brains := []
	for index in 4:
		var body: Node3D = character() if index % 2 else Node3D.new()
		brains.append(mover(Vector3(-8, 0, index * 2 - 3), {}, body, region if index < 2 else self))
	brains.append(mover(Vector3(-8, 2, 5), FLYER, Node3D.new(), region))
	await seconds(0.3)
	sailing = Vector3(8, 0.2, 0)
	await seconds(1)
	var paths := paths_asked()
	for index in 5:
		brains[index].move_to(region.to_global(Vector3(8, 0, index * 2 - 4)), 3)
	await journeys(brains, 12)
	await seconds(2)
	for index in 5:
		assert_eq(news[brains[index]], ["arrived"])
		assert_near(on_deck(brains[index]), Vector3(8, 2 if index == 4 else 0, index * 2 - 4), 0.6, str(index))
	assert_between(paths_asked() - paths, 0, 15)


func test_a_rigid_body_keeps_its_footing_on_a_deck():
	var brain := mover(Vector3(-8, 0, 3), {}, rigid_capsule())
	await seconds(0.3)
	sailing = Vector3(6, 0.3, 0)
	await seconds(1)
	assert_eq(await send(brain, region.to_global(Vector3(8, 0, 3)), 3), "arrived")
	await seconds(10)
	assert_near(on_deck(brain), Vector3(8, 0, 3), 1.0)


func test_a_guard_on_a_ship_looks_where_a_noise_was_on_deck_and_goes_back_to_its_post():
	var brain := mover(Vector3(-8, 0, 3), {}, null, region)
	give_eyes(brain)
	brain.behavior = GUARD
	await seconds(0.3)
	sailing = Vector3(10, 0, 0)
	await seconds(1)
	Wits.make_noise(region.to_global(Vector3(7, 0, 3)), 60.0, &"bang")
	assert_true(await until(func(): return on_deck(brain).distance_to(Vector3(7, 0, 3)) < 2.5, 20), str(news))
	assert_true(await until(func(): return on_deck(brain).distance_to(Vector3(-8, 0, 3)) < 0.5, 60), str(news))


func test_a_shift_of_the_origin_strands_nobody():
	var brains := [mover(Vector3(-8, 0, 3), {}), mover(Vector3(-8, 0, -3), CAR.merged({turn_radius = 1.5}, true))]
	brains.append(mover(Vector3(-8, 2, 0), FLYER, Node3D.new()))
	for brain in brains:
		run_once(brain, {kind = "move_to", to = "goal", speed = 3}, {goal = vector(where(brain) + Vector3(16, 0, 0))})
	await seconds(1.5)
	for node in get_children():
		node.position += Vector3(-3000, 10, 500)
	await journeys(brains, 12)
	assert_eq(news.values().map(func(it): return it[0]), ["arrived", "arrived", "arrived"])
	assert_near(on_deck(brains[0]), Vector3(8, 0, 3), 0.6)
	assert_near(on_deck(brains[1]), Vector3(8, 0, -3), 0.6)
	assert_near(on_deck(brains[2]), Vector3(8, 2, 0), 0.6)


func test_nor_in_a_level_with_no_mesh():
	var level := Node3D.new()
	add_child(level)
	slab(40, 40, Vector3.ZERO, level)
	region.free()
	var brain := mover(Vector3(0, 2, 0), FLYER, Node3D.new(), level)
	brain.move_to(Vector3(12, 0, 0), 4)
	await journeys([brain])
	level.position.x = 1000
	run_task(brain, {kind = "patrol", speed = 4})
	await seconds(6)
	assert_near(brain.get_parent().position, Vector3(0, 2, 0), 0.3)
