@tool
extends "debugger_case.gd"

const TIMEOUT_SECONDS := 300


func outline() -> PackedVector2Array:
	return watch.source.get_scenery(watch.agent.get("space", 0), watch.time).get("outline", [])


func test_a_thousand_agents_of_a_2d_game_are_shown_on_their_grid():
	if not await play("res://scenes/debug/crowd.tscn", 1000):
		return
	await soon(func(): return outline().size() >= 8 * 1000, "each pillar is drawn")
	await soon(func(): return watch.time > 1.5)
	var started := Time.get_ticks_usec()
	watch.refresh()
	print("A refresh with 1,000 agents took %d µs" % (Time.get_ticks_usec() - started))
	await screenshot("debugger_crowd")
	dock.toolbar.filter.text_changed.emit("guard1000")
	await soon(func(): return column(dock.list, 0) == ["Guard1000"])
	assert_true(watch.agents[0].position.distance_to(Vector2(197.5, 122.5)) < 2.0, "places are in meters")
	dock.toolbar.filter.text_changed.emit("")


func test_the_open_scenes_map_has_a_brains_grid():
	var brain := AIBrain.new()
	brain.grid = WitsGrid.new()
	brain.grid.size = Vector2i(4, 3)
	brain.grid.origin = Vector2(64, 0)
	brain.grid.cell_size = Vector2(32, 32)
	brain.grid.set_solid(Vector2i(1, 1))
	var body := Node2D.new()
	body.add_child(brain, true)
	await open_scene(body)
	assert_eq(outline().size(), 16)
	assert_true(Vector2(6, 3) in outline())
