extends "import_case.gd"
## LimboAI's files, plans and scripts, imported.

const HUNTER := SAMPLES + "hunter.tres"


func add_hero() -> Node2D:
	var hero := Node2D.new()
	hero.position = Vector2(1000, 0)
	hero.add_to_group(&"heroes")
	add_child(hero)
	return hero


func scripted(source: String, children := []) -> Dictionary:
	var path := write("task_%s.gd" % source.md5_text().left(6), source)
	return Limbo.task("BTAction", {script = Limbo.file("Script", path)}, children)


func test_a_tree_with_a_subtree_and_scripts_moves_its_agent_on_every_frame():
	var hero := add_hero()
	var tree := WitsImporter.from_limboai(HUNTER, folder)
	assert_report_has("Everything was carried over.")
	assert_report_has(folder + "/scenes/import/limboai/tasks/aiming.gd")
	run(ResourceLoader.load(tree.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE))
	brain.update_mode = WitsLimboPlayer.UpdateMode.PHYSICS
	await seconds(1.0)
	assert_near(body.position.x, 31 * 2.0, 0.01, "31 ticks at the mapped speed, the first included")
	assert_eq(body.trace, ["charge: done, not Status.RUNNING"])
	assert_eq([brain.get_value(&"target_"), brain.blackboard.get_var(&"target")], [hero, hero])
	assert_between(brain.blackboard.get_var(&"searches"), 28, 32)
	assert_eq(typeof(brain.get_value(&"lives")), TYPE_INT)
	assert_eq([tree.root.name, tree.root.comment], ["Hunt", "Finds a hero, and charges."])
	assert_true(tree.root.children[1].comment.ends_with('vous: SubResource("x") is no link here\n[resource]'))


func test_an_edited_copy_is_kept_and_a_changed_source_gets_a_new_file():
	var source := "extends BTAction\nfunc _tick(_delta):\n\treturn SUCCESS\n"
	var root := Limbo.task("BTAction", {script = Limbo.file("Script", write("win.gd", source))})
	var first := import(root)
	var copy: String = first.root.get_script().resource_path
	var edited := FileAccess.get_file_as_string(copy) + "# Mine.\n"
	FileAccess.open(copy, FileAccess.WRITE).store_string(edited)
	assert_eq(import(root), first)
	assert_report_has("Kept from an earlier import")
	assert_eq(FileAccess.get_file_as_string(folder + "/win.gd"), source)
	write("win.gd", source.replace("SUCCESS", "FAILURE"))
	run(import(root))
	assert_eq([statuses(1), brain.behavior.resource_path.get_file()], ["F", "tree_2.tres"])
	assert_eq(FileAccess.get_file_as_string(copy), edited)


func test_a_script_reads_its_own_status():
	var source := """extends BTAction
func _exit() -> void: agent.trace.append([status == SUCCESS, get_status()])
func _tick(_delta: float) -> Status: return RUNNING if elapsed_time < 0.4 else SUCCESS
"""
	run(import(scripted(source)))
	assert_eq([statuses(3), body.trace], ["RRS", [[true, 3]]])


func test_elapsed_time_goes_on_from_a_save():
	run(import(scripted("extends BTAction\nfunc _tick(_delta): return RUNNING if elapsed_time < 0.9 else SUCCESS\n")))
	statuses(2)
	var saved := brain.save_state()
	assert_eq([statuses(5), brain.load_state(saved), statuses(3)], ["RRSRR", OK, "RRS"])


func test_setup_runs_once_for_a_task_that_is_never_entered():
	var listener := scripted('extends BTAction\nfunc _setup() -> void: agent.trace.append("setup")\n')
	run(import(Limbo.task("BTSelector", {}, [Limbo.task("BTWait"), listener])))
	statuses(2)
	brain.start_over()
	statuses(9)
	assert_eq(body.trace, ["setup"])


