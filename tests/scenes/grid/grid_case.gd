extends "res://runner/case.gd"
## Draws grids, and reads them back, as rows of text: `#` is solid, and a digit is a cost.


func drawn(rows: Array) -> WitsGrid:
	var grid := open(Vector2i(rows[0].length(), rows.size()))
	for y in rows.size():
		for x in rows[y].length():
			var mark: String = rows[y][x]
			grid.set_solid(Vector2i(x, y), mark == "#")
			grid.set_cost(Vector2i(x, y), int(mark) if mark.is_valid_int() else 1)
	return grid


func open(size: Vector2i) -> WitsGrid:
	var grid := WitsGrid.new()
	grid.size = size
	return grid


func picture(grid: WitsGrid) -> Array:
	var rows := []
	for y in grid.size.y:
		var row := ""
		for x in grid.size.x:
			var cost := int(grid.get_cost(Vector2i(x, y)))
			row += "#" if grid.is_solid(Vector2i(x, y)) else "." if cost == 1 else str(cost)
		rows.append(row)
	return rows


func query(options: Dictionary) -> WitsGridQuery:
	var made := WitsGridQuery.new()
	for option in options:
		made.set(option, options[option])
	return made
