extends "res://scenes/motion/motion_case.gd"
## The stock movement tasks.

const SQUARE := [Vector3(0, 0, 0), Vector3(4, 0, 0), Vector3(4, 0, 4), Vector3(0, 0, 4)]

var brain: AIBrain
var mark: Node3D


func before_each():
	super()
	slab()
	wall(10, 0, 1, 10)
	bake()
	brain = walker(Vector3.ZERO)
	mark = Node3D.new()
	add_child(mark)


func run_on_mark(task: Dictionary) -> void:
	run_once(brain, task, {mark = null})
	brain.set_value("mark", mark)


func ends_in(state: StringName, limit := 20.0) -> void:
	await until(func(): return brain.get_state() in [&"succeeded", &"failed"], limit)
	assert_eq(brain.get_state(), state)


func route(points: Array) -> Node3D:
	var parent := Node3D.new()
	for point in points:
		var waypoint := Marker3D.new()
		waypoint.position = point
		parent.add_child(waypoint)
	add_child(parent)
	return parent


## The indices of the next waypoints that the brain arrives at.
func visits(count: int) -> Array:
	var found := []
	for i in count:
		await brain.arrived
		found.append(SQUARE.find_custom(func(point): return point.distance_to(where(brain)) < 0.6))
	return found


func test_move_to_follows_a_node_and_succeeds_on_the_frame_after_it_arrives():
	mark.position = Vector3(5, 0, 0)
	run_on_mark({kind = "move_to", to = "mark", speed = 4, within = 1})
	await seconds(0.5)
	mark.position = Vector3(14, 0, 0)
	await journeys([brain])
	await frames(1)
	assert_eq(brain.get_state(), &"succeeded")
	assert_arrived(brain, mark.position, 1)


func test_move_to_fails_when_its_node_is_freed_and_the_body_stops():
	mark.position = Vector3(-15, 0, 0)
	run_on_mark({kind = "move_to", to = "mark"})
	await seconds(1)
	mark.free()
	await ends_in(&"failed", 0.2)
	assert_eq(news[brain], ["no_target"])
	await seconds(0.3)
	assert_eq(brain.get_parent().velocity, Vector3.ZERO)


func test_a_scripts_order_outlasts_the_task_that_it_replaced():
	run_once(brain, {kind = "timeout", seconds = 1, children = [{kind = "move_to", to = vector(Vector3(-15, 0, 0))}]})
	await seconds(0.5)
	brain.move_to(Vector3(0, 0, 6))
	await journeys([brain])
	assert_eq(brain.get_state(), &"failed")
	assert_arrived(brain, Vector3(0, 0, 6))


func test_patrol_loops_without_stopping():
	brain.patrol_route = route(SQUARE)
	run_task(brain, {kind = "patrol"})
	assert_eq(await visits(6), [0, 1, 2, 3, 0, 1])
	for i in 400:
		await frames(1)
		assert_between(brain.get_parent().velocity.length(), 1.2, 2.01)


func test_patrol_goes_back_and_forth_along_a_path():
	var path := Path3D.new()
	path.curve = Curve3D.new()
	for point in SQUARE:
		path.curve.add_point(point - Vector3.RIGHT)
	path.position = Vector3.RIGHT
	add_child(path)
	brain.patrol_route = path
	run_task(brain, {kind = "patrol", order = "back_and_forth", speed = 5})
	assert_eq(await visits(8), [0, 1, 2, 3, 2, 1, 0, 1])


func test_a_random_patrol_waits_at_each_waypoint_and_never_picks_the_same_twice():
	brain.patrol_route = route(SQUARE)
	run_task(brain, {kind = "patrol", order = "random", speed = 5, wait = "random(2, 5)"})
	var seen := []
	for i in 8:
		seen += await visits(1)
		var since := Engine.get_physics_frames()
		var at := where(brain)
		await until(func(): return where(brain).distance_to(at) > 0.5)
		assert_between((Engine.get_physics_frames() - since) / 60.0, 2, 5.3)
	assert_true(range(7).all(func(i): return seen[i] != seen[i + 1]))
	assert_true(range(7).any(func(i): return (seen[i] + 1) % 4 != seen[i + 1]))


func test_a_waypoint_can_have_its_own_wait_and_facing():
	brain.patrol_route = route(SQUARE)
	var lookout: Node3D = brain.patrol_route.get_child(1)
	lookout.set_meta("wait", 2)
	lookout.rotation_degrees.y = 90
	run_task(brain, {kind = "patrol"})
	await visits(2)
	await seconds(1.9)
	assert_near(where(brain), SQUARE[1], 0.31)
	assert_near(facing(brain), Vector3.LEFT, 0.02)
	assert_eq(await visits(1), [2])


func test_patrol_passes_over_a_waypoint_that_it_cannot_reach():
	brain.patrol_route = route([SQUARE[0], Vector3(-30, 0, 0), SQUARE[2]])
	run_task(brain, {kind = "patrol", speed = 8})
	assert_eq(await visits(2), [0, 2])
	assert_eq(news[brain], ["arrived", "unreachable", "arrived"])


func test_an_interrupted_patrol_returns_to_where_it_left_off():
	brain.patrol_route = route(SQUARE)
	var patrol := {kind = "timeout", seconds = 3, children = [{kind = "patrol"}]}
	var errand := [{kind = "move_to", to = vector(Vector3(-3, 0, 0))}, {kind = "move_to", to = "self.post"}]
	run_task(brain, {kind = "selector", children = [patrol, {kind = "sequence", children = errand}]})
	await seconds(3)
	var left_at := where(brain)
	await visits(2)
	assert_near(where(brain), left_at, 0.6)
	assert_eq(await visits(1), [2])


