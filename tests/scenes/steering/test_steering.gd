extends "res://runner/case.gd"

const BOTH_PHYSICS_ENGINES := true
const NEEDS_EDITOR := ["test_the_manuals_flock_lines_up_and_keeps_apart"]


func add_box(at, size):
	var solid = StaticBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	solid.add_child(shape)
	solid.position = at
	add_child(solid)


func tree_of(steer, urges):
	var task = steer.merged({"kind": "steer", "children": urges})
	var root = {"kind": "sequence", "children": [task, {"kind": "wait", "name": "done", "seconds": 1000}]}
	var blackboard = {"goal": {"vector": [0, 0, 0]}, "prey": null}
	return BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "blackboard": blackboard, "root": root}))


func add_agent(tree, at := Vector3.ZERO, body = Node3D.new()):
	var brain = AIBrain.new()
	brain.behavior = tree
	brain.seed = get_child_count() + 1
	body.position = at
	body.add_child(brain)
	add_child(body)
	return brain


func walker():
	var body = CharacterBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.3
	shape.position.y = 1.0
	body.add_child(shape)
	return body


func is_done(brain):
	return brain.get_state() == &"done"


func test_a_walker_with_no_mesh_feels_its_way_round_a_wall():
	add_box(Vector3(0, -0.5, 0), Vector3(60, 1, 60))
	add_box(Vector3(0, 1, -8), Vector3(4, 2, 1))
	var urges = [{"kind": "steer_avoid"}, {"kind": "steer_arrive", "to": "goal", "within": 0.3}]
	var body = walker()
	var brain = add_agent(tree_of({"blend": "priority"}, urges), Vector3.ZERO, body)
	brain.set_value(&"goal", Vector3(0, 0, -16))
	assert_true(await until(is_done.bind(brain), 12.0), body.position)
	await seconds(0.5)
	assert_near(body.position, Vector3(0, 0, -16), 0.35)


func test_a_flier_climbs_to_its_goal_and_hovers():
	add_box(Vector3(0, -0.5, 0), Vector3(60, 1, 60))
	for body in [Node3D.new(), walker()]:
		var tree = tree_of({"flying": true}, [{"kind": "steer_arrive", "to": "goal"}])
		var goal = Vector3(get_child_count() * 3, 6, 2)
		add_agent(tree, Vector3.ZERO, body).set_value(&"goal", goal)
		await seconds(6.0)
		assert_near(body.position, goal, 0.05)


func test_a_pursuer_catches_a_moving_node_and_fails_when_it_is_freed():
	var prey = Node3D.new()
	prey.position = Vector3(0, 0, -8)
	add_child(prey)
	prey.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(prey, "position:x", 40.0, 20.0)
	var brain = add_agent(tree_of({"speed": 4}, [{"kind": "steer_pursue", "to": "prey", "within": 0.5}]))
	brain.set_value(&"prey", prey)
	assert_true(await until(is_done.bind(brain), 3.5))
	var reasons = []
	brain.move_failed.connect(reasons.append)
	prey.free()
	brain.restart()
	await frames(10)
	assert_eq(reasons.front(), &"no_target")


func test_a_path_with_no_points_follows_the_patrol_route():
	var route = Path3D.new()
	route.curve = Curve3D.new()
	for point in [Vector3.ZERO, Vector3(8, 0, 0), Vector3(8, 4, 8)]:
		route.curve.add_point(point)
	add_child(route)
	var brain = add_agent(tree_of({"flying": true}, [{"kind": "steer_path"}]))
	brain.patrol_route = route
	var body = brain.get_parent()
	assert_true(await until(func(): return body.position.distance_to(Vector3(8, 0, 0)) < 1.0, 4.0))
	assert_true(await until(is_done.bind(brain), 6.0))
	assert_near(body.position, Vector3(8, 4, 8), 0.55)


func test_the_manuals_flock_lines_up_and_keeps_apart():
	var page = FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://").path_join("../docs/steering.md"))
	var tree = BehaviorTreeResource.from_json(page.get_slice("```json", 1).get_slice("```", 0))
	assert_eq(tree.validate(), [])
	var birds = []
	for i in 16:
		birds.append(add_agent(tree, Vector3(i % 4, 10, i >> 2)).get_parent())
	await seconds(8.0)
	var before = birds.map(func(bird): return bird.position)
	await frames(10)
	var heading = Vector3.ZERO
	for i in birds.size():
		heading += before[i].direction_to(birds[i].position) / birds.size()
		var gaps = birds.map(func(other): return other.position.distance_to(birds[i].position))
		gaps.sort()
		assert_between(gaps[1], 0.5, 6.0)
	assert_between(heading.length(), 0.75, 1.0)


func test_steering_with_no_body_is_one_clear_error():
	expect_error("there is no body to steer")
	var holder = Node.new()
	var brain = AIBrain.new()
	brain.behavior = tree_of({}, [{"kind": "steer_wander"}])
	holder.add_child(brain)
	add_child(holder)
	await seconds(0.5)
	assert_false(is_done(brain))
