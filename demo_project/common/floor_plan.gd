@tool
extends NavigationRegion3D
## Builds a level from a plan drawn in text, and bakes its navigation mesh.

const Door := preload("res://common/door.gd")
const Shapes := preload("res://common/shapes.gd")
const Torch := preload("res://common/torch.gd")

## Meters on each side of a tile. The first tile's center is at the origin.
const TILE := 2.0
const WALL_HEIGHT := 2.4
const SLABS := Vector2i(8, 6)
## The size and material of what each letter stands for. A low crate hides only somebody who crouches.
const BLOCKS: Dictionary[String, Array] = {
	"#": [Vector3(TILE, WALL_HEIGHT, TILE), preload("res://common/wall.tres")],
	"C": [Vector3(1.8, 2.1, 1.8), preload("res://common/tall_crate.tres")],
	"c": [Vector3(1.8, 1.15, 1.8), preload("res://common/low_crate.tres")],
}

## One letter for each tile: `#` is a wall, `D` a door, `C` a tall crate, `c` a low one, and `t` a torch on the wall to
## its north.
@export_multiline var plan := ""


func _ready() -> void:
	var rows := plan.split("\n")
	var size := Vector3(rows[0].length() * TILE, 1.0, rows.size() * TILE)
	var ground := StaticBody3D.new()
	ground.position = Vector3(size.x - TILE, -size.y, size.z - TILE) / 2.0
	ground.add_child(Shapes.collider(size))
	add_child(ground)
	_pave(Vector2(size.x, size.z))
	_build("#Cct", rows)
	bake_navigation_mesh(false)
	# Doors open for everybody, so they come after the bake.
	_build("D", rows)


## In slabs, because each light draws the whole of every mesh that it touches.
func _pave(size: Vector2) -> void:
	var slab := PlaneMesh.new()
	slab.size = size / Vector2(SLABS)
	for z in SLABS.y:
		for x in SLABS.x:
			var at := Vector2(x, z) * slab.size + (slab.size - Vector2.ONE * TILE) / 2.0
			var look := Shapes.add(self, slab, preload("res://common/floor.tres"), Vector3(at.x, 0, at.y))
			look.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _build(letters: String, rows: PackedStringArray) -> void:
	for z in rows.size():
		for x in rows[z].length():
			if rows[z][x] in letters:
				var piece := _make(rows[z][x], rows[z][x - 1] == "#")
				piece.position += Vector3(x, 0, z) * TILE
				add_child(piece)


func _make(letter: String, has_wall_to_west: bool) -> Node3D:
	var piece: Node3D
	match letter:
		"t":
			piece = Torch.new()
			piece.position.z = 0.25 - TILE / 2.0
		"D":
			piece = Door.new(Vector3(TILE, WALL_HEIGHT - 0.2, 0.3))
			piece.rotation.y = 0.0 if has_wall_to_west else PI / 2.0
		_:
			var size: Vector3 = BLOCKS[letter][0]
			piece = StaticBody3D.new()
			piece.position.y = size.y / 2.0
			Shapes.fill(piece as StaticBody3D, size, BLOCKS[letter][1])
	return piece