func test_the_blackboard_shares_containers_and_takes_any_name():
	var source := """extends BTAction
func _tick(delta: float) -> Status:
    blackboard.get_var("list").append(delta)
    blackboard.set_var("slot_%d" % blackboard.get_var("list").size(), blackboard.get_var(&"spot", 1))
    agent.trace.append(blackboard.get_var(&"shared", "none"))
    return SUCCESS
"""
	run(import(scripted(source), Limbo.plan({list = [], spot = Vector2(3, 4)})))
	assert_report_has("a key whose name it computes")
	statuses(1)
	var shared := WitsLimboBlackboard.new()
	shared.set_var(&"shared", 5)
	brain.blackboard.set_parent(shared)
	statuses(1)
	assert_eq([brain.blackboard.get_var(&"list"), body.trace], [[0.25, 0.25], ["none", 5]])
	assert_eq(brain.blackboard.get_var(&"slot_2"), Vector2(3, 4))
	assert_eq([brain.behavior.blackboard.list, brain.blackboard.has_var(&"slot_3")], [[], false])
	var saved := Wits.save_state()
	statuses(1)
	assert_eq(Wits.load_state(saved), OK)
	statuses(1)
	assert_eq(brain.blackboard.get_var(&"list").size(), 3)


func test_a_plans_vectors_keep_their_type_under_any_body():
	var tree := import(Limbo.task("BTWait"), Limbo.plan({flat = Vector2(3, 4), deep = Vector3(1, 2, 3)}))
	for parent in [Node2D.new(), Node3D.new(), Node.new()]:
		var player := WitsLimboPlayer.new()
		player.behavior = tree
		parent.add_child(player)
		add_child(parent)
		assert_eq(player.blackboard.get_vars_as_dict(), {&"flat": Vector2(3, 4), &"deep": Vector3(1, 2, 3)})
		player.blackboard.populate_from_dict({flat = Vector3(5, 6, 7), deep = Vector2(0.1, 333.3)})
		assert_eq(player.blackboard.get_vars_as_dict(), {&"flat": Vector3(5, 6, 7), &"deep": Vector2(0.1, 333.3)})


func test_a_plan_finds_nodes_and_binds_properties():
	var timer := Timer.new()
	body.add_child(timer, true)
	var bindings := {"binding/hp": ^".:health", "binding/wait": ^"Timer:wait_time"}
	var root := Limbo.task("BTSetVar", {variable = &"wait", value = Limbo.key(&"hp")})
	run(import(root, Limbo.plan({clock = ^"Timer", hp = 0, wait = 0.0}, bindings)))
	assert_eq(brain.blackboard.get_var(&"clock"), timer)
	body.health = 4
	assert_eq([statuses(1), timer.wait_time], ["S", 4.0])
	brain.blackboard.bind_var_to_property(&"hp", timer, &"process_priority")
	timer.process_priority = 6
	assert_eq([statuses(1), timer.wait_time], ["S", 6.0])


func test_a_scripted_composite_runs_its_children():
	var script := Limbo.file("Script", SAMPLES + "tasks/last_first.gd")
	var children := [probe("a", "RS"), probe("off", "F", {_enabled = false}), probe("b", "S")]
	run(import(Limbo.task("BTComposite", {script = script}, children)))
	assert_eq([statuses(3), " ".join(body.trace)], ["RSS", "+b b -b +a a a -a +b b -b +a a -a"])
	run(import(scripted("extends BTDecorator\n", [probe("a", "RF")])))
	assert_eq(statuses(2), "RF")


func test_a_helper_with_the_name_of_an_override_stays_a_helper():
	var source := "extends BTAction\nfunc _check():\n\treturn false\nfunc _tick(_delta):\n"
	run(import(scripted(source + "\treturn FAILURE if self._check() else SUCCESS\n")))
	assert_eq(statuses(1), "S")


func test_a_copy_that_does_not_compile_is_reported_and_its_task_keeps_its_values():
	var root := scripted("extends BTAction\n@export var reach := 1\nfunc _tick(_delta):\n\treturn next_sibling()\n")
	expect_error("next_sibling")
	expect_error("Failed to load script")
	var tree := import(root.merged({reach = 4}))
	assert_report_has("it does not compile")
	assert_eq(tree.root.params.exports, {"reach": 4})


