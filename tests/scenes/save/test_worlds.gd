extends "res://scenes/save/save_case.gd"

const FRAMES_AFTER := 240
const NEEDS_EDITOR := [
	"test_a_run_loaded_in_a_new_process_goes_on_as_the_unbroken_run_does",
	"test_a_run_whose_turns_are_late_goes_on_alike_too",
	"test_a_snapshot_that_is_damaged_or_from_another_process_is_refused"
]
const DETERMINISTIC := [
	"test_a_run_loaded_in_a_new_process_goes_on_as_the_unbroken_run_does",
	"test_a_run_whose_turns_are_late_goes_on_alike_too",
	"test_a_run_goes_the_same_way_again_from_a_snapshot",
	"test_saving_changes_nothing_and_loading_gives_the_same_save",
	"test_a_tree_reads_the_same_influence_in_the_first_think_after_a_restore"
]


func test_a_run_loaded_in_a_new_process_goes_on_as_the_unbroken_run_does():
	await _compare_with_another_process()


func test_a_run_whose_turns_are_late_goes_on_alike_too():
	Wits.budget_usec = 15
	await _compare_with_another_process()


func _compare_with_another_process() -> void:
	Wits.seed = 5
	var yard := Yard.new()
	get_tree().root.add_child(yard)
	yard.populate()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var saves := []
	for index in 4:
		await frames(random.randi_range(60, 400))
		saves.append({places = yard.places(), wits = Wits.save_state()})
	await frames(FRAMES_AFTER)
	var job := {saves = saves, frames = FRAMES_AFTER, budget = Wits.budget_usec}
	var runs: Array = elsewhere("resume", job)
	for index in saves.size():
		var start: int = saves[index].places.frame
		assert_same_lines(runs[index], yard.lines.slice(start, start + FRAMES_AFTER), "saved at %d" % start)
	for what in ["attacked", "barked", "arrived", "seen"]:
		assert_true(what in yard.counts, "nobody ever " + what)


func test_a_run_goes_the_same_way_again_from_a_snapshot():
	var yard := new_yard()
	for wait in [50, 130, 77, 210]:
		await frames(wait)
		var places := yard.places()
		var snapshot := Wits.take_snapshot()
		yard.lines.clear()
		await frames(120)
		var first := yard.lines.duplicate()
		yard.put_back(places)
		assert_eq(Wits.restore_snapshot(snapshot), OK)
		await frames(120)
		assert_same_lines(yard.lines, first, "from frame %d" % places.frame)


func test_saving_changes_nothing_and_loading_gives_the_same_save():
	var runs := []
	for saves in [false, true]:
		var yard := new_yard(1)
		for step in 12:
			await frames(25)
			if saves:
				var state := Wits.save_state()
				assert_eq(Wits.load_state(bytes_to_var(var_to_bytes(state))), OK)
				assert_eq(JSON.parse_string(Wits.save_state().state).agents, JSON.parse_string(state.state).agents)
		runs.append(yard.lines)
		yard.free()
		await frames(2)
	assert_same_lines(runs[1], runs[0], "with saves")


func test_a_game_loaded_before_its_first_frame_goes_on():
	var yard := new_yard(1)
	await frames(400)
	var save = through_json({places = yard.places(), wits = Wits.save_state()})
	var states := yard.brains.map(func(brain): return brain.get_state())
	yard.free()
	yard = new_yard(1)
	yard.put_back(save.places)
	assert_eq(Wits.load_state(save.wits), OK)
	assert_eq(yard.brains.map(func(brain): return brain.get_state()), states)
	assert_eq(yard.counts, {})
	await frames(300)
	assert_true("arrived" in yard.counts and "attacked" in yard.counts, str(yard.counts))


func test_agents_are_found_by_id_wherever_they_are_and_the_missing_are_named():
	var yard := new_yard(0)
	var guard := yard.add_agent("guard", "kept", Vector3(0, 0, 18))
	yard.add_agent("guard", "lost", Vector3(18, 0, 0))
	guard.get_node("../Eyes").reveal(yard.player)
	await frames(10)
	var state := Wits.save_state()
	yard.brains.pop_back().get_parent().free()
	guard.get_parent().name = "Renamed"
	guard.get_parent().reparent(self)
	guard.get_parent().position.x += 2
	yard.player.reparent(self)
	assert_eq(guard.get_target(), null)
	expect_warning("are not in the scene tree: `lost`")
	assert_eq(Wits.load_state(state), OK)
	assert_eq(guard.get_target(), yard.player)


