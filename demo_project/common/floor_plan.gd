@tool
extends NavigationRegion3D
## Builds a level from a plan drawn in text, and bakes its navigation mesh.

const Door := preload("res://common/door.gd")
const Shapes := preload("res://common/shapes.gd")

## Metres on each side of a tile. The first tile's centre is at the origin.
const TILE := 2.0
const WALL_HEIGHT := 2.4
const FLOOR_COLOURS: Array[Color] = [Color("4d566b"), Color("485064")]
## The size and colour of what each letter stands for. A low crate hides only somebody who crouches.
const BLOCKS: Dictionary[String, Array] = {
	"#": [Vector3(TILE, WALL_HEIGHT, TILE), Color("262c3d")],
	"C": [Vector3(1.8, 2.1, 1.8), Color("7a5c3e")],
	"c": [Vector3(1.8, 1.15, 1.8), Color("a8835a")],
}

## One letter for each tile: `#` is a wall, `D` a door, `C` a tall crate and `c` a low one.
@export_multiline var plan := ""


func _ready() -> void:
	var rows := plan.split("\n")
	var size := Vector3(rows[0].length() * TILE, 1.0, rows.size() * TILE)
	var ground := StaticBody3D.new()
	ground.position = Vector3(size.x - TILE, -size.y, size.z - TILE) / 2.0
	Shapes.fill(ground, size, FLOOR_COLOURS[0]).material_override = _tiles(size)
	add_child(ground)
	_build("#Cc", rows)
	bake_navigation_mesh(false)
	# Doors open for everybody, so they come after the bake.
	_build("D", rows)


func _build(letters: String, rows: PackedStringArray) -> void:
	for z in rows.size():
		for x in rows[z].length():
			var letter := rows[z][x]
			if letter in letters:
				var piece := _door(rows[z][x - 1] == "#") if letter == "D" else _block(letter)
				piece.position += Vector3(x, 0, z) * TILE
				add_child(piece)


func _block(letter: String) -> Node3D:
	var size: Vector3 = BLOCKS[letter][0]
	var block := StaticBody3D.new()
	block.position.y = size.y / 2.0
	Shapes.fill(block, size, BLOCKS[letter][1])
	return block


func _door(faces_south: bool) -> Node3D:
	var door := Door.new(Vector3(TILE, WALL_HEIGHT - 0.2, 0.3))
	door.rotation.y = 0.0 if faces_south else PI / 2.0
	return door


func _tiles(size: Vector3) -> Material:
	var checks := Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	for index in 4:
		checks.set_pixel(index % 2, index >> 1, FLOOR_COLOURS[int(index in [1, 2])])
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(checks)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE / (2.0 * TILE)
	material.uv1_offset = size / (4.0 * TILE)
	return material
