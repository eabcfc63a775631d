extends Node2D
## Five thousand chase the player along one flow field. They are points in an array, drawn by one `MultiMesh`.

const Hud := preload("res://common/hud.gd")

const COUNT := 5000
const CELLS := Vector2i(80, 37)
const WALLS := 60
## Pixels, and pixels a second.
const CELL := 16.0
const SPACING := 6.0
const PLAYER_RADIUS := 9.0
const HORDE_SPEED := 70.0
const PLAYER_SPEED := 190.0

var grid := WitsGrid.new()
var points := PackedVector2Array()
var player := Vector2(CELLS) * CELL / 2.0
## How many have reached the player. Each of them starts again from the left or the right edge.
var arrivals := 0

var _field := grid.make_flow_field([])
var _random := RandomNumberGenerator.new()
var _walls := ImageTexture.new()

@onready var _crowd: MultiMesh = ($Crowd as MultiMeshInstance2D).multimesh
@onready var _marker: Node2D = $Player
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_random.seed = 1
	_build_walls()
	_paint_walls()
	grid.changed.connect(_paint_walls)
	_crowd.instance_count = COUNT
	for index in COUNT:
		points.append(_place_near(_random.randi_range(0, CELLS.x - 1)))
		_crowd.set_instance_color(index, Color.from_hsv(_random.randf_range(0.0, 0.12), 0.75, 0.95))
	_hud.show_only_watching("WASD move    Left mouse builds walls    Right mouse clears them    R restart")


func _physics_process(delta: float) -> void:
	_move_player(Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * PLAYER_SPEED * delta)
	var started := Time.get_ticks_usec()
	_field.set_goals([grid.position_to_cell(player)])
	points = _field.move_points(points, HORDE_SPEED * delta, SPACING)
	var milliseconds := (Time.get_ticks_usec() - started) / 1000.0
	for index in COUNT:
		if points[index].distance_to(player) < PLAYER_RADIUS + SPACING:
			arrivals += 1
			points[index] = _place_near(0 if index % 2 else CELLS.x - 1)
		_crowd.set_instance_transform_2d(index, Transform2D(0.0, points[index]))
	_hud.show_goal("%d on one flow field, moved in %.2f ms\n%d have reached you" % [COUNT, milliseconds, arrivals])


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse and mouse.button_mask:
		var brush := Rect2i(grid.position_to_cell(mouse.position), Vector2i.ONE * 2)
		if not brush.has_point(grid.position_to_cell(player)):
			grid.fill_solid(brush, mouse.button_mask == MOUSE_BUTTON_MASK_LEFT)


func _draw() -> void:
	draw_texture_rect(_walls, Rect2(Vector2.ZERO, Vector2(CELLS) * CELL), false)


## Each axis by itself, so that the player slides along walls.
func _move_player(step: Vector2) -> void:
	for part: Vector2 in [Vector2(step.x, 0.0), Vector2(0.0, step.y)]:
		if not grid.is_solid(grid.position_to_cell(player + part)):
			player += part
	_marker.position = player


func _build_walls() -> void:
	grid.size = CELLS
	grid.cell_size = Vector2.ONE * CELL
	for index in WALLS:
		var corner := Vector2i(_random.randi_range(3, CELLS.x - 12), _random.randi_range(0, CELLS.y - 2))
		var length := _random.randi_range(3, 9)
		grid.fill_solid(Rect2i(corner, Vector2i(length, 1) if index % 2 else Vector2i(1, length)))
	grid.fill_solid(Rect2i(grid.position_to_cell(player), Vector2i.ONE).grow(4), false)


func _paint_walls() -> void:
	var image := Image.create(CELLS.x, CELLS.y, false, Image.FORMAT_RGB8)
	for y in CELLS.y:
		for x in CELLS.x:
			image.set_pixel(x, y, Color("6b7694") if grid.is_solid(Vector2i(x, y)) else Color("1d2230"))
	_walls.set_image(image)


## Somewhere in an open cell, in that column if it can be.
func _place_near(column: int) -> Vector2:
	var cell := grid.get_nearest_open_cell(Vector2i(column, _random.randi_range(0, CELLS.y - 1)))
	var offset := Vector2(_random.randf_range(-0.4, 0.4), _random.randf_range(-0.4, 0.4))
	return grid.cell_to_position(cell) + offset * CELL
