extends "res://runner/case.gd"
## Plays the top-down level.

var level: Node2D
var thief: CharacterBody2D
var guards: Array


func before_each():
	level = load("res://top_down/top_down.tscn").instantiate()
	level.name = "Level"
	get_tree().root.add_child(level)
	thief = level.get_node("Thief")
	guards = level.get_node("Guards").get_children()
	await frames(5)


func after_each():
	level.free()


func states() -> Array:
	return guards.map(func(guard): return guard.get_node("AIBrain").get_state())


func verdict() -> String:
	return level.get_node("Hud").verdict


func test_five_guards_go_their_rounds_on_the_tiles_and_leave_a_hidden_thief_alone():
	var walked := {}
	var failures := []
	guards.map(func(guard): guard.get_node("AIBrain").move_failed.connect(failures.append))
	for second in 40:
		await seconds(1.0)
		for guard in guards:
			walked[guard] = walked.get(guard, 0.0) + guard.velocity.length() / 32.0
	assert_between(walked.values().min(), 68.0, 82.0, str(walked))
	assert_eq([failures, states().count(&"patrol")], [[], 5])
	for guard in guards:
		assert_eq(guard.get_node("AIBrain").get_warnings(), PackedStringArray())


func test_a_thief_who_walks_into_the_corridor_is_attacked_and_caught():
	thief.position = Vector2(432, 500)
	Input.action_press("move_up")
	await seconds(1.4)
	Input.action_release("move_up")
	assert_true(await until(func(): return &"attack" in states(), 40.0))
	assert_true(await until(func(): return verdict().begins_with("Caught"), 20.0))


func test_running_is_heard_behind_a_guard_and_sneaking_is_not():
	for gait in [["crouch", &"patrol"], ["run", &"investigate"]]:
		thief.position = guards[0].position + Vector2.LEFT * 120
		Input.action_press(gait[0])
		Input.action_press("move_left")
		await seconds(0.6)
		Input.action_release(gait[0])
		assert_eq(states()[0], gait[1])


func test_taking_the_gem_to_the_exit_wins():
	for place in ["Gem", "Exit"]:
		assert_eq(verdict(), "")
		thief.position = level.get_node(place).position
		await frames(4)
	assert_true(verdict().begins_with("You got away"))


func run_to(place: Vector2):
	var grid := WitsGrid.new()
	var tiles: TileMapLayer = level.get_node("Tiles")
	grid.size = tiles.get_used_rect().size
	for cell in tiles.get_used_cells():
		grid.set_solid(cell, tiles.get_cell_atlas_coords(cell).x > 0)
	for cell in grid.find_path(tiles.local_to_map(thief.position), tiles.local_to_map(place)):
		while thief.position.distance_to(tiles.map_to_local(cell)) > 6.0 and not verdict():
			var way := thief.position.direction_to(tiles.map_to_local(cell))
			var strengths := {"move_right": way.x, "move_left": -way.x, "move_down": way.y, "move_up": -way.y}
			for action in strengths:
				Input.action_press(action, maxf(strengths[action], 0.0))
			await frames(1)


func test_a_thief_who_runs_there_and_back_can_win():
	Input.action_press("run")
	for place in [level.get_node("Gem").position, Vector2(240, 176), level.get_node("Exit").position]:
		await run_to(place)
	assert_eq(verdict(), "You got away with it")
