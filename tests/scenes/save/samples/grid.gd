extends "sample.gd"
## An agent on a grid, on its way to the one door in a wall.

const GOAL := Vector3(17.5, 0, 2.5)

var grid := WitsGrid.new()


func populate() -> void:
	grid.size = Vector2i(20, 20)
	grid.cell_size = Vector2.ONE
	grid.fill_solid(Rect2i(10, 0, 1, 20))
	grid.set_solid(Vector2i(10, 12), false)
	add_thinker("walker", Trees.walk(GOAL)).grid = grid
	body("walker").position = Vector3(2.5, 0, 2.5)