func test_with_no_route_patrol_keeps_its_post_and_its_facing():
	brain.get_parent().position = Vector3(2, 0, 2)
	brain.get_parent().rotation_degrees.y = 90
	run_task(brain, {kind = "patrol"})
	await seconds(1)
	assert_eq(news[brain], [])
	brain.push(Vector3(0, 0, 8))
	await seconds(5)
	assert_near(where(brain), Vector3(2, 0, 2), 0.25)
	assert_near(facing(brain), Vector3.LEFT, 0.05)


func test_face_turns_smoothly():
	mark.position = Vector3(1, 0, 5)
	run_on_mark({kind = "face", toward = "mark"})
	var last := facing(brain)
	while brain.get_state() != &"succeeded":
		await frames(1)
		assert_between(rad_to_deg(facing(brain).angle_to(last)), 0, 6.01)
		last = facing(brain)
	assert_near(facing(brain), mark.position.normalized(), 0.04)


func test_look_around_looks_every_way_for_its_time():
	run_once(brain, {kind = "look_around", seconds = 5})
	var best := {Vector3.LEFT: 0.0, Vector3.RIGHT: 0.0, Vector3.BACK: 0.0}
	for i in 295:
		await frames(1)
		for way in best:
			best[way] = maxf(best[way], facing(brain).dot(way))
	assert_true(best.values().min() > 0.95)
	assert_ne(brain.get_state(), &"succeeded")
	await ends_in(&"succeeded", 0.2)


func test_follow_keeps_up_without_stopping_and_starting():
	run_on_mark({kind = "follow", to = "mark", within = 2})
	for frame in 420:
		mark.position.x -= 2.0 / 60
		await frames(1)
		if frame > 150:
			assert_between(brain.get_parent().velocity.length(), 1.5, 2.5)
	await seconds(3)
	assert_between(where(brain).distance_to(mark.position), 1.5, 2.0)
	assert_eq(brain.get_parent().velocity, Vector3.ZERO)


func test_flee_from_gets_away_along_a_wall():
	brain.get_parent().position = Vector3(8, 0, 0)
	mark.position = Vector3(6, 0, 0)
	run_on_mark({kind = "flee_from", from = "mark", distance = 9})
	await ends_in(&"succeeded", 6)
	assert_between(where(brain).distance_to(mark.position), 9, 11)


func test_flee_from_fails_when_it_is_cornered():
	mark.position = Vector3(-1, 0, -1)
	run_on_mark({kind = "flee_from", from = "mark", distance = 100, speed = 8})
	await ends_in(&"failed")
	assert_eq(news[brain][-1], "unreachable")
	assert_between(where(brain).distance_to(mark.position), 20, 30)


func test_keep_distance_backs_away_comes_nearer_and_faces():
	run_on_mark({kind = "keep_distance", from = "mark", min = 3, max = 5})
	for place in [Vector3(1, 0, 0), Vector3(0, 0, 10)]:
		mark.position = place
		await seconds(5)
		assert_between(where(brain).distance_to(place), 3, 5)
		assert_near(facing(brain), where(brain).direction_to(place), 0.05)
		assert_eq(brain.get_parent().velocity, Vector3.ZERO)


func test_strafe_circles_while_facing_and_turns_back_at_a_wall():
	brain.get_parent().position = Vector3(7, 0, 4)
	mark.position = Vector3(7, 0, 0)
	run_on_mark({kind = "strafe", around = "mark", side = "right", seconds = 5})
	var farthest := 0.0
	for i in 295:
		await frames(1)
		farthest = maxf(farthest, where(brain).x)
		assert_near(where(brain).distance_to(mark.position), 4.0, 0.3)
		assert_near(facing(brain), where(brain).direction_to(mark.position), 0.1)
	assert_between(farthest, 8, 9.1)
	assert_true(where(brain).x < 5)
	await ends_in(&"succeeded", 0.2)


func test_wander_visits_places_within_its_radius():
	run_task(brain, {kind = "wander", radius = 5, speed = 5, wait = 0.2})
	var bounds := AABB()
	for i in 12:
		await brain.arrived
		assert_between(where(brain).length(), 0, 5.5)
		bounds = bounds.expand(where(brain))
	assert_true(bounds.size.x > 4 and bounds.size.z > 4)


func test_a_custom_tasks_orders_end_when_it_exits():
	var errand := {kind = "script", path = "res://scenes/motion/errand.gd"}
	run_once(brain, {kind = "timeout", seconds = 1.5, children = [errand]})
	await seconds(1.4)
	assert_true(brain.is_travelling())
	assert_near(facing(brain), Vector3.LEFT, 0.3)
	await seconds(0.5)
	assert_false(brain.is_travelling())
	assert_eq([brain.get_parent().velocity, news[brain]], [Vector3.ZERO, []])


func test_a_patrol_goes_on_after_its_body_was_pooled_under_a_turned_parent():
	brain.patrol_route = route(SQUARE)
	run_task(brain, {kind = "patrol", speed = 5})
	await visits(2)
	var body := brain.get_parent()
	remove_child(body)
	await frames(5)
	mark.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(-9, 2, 7))
	mark.add_child(body)
	body.global_position = SQUARE[3]
	assert_eq(await visits(4), [3, 0, 1, 2])


func test_along_a_curve_it_arrives_only_at_the_curves_own_points():
	var path := Path3D.new()
	path.curve = Curve3D.new()
	path.curve.add_point(SQUARE[0], Vector3.ZERO, Vector3(0, 0, -5))
	path.curve.add_point(SQUARE[1], Vector3(0, 0, -5))
	add_child(path)
	brain.patrol_route = path
	run_task(brain, {kind = "patrol", order = "back_and_forth", speed = 4})
	assert_true(await until(func(): return where(brain).z < -3))
	assert_eq(await visits(3), [1, 0, 1])