func test_what_cannot_be_carried_over_is_reported_and_the_rest_runs():
	var lost := Limbo.task("BTAction", {script = Limbo.file("Script", "res://gone.cs")})
	var children := [Limbo.task("BTNovelty", {}, [probe("a", "S")]), lost, Limbo.task("BTSubtree"), probe("b", "S")]
	run(import(Limbo.task("BTSelector", {custom_name = "Main"}, children)))
	assert_report_has("tree.tres > Main > BTNovelty: the importer does not know `BTNovelty`")
	assert_report_has("res://gone.cs: it is missing, or is not GDScript")
	assert_report_has("it has no subtree")
	assert_eq([statuses(1), body.trace], ["S", ["+b", "b", "-b"]])


func test_a_file_that_cannot_be_read_gives_one_error_and_writes_nothing():
	var text := FileAccess.get_file_as_string(SAMPLES + "charge.tres")
	var cases := {
		"there is no file": folder + "/none.tres",
		"is no resource in Godot's text format": write("note.tres", "Hello"),
		"is cut short": write("short.tres", text.get_slice("[resource]", 0)),
		"starts on line 10 cannot be read": write("broken.tres", text.replace("value_source = 1", "value_source = (")),
		"names SubResource BBFloat_1, which is missing": write("link.tres", text.replace('id="BBFloat_1"', 'id="x"')),
		"merge conflict": write("merged.tres", text + "<<<<<<< ours\n"),
		"is a Curve": write("curve.tres", '[gd_resource type="Curve" format=3]\n[resource]\n'),
	}
	var subtree := Limbo.task("BTSubtree", {subtree = Limbo.file("BehaviorTree", "loop.tres")})
	cases["is a subtree of itself"] = Limbo.new().write(folder + "/loop.tres", subtree)
	for cause in cases:
		expect_error(cause)
		assert_eq(WitsImporter.from_limboai(cases[cause], folder + "/out"), null)
		assert_report_has(cause)
	assert_false(DirAccess.dir_exists_absolute(folder + "/out"))


func test_the_stored_sample_of_an_import_still_runs():
	var scene: Node = load("res://samples/imported_1.tscn").instantiate()
	add_child(scene)
	var player: WitsLimboPlayer = scene.get_node("BTPlayer")
	assert_true(await until(func(): return player.blackboard.get_var(&"tired"), 1.0))
	assert_eq([player.blackboard.get_var(&"total"), scene.position, scene.z_index], [12, Vector2(3, 4), 12])


func test_a_byte_order_mark_and_crlf_are_read():
	var path := Limbo.new().write(folder + "/tree.tres", Limbo.task("BTWait", {duration = 0.3}))
	write("tree.tres", "\ufeff" + FileAccess.get_file_as_string(path).replace("\n", "\r\n"))
	run(WitsImporter.from_limboai(path, folder))
	assert_eq(statuses(3), "RRS")


func test_a_script_that_controls_the_player_gets_a_copy_that_controls_the_brain():
	var job := WitsImporter._Job.new(folder)
	var enemy: Node2D = load(WitsImporter._LimboTrees.new(job).scripts.convert_user(SAMPLES + "enemy.gd")).new()
	var player := WitsLimboPlayer.new()
	player.name = "BTPlayer"
	player.behavior = import(Limbo.task("BTRunLimit", {}, [probe("a", "RRS")]))
	player.behavior_tree_finished.connect(enemy.has_won)
	enemy.add_child(player)
	add_child(enemy)
	await until(func(): return enemy.trace)
	enemy.stun()
	await frames(5)
	enemy.recover()
	await until(func(): return true in enemy.trace)
	enemy.recover()
	await frames(2)
	assert_eq(enemy.trace.slice(0, 9), ["+a", "a", "-a", "+a", "a", "a", "-a", true, false])


func test_an_imported_brain_leaves_the_navigation_agent_to_the_scripts():
	var walker := CharacterBody2D.new()
	var agent := NavigationAgent2D.new()
	var player := WitsLimboPlayer.new()
	var velocities := []
	agent.avoidance_enabled = true
	agent.velocity_computed.connect(velocities.append)
	player.behavior = import(Limbo.task("BTWait"))
	walker.add_child(agent)
	walker.add_child(player)
	add_child(walker)
	agent.target_position = Vector2(500, 0)
	for _frame in 20:
		agent.velocity = Vector2(50, 0)
		await frames(1)
	assert_eq([walker.position, velocities.back()], [Vector2.ZERO, Vector2(50, 0)])
