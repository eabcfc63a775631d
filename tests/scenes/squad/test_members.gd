extends "res://scenes/squad/squad_case.gd"


func tree_of(root: Dictionary, more := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "root": root}.merged(more)))


func test_the_agents_under_a_squad_get_its_five_roles():
	var squad := squad_of(5)
	await frames(3)
	assert_eq(roles(squad), ["leader", "flank", "suppress", "assault", "support"])
	assert_eq(squad.get_leader(), squad.get_child(0))


func test_roles_are_dealt_again_when_a_member_dies():
	var squad := squad_of(4)
	await frames(3)
	var changes := []
	squad.role_changed.connect(func(member, role): changes.append([member, role]))
	squad.get_child(1).hurt(100.0, null)
	await seconds(0.3)
	assert_eq(changes, [[squad.get_child(3), &"flank"]])
	assert_eq(squad.get_role(squad.get_child(1)), &"")
	assert_near(squad.morale, 0.75, 0.03)


func test_a_misspelt_health_key_is_reported_once():
	expect_warning("health_key is `helth`, which no member's tree has, so none counts as dead. Did you mean `health`?")
	var squad := squad_of(2)
	squad.health_key = &"helth"
	await seconds(1)
	assert_eq(roles(squad), ["leader", "flank"])


func test_a_squad_marches_on_after_its_leader_is_freed():
	var squad := squad_of(4, Vector3(0, 0, 20))
	var arrivals := []
	squad.arrived.connect(func(): arrivals.append(squad.get_leader().position))
	squad.move_to(Vector3(0, 0, -10), 3.0)
	await seconds(3)
	squad.get_leader().free()
	assert_eq(squad.get_leader(), null)
	assert_true(await until(func(): return not arrivals.is_empty(), 15))
	assert_eq(roles(squad), ["flank", "suppress", "leader"])
	await seconds(2)
	assert_eq(arrivals.size(), 1)
	for member in squad.get_members():
		assert_between(gap(member.brain, Vector3(0, 0, -10)), 0.0, 3.5)


func test_a_squad_that_leaves_the_scene_tree_is_not_defeated():
	var squad := squad_of(2)
	var calls := []
	squad.defeated.connect(func(): calls.append("defeated"))
	await frames(3)
	squad.get_parent().remove_child(squad)
	await seconds(1)
	assert_eq(calls, [])
	squad.free()


func test_defeated_fires_once_and_its_handler_may_free_the_squad():
	var squad := squad_of(2)
	var calls := []
	squad.defeated.connect(func(): calls.append(squad.get_members()))
	squad.defeated.connect(squad.queue_free)
	await frames(3)
	squad.get_child(0).hurt(100.0, null)
	squad.get_child(1).queue_free()
	await seconds(1)
	assert_eq(calls, [[]])


func test_what_one_member_sees_the_others_know():
	wall(Vector3(3, 1.5, 0), Vector3(0.5, 3, 40))
	var squad := squad_of(1)
	var hidden := soldier(Vector3(6, 0, 0))
	var stranger := soldier(Vector3(9, 0, 0))
	squad.add_member(hidden)
	player.position = Vector3(0, 0, -12)
	await seconds(1)
	assert_eq(hidden.eyes.get_record(player).get("sense"), &"report")
	assert_eq(hidden.brain.get_target(), player)
	assert_eq(stranger.brain.get_target(), null)


func test_members_share_keys_until_they_leave():
	var tree := tree_of({"kind": "wait", "seconds": 9}, {"blackboard": {"alarm": 0}, "shared_keys": ["alarm"]})
	var squad := squad_of(3)
	var brains := squad.get_children().map(func(member): return member.brain)
	for brain in brains:
		brain.behavior = tree
	brains[0].set_value(&"alarm", 1)
	squad.remove_member(brains[1])
	brains[0].set_value(&"alarm", 2)
	assert_eq(brains.map(func(brain): return brain.get_value(&"alarm")), [2.0, 1.0, 2.0])
	await frames(2)
	assert_eq(roles(squad), ["leader", "flank"])
	assert_eq(squad.morale, 1.0)


