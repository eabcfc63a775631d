extends "check_case.gd"


func find_five(is_flat: bool) -> void:
	var level := Level.new(is_flat)
	var report := expect(level, level.plant_five_faults(self))
	for fault in report.get("faults", []):
		assert_eq(fault.agents, ["Guard"])
		assert_eq(fault.cuts_off.map(func(goal): return goal.node), ["Route/Vault"] if fault.kind == "narrow" else [])
	assert_true(("22 px wide" if is_flat else "0.7 m wide") in output, output)
	assert_true("It gets stuck at Crate." in output, output)
	assert_true("Route/InPillar cannot be reached from its start. It is inside Region/Pillar." in output, output)
	assert_true("5 faults in" in output, output)


func test_five_faults_are_found_in_3d_each_once():
	find_five(false)
	assert_true("1.6 m high" in output, output)


func test_five_faults_are_found_in_2d_each_once():
	find_five(true)


func test_a_turned_level_with_a_way_round_has_the_same_faults():
	var level := Level.new()
	level.doors = {1: Vector2(0.7, 2.4), 3: Vector2(2.0, 1.2)}
	level.bake(null)
	# The rooms are joined at the back, so every errand arrives.
	for wall in level.region.get_children().filter(func(it): return it.position.z == -5):
		wall.scale.z = 0.6
		wall.position.z = -3
	level.give_script(level.region, "extends NavigationRegion3D\nfunc _ready(): bake_navigation_mesh(false)")
	level.add_box("Gate", Vector3(16, 1.2, 0), Vector3(2, 2.4, 0.1), level.root)
	level.root.transform = Transform3D(Basis(Vector3.UP, 0.6), Vector3(100, 7, -30))
	var planted := [["narrow", Vector3(-8, 0, 0)], ["low", Vector3(8, 0, 0)], ["stuck", Vector3(16, 0, 0)]]
	expect(level, planted.map(func(it): return [it[0], level.root.transform * it[1]]))


func test_a_door_that_suits_one_agent_is_too_small_for_another():
	var level := Level.new()
	level.doors = {0: Vector2(3, 3), 1: Vector2(1.6, 2.9), 2: Vector2(3, 2.2), 3: Vector2(3, 3), 4: Vector2(3, 3)}
	level.bake(self)
	var ogre := level.guard.duplicate()
	ogre.name = "Ogre"
	ogre.position.x = 10
	ogre.get_node("Shape").shape = CapsuleShape3D.new()
	ogre.get_node("Shape").shape.height = 2.6
	ogre.get_node("Shape").shape.radius = 0.9
	ogre.get_node("Shape").position.y = 1.3
	level.root.add_child(ogre)
	var path := save(level)
	assert_eq(check(path, ["--agent=Guard"]).faults, [])
	var faults: Array = check(path).faults
	assert_eq(level.compare(faults, [["narrow", Vector3(-8, 0, 0)], ["low", Vector3.ZERO]]), [])
	assert_eq(faults.map(func(fault): return fault.agents), [["Ogre"], ["Ogre"]])


func test_a_jumper_and_a_flyer_reach_what_a_walker_cannot():
	for settings in [{}, {jump_height = 1.5, jump_distance = 2.0, drop_height = 3.0}, {kind = WitsLocomotion.KIND_FLY}]:
		var level := Level.new()
		level.add_box("Dais", Vector3(12, 0.6, 6), Vector3(4, 1.2, 4))
		level.add_waypoint("Up", Vector3(12, 1.2, 6))
		for room in 5:
			level.doors[room] = Vector2(3, 3)
		level.bake(self)
		level.brain.locomotion = WitsLocomotion.new()
		for property in settings:
			level.brain.locomotion.set(property, settings[property])
		expect(level, [] if settings else [["unreachable", Vector3(12, 1.2, 6)]])


func test_a_route_that_drops_where_it_cannot_climb_back_is_a_fault():
	var level := Level.new()
	level.add_box("Dais", Vector3(12, 0.6, 6), Vector3(4, 1.2, 4))
	level.add_waypoint("Up", Vector3(12, 1.2, 6))
	level.bake(self)
	level.guard.position = Vector3(12.5, 1.2, 6)
	level.brain.locomotion = WitsLocomotion.new()
	level.brain.locomotion.drop_height = 3.0
	expect(level, [["unreachable", Vector3(12, 1.2, 6)]])
	assert_true("from the waypoint before it" in output, output)


