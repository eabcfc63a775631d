extends "res://scenes/motion/motion_case.gd"
## What Rust allocates in a steady frame, by the library's counting allocator. A WitsScenario would keep histories.

const NEEDS_EDITOR := true


func allocations_in(duration: float) -> int:
	var before: int = ClassDB.class_call_static(&"WitsScheduler", &"count_allocations")
	await seconds(duration)
	return ClassDB.class_call_static(&"WitsScheduler", &"count_allocations") - before


func guard(at: Vector3) -> AIBrain:
	var body := character()
	body.add_child(PerceptionSensor.new())
	body.get_child(-1).position.y = 1.6
	var brain := avoider(at, body)
	brain.behavior = load("res://addons/wits/presets/guard.tres")
	return brain


func test_guards_who_patrol_and_avoid_each_other_allocate_nothing():
	slab()
	bake()
	var route := Node3D.new()
	for x in [-5, 5]:
		route.add_child(Marker3D.new())
		route.get_child(-1).position.x = x
	add_child(route)
	var brains := range(4).map(func(index): return guard(Vector3(5 if index % 2 else -5, 0, index)))
	for brain in brains:
		brain.patrol_route = route
	assert_true(await allocations_in(60) > 0)
	brains.map(func(brain): news[brain].clear())
	assert_eq(await allocations_in(20), 0)
	assert_true(brains.all(func(brain): return news[brain].count("arrived") >= 2))


func test_guards_who_fight_allocate_nothing():
	slab()
	bake()
	var player := character()
	player.add_child(WitsTarget.new())
	player.get_child(-1).position.y = 1.2
	player.position.z = -6
	add_child(player)
	var brains := range(3).map(func(index): return guard(Vector3(index * 1.5, 0, 0)))
	var strikers := {}
	for brain in brains:
		brain.attacked.connect(func(_target, _attack, _aim): strikers[brain] = true)
	await seconds(30)
	strikers.clear()
	assert_eq(await allocations_in(20), 0)
	assert_eq(strikers.size(), 3)