func test_an_order_reaches_a_tree_as_an_event_and_as_facts():
	var note := {"kind": "set", "key": "heard", "expression": "[event.data, squad.order, squad.role, squad.size]"}
	var steps := [{"kind": "wait_event", "event": "order"}, note]
	var squad := squad_of(2)
	var brain: AIBrain = squad.get_child(1).brain
	brain.behavior = tree_of({"kind": "sequence", "children": steps}, {"blackboard": {"heard": []}})
	await seconds(0.5)
	assert_eq(brain.get_value(&"heard"), ["move", "move", "flank", 2.0])


func test_members_go_on_alone_when_they_are_moved_out_or_the_squad_is_freed():
	var squad := squad_of(2)
	var moved := squad.get_child(1)
	var invited := soldier(Vector3(0, 0, 5))
	squad.add_member(invited)
	await seconds(0.5)
	assert_eq([moved.brain.get_state(), invited.brain.get_state()], [&"march", &"march"])
	moved.reparent(self)
	invited.reparent(scenario)
	await seconds(0.5)
	assert_eq([moved.brain.get_state(), invited.brain.get_state()], [&"patrol", &"march"])
	squad.free()
	await seconds(0.5)
	assert_eq(invited.brain.get_state(), &"patrol")


func test_a_squad_can_be_set_up_before_it_enters_the_tree():
	var squad := WitsSquad.new()
	var member := soldier(Vector3.ZERO)
	squad.add_member(member)
	squad.morale = 0.5
	squad.move_to(Vector3(5, 0, 0))
	add_child(squad)
	await frames(2)
	assert_near(squad.morale, 0.5, 0.01)
	assert_true(await until(func(): return gap(member.brain, Vector3(5, 0, 0)) < 0.5, 5))


func test_a_pause_costs_no_role_and_no_morale():
	var squad := squad_of(3)
	await seconds(0.5)
	squad.get_child(0).hurt(100.0, null)
	await seconds(0.5)
	var before := [roles(squad), squad.morale]
	get_tree().paused = true
	await seconds(1)
	assert_eq([roles(squad), squad.morale], before)


func test_bad_input_is_refused_with_one_error_each():
	var squad := squad_of(1)
	for text in ["spacing cannot be", "formation cannot be 9", "morale cannot be", "move_to cannot go"]:
		expect_error(text)
	squad.spacing = NAN
	squad.formation = 9
	squad.morale = -1.0
	squad.move_to(Vector3.INF)
	expect_error("add_member cannot take null")
	expect_error("get_role cannot take")
	squad.add_member(null)
	squad.get_role(player)
	await frames(2)
	assert_eq([squad.spacing, squad.formation, squad.morale], [2.0, WitsSquad.FORMATION_WEDGE, 1.0])
	assert_eq(squad.get_tactic(), &"patrol")


func test_a_saved_game_holds_the_roles_and_the_morale():
	scenario.name = "Yard"
	var squad := squad_of(4)
	await seconds(0.5)
	squad.get_child(0).hurt(100.0, null)
	await seconds(0.5)
	var before := [roles(squad), squad.morale]
	var saved: Dictionary = JSON.parse_string(JSON.stringify(Wits.save_state()))
	squad.get_child(3).hurt(100.0, null)
	await seconds(0.5)
	assert_ne(roles(squad), before[0])
	assert_eq(Wits.load_state(saved), OK)
	assert_eq([roles(squad), squad.morale], before)


func test_a_squad_that_was_wiped_out_comes_back_with_full_morale():
	var squad := squad_of(3)
	await frames(3)
	for health in [0, 100]:
		squad.get_children().map(func(member): member.brain.set_value(&"health", health))
		await seconds(0.5)
	assert_eq([squad.get_members().size(), squad.morale], [3, 1.0])
