extends "res://scenes/grid/grid_case.gd"

const ROWS := ["..#..", ".3#..", "....9"]


func test_the_sample_of_format_1_still_loads():
	var grid: WitsGrid = load("res://samples/grid_v1.tres")
	assert_eq(picture(grid), ROWS)
	assert_eq([grid.origin, grid.cell_size, grid.elevation], [Vector2(-32, 16), Vector2(16, 16), 1.5])
	assert_false(grid.diagonals)


func test_a_grid_survives_text_and_binary_files_and_loads_on_a_thread():
	var grid := drawn(ROWS)
	grid.cell_size = Vector2(8, 4)
	for extension in ["tres", "res"]:
		var file := "user://grid_%d.%s" % [OS.get_process_id(), extension]
		assert_eq(ResourceSaver.save(grid, file), OK)
		ResourceLoader.load_threaded_request(file)
		var loaded: WitsGrid = ResourceLoader.load_threaded_get(file)
		DirAccess.remove_absolute(file)
		assert_eq([picture(loaded), loaded.cell_size], [ROWS, Vector2(8, 4)])


func test_a_duplicate_is_edited_apart():
	var grid := drawn(ROWS)
	var copy: WitsGrid = grid.duplicate()
	grid.set_solid(Vector2i.ZERO)
	assert_eq(picture(copy), ROWS)


func test_data_of_a_newer_format_is_reported_and_kept():
	var grid := WitsGrid.new()
	expect_error("saved in format 2")
	grid._data = PackedByteArray([2, 7, 7])
	grid.diagonals = false
	assert_eq(grid._data, PackedByteArray([2, 7, 7]))
	expect_error("damaged")
	grid._data = drawn(ROWS)._data.slice(0, 9)
