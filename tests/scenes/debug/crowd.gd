extends Node2D
## A thousand guards who patrol a 2D grid of pillars, for the editor's tests to play.

const COLUMNS := 40
const ROWS := 25
const CELL := 32.0
## Cells from one pillar to the next.
const PITCH := 5


func _ready():
	var grid := WitsGrid.new()
	grid.size = Vector2i(COLUMNS, ROWS) * PITCH
	grid.cell_size = Vector2.ONE * CELL
	for index in COLUMNS * ROWS:
		var corner := Vector2i(index % COLUMNS, floori(index / float(COLUMNS))) * PITCH
		grid.set_solid(corner + Vector2i(2, 2))
		var route := Node2D.new()
		for step in [Vector2i(1, 1), Vector2i(3, 1), Vector2i(3, 3), Vector2i(1, 3)]:
			route.add_child(Marker2D.new())
			route.get_child(-1).position = grid.cell_to_position(corner + step)
		add_child(route)
		var brain := AIBrain.new()
		brain.behavior = load("res://addons/wits/presets/guard.tres")
		brain.grid = grid
		brain.patrol_route = route
		var body := Node2D.new()
		body.name = "Guard%d" % (index + 1)
		body.position = route.get_child(index % 4).position
		body.add_child(WitsSensor2D.new())
		body.add_child(brain)
		add_child(body)
	var player := Node2D.new()
	player.name = "Player"
	player.position = grid.cell_to_position(Vector2i(100, 60))
	player.add_child(WitsTarget2D.new())
	add_child(player)
