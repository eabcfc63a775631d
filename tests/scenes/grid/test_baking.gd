extends "res://scenes/grid/grid_case.gd"

const BOTH_PHYSICS_ENGINES := true
## The columns of the atlas: floor, a wall with a collider, water that is solid by its data, and mud.
const TILES := ".#~4"


func _tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	for layer in 2:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(layer, ["solid", "cost"][layer])
		tiles.set_custom_data_layer_type(layer, [TYPE_BOOL, TYPE_INT][layer])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(64, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 0)
	for column in 4:
		atlas.create_tile(Vector2i(column, 0))
	var wall := atlas.get_tile_data(Vector2i(1, 0), 0)
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	atlas.get_tile_data(Vector2i(2, 0), 0).set_custom_data("solid", true)
	atlas.get_tile_data(Vector2i(3, 0), 0).set_custom_data("cost", 4)
	return tiles


func _layer(rows: Array, first := Vector2i.ZERO) -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = _tile_set()
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(first + Vector2i(x, y), 0, Vector2i(TILES.find(rows[y][x]), 0))
	add_child(layer)
	return layer


func _box(body: PhysicsBody3D, centre: Vector3, size: Vector3) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = centre
	add_child(body)
	return body


func test_tiles_give_walls_costs_and_the_grids_place():
	var layer := _layer([".#4", "~ ."], Vector2i(-2, 3))
	layer.position = Vector2(100, 0)
	layer.scale = Vector2(2, 2)
	var grid := WitsGrid.new()
	assert_eq(grid.bake_tile_map(layer), OK)
	assert_eq(picture(grid), [".#4", "#.."])
	assert_eq(grid.cell_to_position(Vector2i(1, 0)), layer.to_global(layer.map_to_local(Vector2i(-1, 3))))
	remove_child(layer)
	grid.bake_tile_map(layer, 0.0, true)
	layer.free()
	assert_eq(picture(grid), [".#4", "##."])


func test_layers_under_one_node_are_baked_together_and_inflated():
	_layer(["#"]).position = Vector2(32, 16)
	_layer(["4....", ".....", "....."])
	var grid := WitsGrid.new()
	grid.bake_tile_map(self, 10.0)
	assert_eq(picture(grid), ["4.#..", ".###.", "..#.."])


func test_a_refused_bake_leaves_the_grid_as_it_was():
	var grid := drawn([".#"])
	var turned := _layer([".."])
	turned.rotation = 0.3
	var huge := _layer(["."])
	huge.set_cell(Vector2i(5000, 0), 0, Vector2i.ZERO)
	for refusal in [[null, "no node"], [_layer([]), "no tiles"], [turned, "turned"], [huge, "(5001, 1)"]]:
		expect_error(refusal[1])
		assert_eq(grid.bake_tile_map(refusal[0]), ERR_INVALID_PARAMETER)
	expect_error("agent_radius cannot be -1")
	grid.bake_tile_map(_layer(["..."]), -1.0)
	expect_error("needs a node in the scene tree")
	grid.bake_colliders(null)
	assert_eq(picture(grid), [".#"])


func test_a_level_of_a_grid_map_gives_walls_and_floors():
	var map := GridMap.new()
	map.mesh_library = MeshLibrary.new()
	for item in 3:
		map.mesh_library.create_item(item)
		map.mesh_library.set_item_name(item, ["Stone", "Mud", "Rug"][item])
	map.position = Vector3(10, 1, 0)
	add_child(map)
	for x in 4:
		map.set_cell_item(Vector3i(x - 1, 0, 2), 1 if x == 3 else 0)
	map.set_cell_item(Vector3i(0, 1, 2), 0)
	map.set_cell_item(Vector3i(1, 1, 2), 2)
	map.set_cell_item(Vector3i(-1, 2, 2), 0)
	var grid := WitsGrid.new()
	assert_eq(grid.bake_grid_map(map, {"Mud": 5, "Rug": 2.0}, 1), OK)
	assert_eq(picture(grid), [".#25"])
	assert_eq(grid.cell_to_position_3d(Vector2i.ZERO), Vector3(9, 3, 5))
	expect_error('no item "Lava"')
	grid.bake_grid_map(map, {"Lava": 9})


func test_2d_colliders_block_only_the_cells_that_they_cover():
	_layer(["#....", "..##."])
	var walker := CharacterBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	walker.add_child(collider)
	walker.position = Vector2(60, 8)
	add_child(walker)
	await frames(3)
	var grid := open(Vector2i(5, 3))
	grid.cell_size = Vector2(16, 16)
	assert_eq(grid.bake_colliders(self), OK)
	assert_eq(picture(grid), ["#....", "..##.", "....."])
	grid.bake_colliders(self, 0.0, 2)
	assert_eq(picture(grid), [".....", ".....", "....."])


func test_3d_colliders_count_between_the_step_and_the_head():
	_box(StaticBody3D.new(), Vector3(0, 1.5, 0), Vector3(40, 1, 40))
	_box(StaticBody3D.new(), Vector3(0, 5, 0), Vector3(40, 1, 40))
	_box(StaticBody3D.new(), Vector3(0.5, 3, 1.5), Vector3(1, 2, 1))
	_box(StaticBody3D.new(), Vector3(2.5, 3, 0.5), Vector3(0.05, 2, 0.05))
	_box(CharacterBody3D.new(), Vector3(-1.5, 3, 0.5), Vector3.ONE)
	await frames(2)
	var grid := open(Vector2i(5, 3))
	grid.origin = Vector2(-2, 0)
	grid.elevation = 2.0
	assert_eq(grid.bake_colliders_3d(self), OK)
	assert_eq(picture(grid), ["....#", "..#..", "....."])
	grid.bake_colliders_3d(self, 0.6)
	assert_eq(picture(grid), ["..###", ".####", "..#.."])
