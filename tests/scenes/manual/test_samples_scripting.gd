extends "res://scenes/manual/sample_case.gd"
## Runs the samples of the manual's page on custom tasks.


func test_scripting_task_in_a_tree_from_code():
	var heal: WitsTask = sample("scripting", "per_second").new()
	var brain := brain_of(agent(null, sample("scripting", "make_tree", "RefCounted").new().make_tree(heal)))
	brain.active = false
	for delta in [0.0, 2.0]:
		brain.think(delta)
	assert_eq([brain.get_state(), brain.get_value(&"health")], [&"heal", 70.0])


func test_scripting_task_fetches_water():
	var script := GDScript.new()
	script.source_code = "extends CharacterBody3D\nvar filled_at := []\nfunc fill_bucket(): filled_at.append(position)"
	script.reload()
	var behavior := BehaviorTreeResource.new()
	behavior.root = sample("scripting", "fill_bucket").new()
	var well = place(Marker3D.new(), null, {}, level())
	well.position.z = -4
	behavior.root.well = well.get_path()
	var body = agent(script, behavior)
	assert_true(await until(func(): return not body.filled_at.is_empty()))
	assert_between(body.filled_at[0].z, -4.0, -3.0)


func test_scripting_decorator_restarts_its_child_for_a_new_target():
	var count := {kind = "set", key = "starts", expression = "starts + 1"}
	var behavior := tree({kind = "sequence", children = [count, {kind = "wait", seconds = 99}]}, {starts = 0})
	var decorator: WitsTask = sample("scripting", "abort_child").new()
	decorator.children = [behavior.root]
	behavior.root = decorator
	var brain := brain_of(agent(null, behavior))
	await seconds(0.5)
	assert_eq(brain.get_value(&"starts"), 1)
	level().add_target(Vector3(0, 0, -3))
	assert_true(await until(func(): return brain.get_value(&"starts") == 2, 5.0))
