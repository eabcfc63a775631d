@tool
extends RefCounted
## Plain shapes, since the demo has no imported art.


## Gives `body` a box that is both solid and seen.
static func fill(body: CollisionObject3D, size: Vector3, material: Material) -> void:
	body.add_child(collider(size))
	add(body, box(size), material)


static func collider(size: Vector3) -> CollisionShape3D:
	var solid := BoxShape3D.new()
	solid.size = size
	var shape := CollisionShape3D.new()
	shape.shape = solid
	return shape


static func add(parent: Node, mesh: Mesh, material: Material, at := Vector3.ZERO) -> MeshInstance3D:
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.material_override = material
	look.position = at
	parent.add_child(look)
	return look


static func box(size: Vector3) -> Mesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


static func ball(radius: float) -> Mesh:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = radius * 2.0
	mesh.radial_segments = 16
	mesh.rings = 6
	return mesh


## A cylinder or a cone, by the radii of its ends.
static func drum(top: float, bottom: float, height: float, sides := 12) -> Mesh:
	var mesh := CylinderMesh.new()
	mesh.top_radius = top
	mesh.bottom_radius = bottom
	mesh.height = height
	mesh.radial_segments = sides
	mesh.rings = 0
	return mesh


## `glow` keeps that much of the color in the dark.
static func paint(colour: Color, glow := 0.0) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	material.emission_enabled = true
	material.emission = colour * glow
	return material