func test_a_save_with_none_of_these_agents_is_refused():
	var brain := spawn(tree_of({kind = "wait"}))
	brain.id = &"there"
	var state := Wits.save_state()
	brain.id = &"here"
	Wits.seed = 12
	expect_error("none of the saved agents")
	assert_eq(Wits.load_state(state), ERR_DOES_NOT_EXIST)
	assert_eq(Wits.seed, 12)


func test_an_automatic_name_or_a_shared_id_gets_a_warning():
	var brain := spawn(tree_of({kind = "wait"}))
	expect_warning("automatic names")
	Wits.save_state()
	brain.get_parent().name = "First"
	brain.name = "Brain"
	Wits.save_state()
	var twin: AIBrain = Yard.named(AIBrain.new(), "Twin", self)
	brain.id = &"same"
	twin.id = &"same"
	expect_warning("share these ids, so their paths are saved: same")
	assert_eq(Wits.load_state(Wits.save_state()), OK)


func test_a_groups_shared_keys_go_back():
	var tree := tree_of({kind = "wait"}, {alarm = false, count = 0}, {shared_keys = ["alarm", "count"]})
	var brains := [spawn(tree), spawn(tree)]
	for index in 2:
		brains[index].id = "member%d" % index
		brains[index].group = &"watch"
	brains[0].set_value(&"count", 3)
	var state := Wits.save_state()
	brains[1].set_value(&"alarm", true)
	brains[1].set_value(&"count", 4)
	assert_eq(Wits.load_state(state), OK)
	for brain in brains:
		assert_eq([brain.get_value(&"alarm"), brain.get_value(&"count")], [false, 3.0])


func test_a_snapshot_that_is_damaged_or_from_another_process_is_refused():
	var brain := spawn(tree_of({kind = "wait"}, {count = 0}))
	var snapshot := Wits.take_snapshot()
	brain.set_value(&"count", 1)
	assert_eq(elsewhere("restore", {snapshot = Marshalls.raw_to_base64(snapshot)}), float(ERR_INVALID_DATA))
	Engine.print_error_messages = false
	var accepted := 0
	for index in snapshot.size():
		var damaged := snapshot.duplicate()
		damaged[index] ^= 1 << index % 8
		for bytes in [damaged, snapshot.slice(0, index)]:
			accepted += int(Wits.restore_snapshot(bytes) == OK)
	Engine.print_error_messages = true
	assert_eq([accepted, brain.get_value(&"count")], [0, 1.0])
	assert_eq([Wits.restore_snapshot(snapshot), brain.get_value(&"count")], [OK, 0.0])


func test_a_body_that_is_disabled_is_neither_snapped_to_the_floor_nor_slid():
	var brain := new_yard(0).add_agent("guard", "frozen", Vector3(0, 0, 18))
	var body: CharacterBody3D = brain.get_parent()
	brain.movement = AIBrain.MOVEMENT_SLIDE
	await frames(30)
	var place := body.transform
	var state := brain.save_state()
	brain.push(Vector3.UP * 8.0)
	await frames(5)
	body.transform = place
	body.process_mode = Node.PROCESS_MODE_DISABLED
	assert_eq([body.is_on_floor(), brain.load_state(state)], [false, OK])
	brain.process_mode = Node.PROCESS_MODE_ALWAYS
	await frames(5)
	assert_eq(body.transform, place)


func test_a_tree_reads_the_same_influence_in_the_first_think_after_a_restore():
	var yard := new_yard(0)
	var brain := yard.add_agent("guard", "reader", Vector3(0, 0, 18))
	brain.behavior = tree_of({kind = "set", key = "near", expression = "influence('allies', self.body)"}, {near = 0.0})
	brain.think_rate = 0.0
	await frames(40)
	var near: float = brain.get_value(&"near")
	assert_eq(Wits.restore_snapshot(Wits.take_snapshot()), OK)
	await frames(1)
	assert_true(near > 0.5)
	assert_eq(brain.get_value(&"near"), near)
