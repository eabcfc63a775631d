extends "res://scenes/sense/sense_case.gd"

const BOTH_PHYSICS_ENGINES := true


func assert_hides(wall: Node3D):
	await frames(3)
	assert_false(await sees(ahead(10)))
	wall.free()
	assert_true(await sees(ahead(10)))


func test_a_box_hides_the_target():
	await assert_hides(add_wall(ahead(5)))


func test_a_csg_wall_hides_the_target():
	await assert_hides(add_part(self, CSGBox3D.new(), {position = ahead(5) + HEIGHT, use_collision = true}))


func test_a_grid_map_hides_the_target():
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	var map := add_part(self, GridMap.new(), {mesh_library = library, position = Vector3.LEFT})
	map.set_cell_item(Vector3i(0, 0, -3), 0)
	await assert_hides(map)


func test_a_concave_mesh_hides_the_target():
	var wall := StaticBody3D.new()
	add_shape(wall, BoxMesh.new().create_trimesh_shape())
	await assert_hides(add_part(self, wall, {position = ahead(5) + Vector3(0.1, 1.2, 0)}))


func test_only_the_masked_layers_hide():
	add_wall(ahead(5)).collision_layer = 4
	assert_true(await sees(ahead(10)))
	assert_false(await sees(ahead(10), {occlusion_mask = 5}))


func test_neither_body_hides_anything_wherever_its_shapes_are():
	var sensor := add_sensor()
	add_shape(sensor.get_parent(), BoxShape3D.new(), ahead(1.5) + HEIGHT)
	add_wall(ahead(3), Vector3(1, 2, 0.2), sensor.get_parent())
	var target := add_target(ahead(10))
	add_wall(Vector3.BACK, Vector3(1, 2, 0.2), target)
	await seconds(NOTICE)
	assert_true(sensor.can_see(target))
	add_wall(ahead(6))
	await seconds(TURN)
	assert_false(sensor.can_see(target))


func test_parts_straight_under_the_level_do_not_make_its_walls_their_own():
	add_wall(ahead(5))
	var camera := add_part(self, PerceptionSensor.new())
	var hidden := add_target(ahead(10))
	var open := add_target(ahead(10, 40))
	await seconds(NOTICE)
	assert_false(camera.can_see(hidden))
	assert_true(camera.can_see(open))


func test_a_head_above_a_crate_is_seen():
	add_wall(ahead(9), Vector3(2, 1.3, 1))
	assert_false(await sees(ahead(10)))
	var sensor := add_sensor()
	var target := add_target(ahead(10), {extra_points = PackedVector3Array([Vector3(0, 0.7, 0)])})
	await seconds(NOTICE)
	assert_near(sensor.get_last_known_position(target), ahead(10) + Vector3(0, 1.7, 0))


func test_a_target_close_behind_is_felt_unless_a_wall_is_between():
	var sensor := add_sensor({close_range = 2})
	var wall := add_wall(ahead(-0.9), Vector3(3, 3, 0.1))
	var target := add_target(ahead(-1.8), {visibility = 0})
	await seconds(NOTICE)
	assert_eq(sensor.get_target(), null)
	wall.free()
	await seconds(TURN)
	assert_eq(sensor.get_target(), target)
	assert_eq(sensor.get_record(target).sense, &"touch")
	assert_false(sensor.can_see(target))


func test_heat_is_sensed_through_a_wall_only_within_heat_range():
	var sensor := add_sensor()
	add_wall(ahead(2))
	var target := add_target(ahead(4))
	for heat_range in [sensor.heat_range, 3.5]:
		sensor.heat_range = heat_range
		await seconds(NOTICE)
		assert_eq(sensor.get_record(target), {})
	sensor.heat_range = 5
	sensor.heat_gain = 100
	await seconds(NOTICE)
	assert_eq(sensor.get_record(target).sense, &"heat")
	assert_near(sensor.get_last_known_position(target), ahead(4) + HEIGHT)
	assert_eq(sensor.get_target(), null)
	await seconds(1.5)
	assert_eq(sensor.get_target(), target)
	assert_false(sensor.can_see(target))


func test_a_wall_muffles_a_noise_and_the_floor_does_not():
	add_wall(Vector3.DOWN, Vector3(40, 1, 40))
	add_wall(ahead(2))
	var heard := log_of(add_sensor({hearing_error = 0}).heard)
	for position in [ahead(5), ahead(6), ahead(-7.8)]:
		Wits.make_noise(position, 8)
	await seconds(TURN)
	assert_eq(heard, [[ahead(5), null], [ahead(-7.8), null]])
