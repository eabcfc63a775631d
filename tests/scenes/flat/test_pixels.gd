extends "res://scenes/flat/pixel_case.gd"

const NEEDS_EDITOR := [
	"test_speeds_in_pixels_and_doors_are_the_same_at_any_scale",
	"test_on_foreshortened_ground_speeds_and_ranges_are_the_grounds"
]

const ROOMS := [
	"#########", "#...#...#", "#...#...#", "#.......#", "#...#...#", "##.######", "#...#####", "#...#####", "#########"
]


func test_vector2_is_pixels_and_vector2i_is_a_cell():
	var sets := [
		["spot", "spot + Vector2(4, -8)"], ["cell", "cell * 2 + Vector2i.UP"], ["far", "spot.y / 1px + cell.x"]
	]
	var steps := sets.map(func(it): return {kind = "set", key = it[0], expression = it[1]})
	var tree := tree_of(
		{kind = "sequence", children = steps}, {spot = {vector = [64, 32]}, cell = {cell = [3, 4]}, far = 0}, true
	)
	tree = BehaviorTreeResource.from_json(tree.to_json())
	assert_eq([tree.blackboard.spot, tree.blackboard.cell, tree.is_2d], [Vector2(64, 32), Vector2i(3, 4), true])
	var brain := brain_of(body_at(Vector2.ZERO), {behavior = tree, active = false})
	brain.think(0.0)
	assert_eq([&"spot", &"cell", &"far"].map(brain.get_value), [Vector2(68, 24), Vector2i(6, 7), 30.0])
	var saved: Dictionary = JSON.parse_string(JSON.stringify(brain.save_state()))
	brain.set_value(&"cell", Vector2i(-1, 900))
	brain.set_value(&"spot", Vector2i(5, 6))
	assert_eq([&"spot", &"cell"].map(brain.get_value), [Vector2(5, 6), Vector2i(-1, 900)])
	brain.load_state(saved)
	assert_eq(brain.get_value(&"cell"), Vector2i(6, 7))


func test_a_body_gets_through_a_way_that_is_painted_narrower_than_itself():
	var outline := PackedVector2Array([Vector2(0, 0), Vector2(240, -20), Vector2(240, -4), Vector2(0, 12)])
	var room := PackedVector2Array([Vector2(-90, -40), Vector2(0, 0), Vector2(0, 12), Vector2(-60, 90)])
	var polygon := NavigationPolygon.new()
	polygon.agent_radius = 2.0
	polygon.vertices = outline + PackedVector2Array([room[0], room[3]])
	polygon.add_polygon([0, 1, 2, 3])
	polygon.add_polygon([4, 0, 3, 5])
	make(NavigationRegion2D, self, {navigation_polygon = polygon})
	for x in [60, 120, 200]:
		var body := body_at(Vector2(x, 11 - x / 14.0), Vector2(14, 22), Vector2(0, -3))
		assert_eq(await send(brain_of(body), Vector2(-50, 50)), "arrived", x)


func test_a_tree_that_reads_height_in_2d_is_told_the_cure():
	var tree := tree_of({kind = "wait", condition = "self.position.y < 0"})
	var brain := brain_of(body_at(Vector2.ZERO), {behavior = tree})
	assert_true("Is 2D" in "".join(brain.get_warnings()))
	tree.is_2d = true
	assert_eq(brain.get_warnings().size(), 0)


func test_speeds_in_pixels_and_doors_are_the_same_at_any_scale():
	for scale in [8.0, 16.0, 32.0, 100.0]:
		rescale(scale)
		var runner := body_at(Vector2(0, -100))
		brain_of(runner, {behavior = tree_of({kind = "move_to", to = "Vector2(9000, -100)", speed = "400px"})})
		await seconds(1.0)
		assert_near(runner.velocity, Vector2(400, 0), 0.5)
		runner.free()
		var grid := grid_of(ROOMS, true)
		for shape in [
			[Vector2(12, 12), Vector2.ZERO], [Vector2(14, 14), Vector2.ZERO], [Vector2(10, 10), Vector2(3, -7)]
		]:
			var brain := brain_of(body_at(Vector2(24, 32), shape[0], shape[1]), {grid = grid})
			for goal in [Vector2(104, 40), Vector2(40, 112)]:
				assert_eq(
					await send(brain, goal, func(): pass, 96 / scale, 4 / scale), "arrived", "%s at %d" % [shape, scale]
				)
			brain.get_parent().free()


func test_a_tall_body_passes_only_the_door_that_it_fits():
	var brain := brain_of(body_at(Vector2(40, 60), Vector2(12, 26)), {grid = grid_of(ROOMS, true)})
	assert_eq(await send(brain, Vector2(40, 126)), "arrived")
	assert_eq(await send(brain, Vector2(104, 60)), "unreachable")