func test_an_agent_with_no_mesh_is_one_fault():
	var level := Level.new()
	level.bake(self)
	level.guard.get_node("Agent").navigation_layers = 4
	var path := save(level)
	var lines := []
	var arguments := ["--headless", "--fixed-fps", "60", "--script", SCRIPT, "--", path]
	assert_eq(
		OS.execute(OS.get_executable_path(), ["--path", ProjectSettings.globalize_path("res://")] + arguments, lines), 1
	)
	assert_true("no_mesh at (-10.0, 0.0, 6.0) for Guard" in lines[0] and "1 fault in" in lines[0], lines[0])


func test_a_floor_that_was_removed_after_the_bake_is_one_fall():
	var level := Level.new()
	level.bake(self)
	level.region.get_node("Floor").free()
	level.add_box("South", Vector3(0, -0.5, 5), Vector3(40, 1, 10))
	level.add_box("North", Vector3(-4, -0.5, -5), Vector3(32, 1, 10))
	var faults: Array = check(save(level)).faults
	assert_eq(faults.map(func(fault): return fault.kind), ["falls"], output)
	assert_true(AABB(Vector3(12, -1, -10), Vector3(8, 2, 11)).has_point(level.metres(faults[0].position)), output)


func make_level_with_no_floor() -> Level:
	var level := Level.new()
	level.bake(self)
	level.region.get_node("Floor/Shape").free()
	return level


func test_a_floor_with_no_collider_is_one_fault_for_all_agents():
	var level := make_level_with_no_floor()
	var other := level.guard.duplicate()
	other.name = "Other"
	other.position.x = 10
	level.root.add_child(other)
	var report := expect(level, [["no_floor", Vector3(-10, 0, 6)]], ["--patrol=5"])
	assert_eq(report.faults[0].agents, ["Guard", "Other"])
	assert_true("Give the floor one, or set the brain's Movement to Glide." in output, output)
	assert_false(report.has("sight"))


func test_an_agent_that_glides_needs_no_floor():
	var level := make_level_with_no_floor()
	level.brain.movement = AIBrain.MOVEMENT_GLIDE
	expect(level, [])


func test_a_waypoint_over_no_collider_is_cut_off_by_the_fall():
	var level := make_level_with_no_floor()
	level.add_box("Pad", Vector3(-10, -0.5, 6), Vector3(3, 1, 3))
	var faults: Array = check(save(level)).faults
	assert_true(faults and faults.all(func(fault): return fault.kind == "falls"), output)
	assert_true("It cuts off: Waypoint Route/West" in output, output)


func test_an_agent_in_a_wall_is_one_fault_and_not_one_for_each_waypoint():
	var level := Level.new(true)
	level.add_box("Block", Vector3(-10, 1.5, 15), Vector3(8, 3, 8))
	level.bake(self)
	level.guard.position = level.at(Vector3(-10, 0, 15))
	var report := expect(level, [["stuck", Vector3(-10, 0, 15)]])
	assert_eq(report.faults[0].cuts_off.size(), 2)


func test_groups_add_goals_and_accept_faults():
	var level := Level.new(true)
	var planted := level.plant_five_faults(self)
	level.root.get_node("Crate").add_to_group("wits_check_ignore", true)
	level.route.get_node("InPillar").add_to_group("wits_check_ignore", true)
	level.make("Marker", "Known", level.root, Vector3(-8, 0, 1)).add_to_group("wits_check_ignore", true)
	level.make("Marker", "Outside", level.root, Vector3(0, 0, 15)).add_to_group("wits_check_goal", true)
	expect(level, [planted[0], planted[4], ["unreachable", Vector3(0, 0, 15)]])


func test_a_place_that_only_other_trees_use_is_not_a_goal():
	var level := Level.new(true)
	level.bake(self)
	level.add_place("Bed", Vector3(0, 0, 15))
	var villager := level.guard.duplicate()
	villager.name = "Villager"
	var tree := '{"wits": 1, "root": {"kind": "use_place", "place": "bed", "children": [{"kind": "wait"}]}}'
	villager.get_node("AIBrain").behavior = BehaviorTreeResource.from_json(tree)
	level.root.add_child(villager)
	var report := expect(level, [["unreachable", Vector3(0, 0, 15)]])
	assert_eq(report.faults[0].agents, ["Villager"])
