extends Node2D
## A game of turns. The hero steps or strikes, and then each monster's brain is advanced by one turn.

const Hud := preload("res://common/hud.gd")
const Piece := preload("res://roguelike/piece.gd")

const STEPS: Dictionary[StringName, Vector2i] = {
	&"move_left": Vector2i.LEFT,
	&"move_right": Vector2i.RIGHT,
	&"move_up": Vector2i.UP,
	&"move_down": Vector2i.DOWN,
	&"jump": Vector2i.ZERO,
}
## Cells.
const SIGHT := 7
const UNSEEN := Color(0.035, 0.043, 0.075)
const REMEMBERED := Color(UNSEEN, 0.7)

var grid := WitsGrid.new()

var _darkness: Image

@onready var _hero: Piece = $Hero
@onready var _gem: Node2D = $Gem
@onready var _monsters: Node = $Monsters
@onready var _fog: Sprite2D = $Fog
@onready var _hud: Hud = $Hud


func _ready() -> void:
	grid.diagonals = false
	grid.bake_tile_map($Tiles as TileMapLayer)
	for monster: Piece in _monsters.get_children():
		(monster.get_node(^"AIBrain") as AIBrain).grid = grid
		(monster.get_node(^"WitsSensor2D") as WitsSensor2D).grid = grid
		monster.hurt.connect(_on_monster_hurt.bind(monster))
	_hero.hurt.connect(_on_hero_hurt)
	_hud.show_goal("Find the gem", _gem)
	_darkness = Image.create_empty(grid.size.x, grid.size.y, false, Image.FORMAT_RGBA8)
	_darkness.fill(UNSEEN)
	_look_round()


func _unhandled_input(event: InputEvent) -> void:
	for action in STEPS:
		if event.is_action_pressed(action, true):
			take_turn(STEPS[action])


func take_turn(step: Vector2i) -> void:
	var cell := cell_of(_hero) + step
	if grid.is_solid(cell):
		return
	var there := _monsters.get_children().filter(func(monster: Piece) -> bool: return cell_of(monster) == cell)
	if there:
		_hero.strike(there[0] as Piece)
	else:
		_hero.position = grid.cell_to_position(cell)
	for monster in _monsters.get_children():
		(monster.get_node(^"AIBrain") as AIBrain).advance(1.0)
	_look_round()
	if cell_of(_hero) == cell_of(_gem):
		_hud.win("The gem is yours")


func cell_of(piece: Node2D) -> Vector2i:
	return grid.position_to_cell(piece.position)


## Sight on the grid is symmetric, so the hero sees every monster that sees the hero.
func _look_round() -> void:
	var seen := grid.get_visible_cells(cell_of(_hero), SIGHT)
	var now: Image = _darkness.duplicate()
	for cell in seen:
		_darkness.set_pixelv(cell, REMEMBERED)
		now.set_pixelv(cell, Color.TRANSPARENT)
	_fog.texture = ImageTexture.create_from_image(now)
	for monster: Piece in _monsters.get_children():
		monster.visible = cell_of(monster) in seen


func _on_monster_hurt(health: float, monster: Piece) -> void:
	(monster.get_node(^"AIBrain") as AIBrain).set_value(&"health", health)
	if health <= 0.0:
		_monsters.remove_child(monster)
		monster.queue_free()


func _on_hero_hurt(health: float) -> void:
	_hud.show_health(health)
	if health <= 0.0:
		_hud.lose("Slain")