func test_on_foreshortened_ground_speeds_and_ranges_are_the_grounds():
	rescale(32.0, 0.5)
	var body := body_at(Vector2.ZERO)
	var brain := brain_of(body)
	var sensor: WitsSensor2D = make(WitsSensor2D, body, {field_of_view = 360, sight_range = 10})
	var targets := [Vector2(300, 0), Vector2(0, 150), Vector2(0, -180)].map(body_at)
	targets.map(func(it): make(WitsTarget2D, it))
	await seconds(1.0)
	assert_eq(targets.map(sensor.can_see), [true, true, false])
	for way in [
		[Vector2.LEFT, Vector2(-64, 0)], [Vector2.DOWN, Vector2(0, 32)], [Vector2(2, 1), Vector2(64, 32) / sqrt(2)]
	]:
		brain.move_to(body.position + way[0] * 1000)
		await seconds(1.5)
		assert_near(body.velocity, way[1], 0.5)
		assert_near(brain.get_facing(), way[0].normalized(), 0.01)
	assert_near(body.transform.y, Vector2.DOWN, 0.001)


func test_a_facing_is_kept_while_it_stands_and_through_a_save():
	var never: WitsProfile = make(WitsProfile, null, {turn_rate = 0})
	var face := tree_of(
		{kind = "sequence", children = [{kind = "face", toward = "Vector2(0, 0)"}, {kind = "wait", seconds = 99}]}
	)
	for settings in [
		{}, {movement = AIBrain.MOVEMENT_MANUAL}, {profile = never}, {profile = never, turning = AIBrain.TURNING_BODY}
	]:
		var body := body_at(Vector2(300, 0))
		var brain := brain_of(body, settings.merged({behavior = face}))
		await seconds(2.0)
		assert_near(brain.get_desired_facing(), Vector2.LEFT, 0.05, str(settings))
		assert_eq(body.rotation, 0.0)
		if "turning" not in settings:
			var other := brain_of(body_at(Vector2(300, 0)), settings.merged({behavior = face}))
			other.load_state(brain.save_state())
			await frames(2)
			assert_near(other.get_facing(), Vector2.LEFT, 0.05, str(settings))
			other.get_parent().free()
		body.free()


func test_with_no_diagonals_it_keeps_to_rows_and_columns_at_any_speed():
	var grid := grid_of(ROOMS, true)
	grid.diagonals = false
	var body := body_at(Vector2(24, 24), Vector2(10, 10), Vector2.ZERO)
	var brain := brain_of(body, {grid = grid})
	var off := []
	var watch := func(): off.append((body.position.posmod(16) - Vector2(8, 8)).abs())
	for speed in [1.0, 3.0, 9.0]:
		for goal in [Vector2(120, 24), Vector2(24, 120), Vector2(56, 24)]:
			assert_eq(await send(brain, goal, watch, speed, 0.0), "arrived")
			await frames(5)
	assert_near(off.map(func(it): return minf(it.x, it.y)).max(), 0.0, 1.0)


func test_each_point_of_a_horde_has_its_own_speed():
	var field := grid_of([".........."]).make_flow_field([Vector2i(9, 0)])
	var points := PackedVector2Array([Vector2(8, 8), Vector2(8, 8)])
	assert_eq(
		field.move_points(points, 0.5, 0.0, PackedFloat32Array([10, 60])),
		PackedVector2Array([Vector2(13, 8), Vector2(38, 8)])
	)
	expect_error("a number for each position")
	assert_eq(field.move_points(points, 0.5, 0.0, [1.0]), points)


func test_24_units_stay_together_in_a_box():
	var squad: WitsSquad = make(WitsSquad, self, {formation = WitsSquad.FORMATION_BOX, spacing = 1.0})
	var tree := tree_of({kind = "keep_formation"})
	var bodies := []
	for index in 24:
		bodies.append(make(Node2D, squad, {position = Vector2(index % 6, index / 6.0) * 30}))
		brain_of(bodies[-1], {behavior = tree})
	squad.move_to(Vector2(900, 300))
	await seconds(25.0)
	var box := (
		bodies.reduce(func(all, it): return all.expand(it.position), Rect2(Vector2(900, 300), Vector2.ZERO)) as Rect2
	)
	assert_true(box.size.x < 200 and box.size.y < 200 and box.get_area() > 100 * 100, str(box))


func test_a_sensor_that_misses_its_bodys_walls_is_warned_of():
	var walls := Platforms.new(ROOMS)
	walls.tile_set.set_physics_layer_collision_layer(0, 4)
	add_child(walls)
	var body := body_at(Vector2(24, 40))
	body.collision_mask = 1 | 4
	var sensor: WitsSensor2D = make(WitsSensor2D, body)
	assert_true("collides with" in "".join(sensor.get_warnings()))
	sensor.occlusion_mask = 4
	assert_eq(sensor.get_warnings().size(), 0)
