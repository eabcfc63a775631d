extends "res://scenes/motion/motion_case.gd"
## `await brain.go_to(...)`, in a task and outside one.

const EAST := Vector3(6, 0, 0)
const NORTH := Vector3(6, 0, -6)
const TRIP := """extends WitsTask
func _run() -> bool:
	await body.get_tree().process_frame
	if not (await _walk(Vector3(6, 0, 0)) and await _walk(Vector3(6, 0, -6))):
		return false
	body.set_meta("done", true)
	await brain.sleep(INF)
	return true
func _walk(goal: Vector3) -> bool:
	return await brain.go_to(goal, 4.0)
"""


func before_each():
	super()
	slab()
	await bake()


func tripper() -> AIBrain:
	var script := GDScript.new()
	script.source_code = TRIP
	script.reload()
	var tree := BehaviorTreeResource.new()
	tree.blackboard = {"go": true}
	tree.root = script.new()
	tree.root.condition = "go"
	var brain := walker(Vector3.ZERO)
	brain.behavior = tree
	return brain


func test_a_task_walks_leg_after_leg_and_goes_on_after_another_order():
	var brain := tripper()
	await seconds(0.5)
	assert_true(await brain.go_to(Vector3(0, 0, 3), 4.0))
	assert_true(await until(func(): return brain.get_parent().has_meta("done")))
	assert_near(flat(where(brain)), NORTH, 0.55)


func test_the_walk_of_an_aborted_task_ends_with_it():
	var brain := tripper()
	await until(func(): return where(brain).z < -1.0)
	brain.set_value(&"go", false)
	await seconds(2.0)
	assert_false(brain.is_travelling())
	assert_between(where(brain).z, -3.0, -1.0)


func test_a_node_stands_for_its_place():
	var marker := Marker3D.new()
	marker.position = EAST
	add_child(marker)
	var brain := walker(Vector3.ZERO)
	assert_true(await brain.go_to(marker, 4.0))
	assert_arrived(brain, EAST)


func test_it_gives_false_when_the_move_fails_or_is_replaced_or_stopped():
	var brain := walker(Vector3.ZERO)
	for upset in [brain.move_to.bind(NORTH), brain.stop]:
		get_tree().create_timer(0.2).timeout.connect(upset)
		assert_false(await brain.go_to(EAST))
	assert_false(await brain.go_to(Vector3(90, 0, 0), 10.0))
	get_tree().create_timer(0.2).timeout.connect(brain.get_parent().queue_free)
	assert_false(await brain.go_to(EAST))
