extends "res://scenes/brain/brain_case.gd"

const Kitted := preload("res://scenes/brain/kitted.gd")
const PROFILE := "res://addons/wits/presets/profiles/easy.tres"


func kitted(exports: Dictionary) -> BehaviorTreeResource:
	return tree_of({kind = "script", path = "res://scenes/brain/kitted.gd", exports = exports})


func test_each_common_type_arrives_from_written_json_and_from_to_json():
	var task := Kitted.new()
	task.offset = Vector2(1.5, 2)
	task.cell = Vector2i(3, 4)
	task.goal = Vector3(5, 6, 7)
	task.tint = Color.RED
	task.hand = ^"Arm/Hand"
	task.tag = &"boss"
	task.count = 8
	task.area = Rect2(1, 2, 3, 4)
	task.stops = [Vector2.ONE]
	task.outline = [Vector2.UP]
	task.prices = {"axe": 9}
	task.profile = load(PROFILE)
	var built := BehaviorTreeResource.new()
	built.root = task
	var written := kitted(
		{
			offset = [1.5, 2],
			cell = [3, 4],
			goal = [5, 6, 7],
			tint = "#ff0000",
			hand = "Arm/Hand",
			tag = "boss",
			count = 8.0,
			area = {godot = JSON.from_native(task.area)},
			stops = [[1, 1]],
			outline = [[0, -1]],
			prices = {axe = 9},
			profile = {resource = PROFILE},
		}
	)
	var wanted := var_to_str(task.values().slice(0, -1)) + str(task.profile)
	for tree in [written, BehaviorTreeResource.from_json(built.to_json())]:
		assert_eq(step(spawn(tree, false)), wanted)


func test_a_value_that_an_export_cannot_hold_is_an_error_of_the_tree():
	var misfits := {
		offset = ["banana", {vector = [1, 0, 2]}, [1, 2, 3]],
		cell = [[0.5, 1]],
		tint = ["banana"],
		count = [1.5],
		area = [3],
		stops = [["banana"]],
		prices = [{axe = "dear"}, []],
		profile = [PROFILE, {resource = "res://addons/wits/presets/guard.tres"}],
	}
	for export in misfits:
		for value in misfits[export]:
			expect_error("the export `%s` cannot hold" % export)
			kitted({export: value})


func test_a_vector_key_takes_whole_vectors():
	var brain := spawn(tree_of({kind = "wait"}, {goal = {vector = [0, 0, 0]}}))
	brain.set_value(&"goal", Vector3i(1, 2, 3))
	assert_eq(brain.get_value(&"goal"), Vector3(1, 2, 3))
	var flat := Node2D.new()
	add_child(flat)
	brain.reparent(flat)
	brain.set_value(&"goal", Vector2i(32, 64))
	assert_eq(brain.get_value(&"goal"), Vector2(32, 64))
