extends Node2D
## Five thousand chase the player along one flow field. They are points in an array, drawn by one `MultiMesh`.

const Figure := preload("res://common/figure_2d.gd")
const Hud := preload("res://common/hud.gd")

const COUNT := 5000
const CELLS := Vector2i(80, 37)
const WALLS := 60
## The cells near which the gems appear, one after the other.
const GEMS: Array[Vector2i] = [Vector2i(50, 12), Vector2i(28, 27), Vector2i(62, 26), Vector2i(18, 9), Vector2i(40, 18)]
## The health that each one takes when it reaches the player.
const BITE := 0.15
const SECONDS_BETWEEN_BLASTS := 1.2
## Pixels, and pixels a second.
const CELL := 16.0
const SPACING := 6.0
const PLAYER_RADIUS := 9.0
const GEM_REACH := 24.0
const BLAST_RADIUS := 130.0
const HORDE_SPEED := 70.0
const PLAYER_SPEED := 190.0

var grid := WitsGrid.new()
var points := PackedVector2Array()
var player := Vector2(CELLS) * CELL / 2.0
var health := 100.0
var gems_taken := 0

var _field := grid.make_flow_field([])
var _random := RandomNumberGenerator.new()
var _walls := ImageTexture.new()
var _since_blast := SECONDS_BETWEEN_BLASTS

@onready var _crowd: MultiMesh = ($Crowd as MultiMeshInstance2D).multimesh
@onready var _figure: Figure = $Player
@onready var _gem: Node2D = $Gem
@onready var _aura: Node2D = $Aura
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_random.seed = 1
	_build_walls()
	_paint_walls()
	grid.changed.connect(_paint_walls)
	_crowd.instance_count = COUNT
	for index in COUNT:
		points.append(_place_at_edge(index, 16))
		_crowd.set_instance_color(
			index, Color.from_hsv(_random.randf_range(0.0, 0.07), 0.75, _random.randf_range(0.7, 1.0))
		)
	_aura.draw.connect(_draw_aura)
	_place_gem()


func _physics_process(delta: float) -> void:
	_move_player(Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * PLAYER_SPEED * delta)
	var started := Time.get_ticks_usec()
	_field.set_goals([grid.position_to_cell(player)])
	points = _field.move_points(points, HORDE_SPEED * delta, SPACING)
	_hud.show_hint("%d on one flow field, moved in %.1f ms" % [COUNT, (Time.get_ticks_usec() - started) / 1000.0])

	_since_blast += delta
	_aura.queue_redraw()
	if Input.is_action_pressed(&"throw") and _since_blast >= SECONDS_BETWEEN_BLASTS:
		_since_blast = 0.0
		_send_back(BLAST_RADIUS)
	health -= BITE * _send_back(PLAYER_RADIUS + SPACING)
	for index in COUNT:
		_crowd.set_instance_transform_2d(index, Transform2D(0.0, points[index]))

	_hud.show_health(health)
	if health <= 0.0:
		_hud.lose("Overrun")
	elif _gem.visible and player.distance_to(_gem.position) < GEM_REACH:
		gems_taken += 1
		_place_gem()


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse and mouse.button_mask:
		var brush := Rect2i(grid.position_to_cell(mouse.position), Vector2i.ONE * 2)
		if not brush.has_point(grid.position_to_cell(player)):
			grid.fill_solid(brush, mouse.button_mask == MOUSE_BUTTON_MASK_LEFT)


func _draw() -> void:
	draw_texture_rect(_walls, Rect2(Vector2.ZERO, Vector2(CELLS) * CELL), false)


## A ring that fills while the blast recharges, and the blast itself.
func _draw_aura() -> void:
	var charge := minf(_since_blast / SECONDS_BETWEEN_BLASTS, 1.0)
	_aura.draw_arc(player, 20.0, 0.0, TAU * charge, 32, Color(_figure.colour, 0.8), 2.0, true)
	var spread := charge * 4.0
	if spread < 1.0:
		_aura.draw_circle(player, BLAST_RADIUS * ease(spread, 0.2), Color(_figure.colour, 0.6 * (1.0 - spread)))


## Those within `radius` of the player start again from an edge. Returns how many they were.
func _send_back(radius: float) -> int:
	var count := 0
	for index in COUNT:
		if points[index].distance_to(player) < radius:
			points[index] = _place_at_edge(index, 1)
			count += 1
	return count


func _place_gem() -> void:
	if gems_taken == GEMS.size():
		_gem.hide()
		_hud.show_goal("Collect the gems: all %d" % gems_taken)
		_hud.win("You outran the horde")
	else:
		_gem.position = grid.cell_to_position(grid.get_nearest_open_cell(GEMS[gems_taken]))
		_hud.show_goal("Collect the gems: %d of %d" % [gems_taken, GEMS.size()], _gem)


## Each axis by itself, so that the player slides along walls.
func _move_player(step: Vector2) -> void:
	for part: Vector2 in [Vector2(step.x, 0.0), Vector2(0.0, step.y)]:
		if not grid.is_solid(grid.position_to_cell(player + part)):
			player += part
	_figure.position = player
	if step:
		_figure.rotation = lerp_angle(_figure.rotation, step.angle(), 0.25)


func _build_walls() -> void:
	grid.size = CELLS
	grid.cell_size = Vector2.ONE * CELL
	for index in WALLS:
		var corner := Vector2i(_random.randi_range(3, CELLS.x - 12), _random.randi_range(0, CELLS.y - 2))
		var length := _random.randi_range(3, 9)
		grid.fill_solid(Rect2i(corner, Vector2i(length, 1) if index % 2 else Vector2i(1, length)))
	grid.fill_solid(Rect2i(grid.position_to_cell(player), Vector2i.ONE).grow(4), false)


## One texel for each cell, white where it is solid, which `ground.gdshader` turns into stones.
func _paint_walls() -> void:
	var image := Image.create_empty(CELLS.x, CELLS.y, false, Image.FORMAT_L8)
	for y in CELLS.y:
		for x in CELLS.x:
			image.set_pixel(x, y, Color.WHITE if grid.is_solid(Vector2i(x, y)) else Color.BLACK)
	_walls.set_image(image)


## Somewhere in an open cell, within `depth` columns of the left or the right edge.
func _place_at_edge(index: int, depth: int) -> Vector2:
	var inset := _random.randi_range(0, depth - 1)
	var column := inset if index % 2 else CELLS.x - 1 - inset
	var cell := grid.get_nearest_open_cell(Vector2i(column, _random.randi_range(0, CELLS.y - 1)))
	var offset := Vector2(_random.randf_range(-0.4, 0.4), _random.randf_range(-0.4, 0.4))
	return grid.cell_to_position(cell) + offset * CELL
