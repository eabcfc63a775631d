@tool
extends NavigationRegion3D
## Builds a castle from a plan drawn in text, and bakes its navigation meshes. It lays no links: Wits finds the jumps.

const Shapes := preload("res://common/shapes.gd")
const Torch := preload("res://common/torch.gd")
const FLOOR := preload("res://common/floor.tres")
const STONE := preload("res://castle/stone.tres")
const ROOF := preload("res://castle/roof.tres")

## Meters on each side of a tile. The first tile's center is at the origin.
const TILE := 2.0
## Meters. Everything is a whole number of courses high, and the thief can jump up one.
const COURSE := 1.2
const STEPS_IN_A_COURSE := 8
const MERLON := Vector3(0.9, 0.6, 0.35)
const PAVING := 0.1
const FENCE_HEIGHT := 20.0
## The height in courses, and the material, of what each letter stands for.
const BLOCKS: Dictionary[String, Array] = {
	"c": [1, preload("res://common/low_crate.tres")],
	"#": [2, STONE],
	"T": [3, STONE],
	"K": [4, STONE],
	"r": [2, ROOF],
	"R": [3, ROOF],
}
## The way that each kind of stairs rises.
const STAIRS: Dictionary[String, Vector3i] = {"^": Vector3i.FORWARD, "<": Vector3i.LEFT, ">": Vector3i.RIGHT}
const SIDES: Array[Vector3i] = [Vector3i.FORWARD, Vector3i.BACK, Vector3i.LEFT, Vector3i.RIGHT]

## One letter for each tile: `#` is a wall, `T` a tower, `K` the keep, `r` a low roof, `R` a high one, `c` a crate,
## `^`, `<` and `>` stairs, `.` paving, `,` grass, and `t` a torch on the wall to its north.
@export_multiline var plan := ""
## The riders' own region, which is baked wider, and only on the ground.
@export var bridleway: NavigationRegion3D

var _rows: PackedStringArray
var _solid: StaticBody3D


func _ready() -> void:
	_rows = plan.split("\n")
	_solid = StaticBody3D.new()
	add_child(_solid)
	var size := Vector3(_rows[0].length() * TILE, 1.0, _rows.size() * TILE)
	var middle := Vector3(size.x - TILE, -size.y, size.z - TILE) / 2.0
	_add_collider(size, middle)
	Shapes.add(self, Shapes.box(size * Vector3(3, 1, 3)), Shapes.paint(Color("3f6b45")), middle + Vector3.DOWN * 0.02)
	for z in _rows.size():
		for x in _rows[z].length():
			_build(Vector3i(x, 0, z))
	bake_navigation_mesh(false)
	bridleway.bake_navigation_mesh(false)
	# An unseen fence keeps the thief in. It needs no mesh on top, so it comes after the bake.
	for side: Vector3 in SIDES:
		var fence := Vector3(size.x, FENCE_HEIGHT * 2.0, size.z)
		_add_collider(fence, middle + side * size)


## Outside the plan is grass.
func _letter(tile: Vector3i) -> String:
	var is_inside := Rect2i(0, 0, _rows[0].length(), _rows.size()).has_point(Vector2i(tile.x, tile.z))
	return _rows[tile.z][tile.x] if is_inside else ","


func _build(tile: Vector3i) -> void:
	var letter := _letter(tile)
	var at := Vector3(tile) * TILE
	if letter in BLOCKS:
		_build_block(tile, letter)
	elif letter in STAIRS:
		_build_stairs(tile, letter)
	elif letter != ",":
		_draw_run(tile, -PAVING, 0.0, FLOOR)
	if letter == "t":
		var torch := Torch.new()
		torch.position = at + Vector3.FORWARD * (TILE / 2.0 - 0.25)
		add_child(torch)


func _build_block(tile: Vector3i, letter: String) -> void:
	var at := Vector3(tile) * TILE
	var courses: int = BLOCKS[letter][0]
	var material: Material = BLOCKS[letter][1]
	var top := Vector3.UP * courses * COURSE
	_draw_run(tile, 0.0, top.y, material)
	# A bake takes a box to be hollow, and would lay mesh inside one that is tall enough to stand in.
	for course in courses:
		_add_collider(Vector3(TILE, COURSE, TILE), at + Vector3.UP * (course + 0.5) * COURSE)
	for side in SIDES:
		if material == STONE and _has_battlement(tile, side):
			var size := MERLON if side.x == 0 else Vector3(MERLON.z, MERLON.y, MERLON.x)
			_add_stone(size, at + top + Vector3(side) * (TILE - MERLON.z) / 2.0 + Vector3.UP * MERLON.y / 2.0)


## Walls and towers have them towards the fields, and the keep to the north and south.
func _has_battlement(tile: Vector3i, side: Vector3i) -> bool:
	var beyond := _letter(tile + side)
	if _letter(tile) == "K":
		return beyond != "K" and side.x == 0
	return beyond == ","


## Each tile of a flight rises by one course.
func _build_stairs(tile: Vector3i, letter: String) -> void:
	var way := STAIRS[letter]
	var below := 0
	while _letter(tile - way * (below + 1)) == letter:
		below += 1
	var tread := TILE / STEPS_IN_A_COURSE
	for step in STEPS_IN_A_COURSE:
		var height := (below + (step + 1.0) / STEPS_IN_A_COURSE) * COURSE
		var size := Vector3(TILE, height, tread) if way.x == 0 else Vector3(tread, height, TILE)
		var along := (step + 0.5) * tread - TILE / 2.0
		var at := Vector3(tile) * TILE + Vector3(way) * along + Vector3.UP * height / 2.0
		_add_collider(size, at)
		Shapes.add(self, Shapes.box(size), Shapes.paint(Color("ccb88f").darkened(0.2 * (step % 2))), at)


## The first of a row of like tiles draws them all as one box.
func _draw_run(tile: Vector3i, bottom: float, top: float, material: Material) -> void:
	if _letter(tile + Vector3i.LEFT) == _letter(tile):
		return
	var count := 1
	while _letter(tile + Vector3i.RIGHT * count) == _letter(tile):
		count += 1
	var middle := Vector3(tile) * TILE + Vector3((count - 1) * TILE, bottom + top, 0) / 2.0
	Shapes.add(self, Shapes.box(Vector3(count * TILE, top - bottom, TILE)), material, middle)


func _add_stone(size: Vector3, at: Vector3) -> void:
	_add_collider(size, at)
	Shapes.add(self, Shapes.box(size), STONE, at)


func _add_collider(size: Vector3, at: Vector3) -> void:
	var shape := Shapes.collider(size)
	shape.position = at
	_solid.add_child(shape)
