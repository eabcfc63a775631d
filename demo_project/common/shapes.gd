@tool
extends RefCounted
## Plain shapes, since the demo has no imported art.


## Gives `body` a box that is both solid and seen.
static func fill(body: CollisionObject3D, size: Vector3, colour: Color) -> MeshInstance3D:
	body.add_child(collider(size))
	var box := BoxMesh.new()
	box.size = size
	var look := painted(box, colour)
	body.add_child(look)
	return look


static func collider(size: Vector3) -> CollisionShape3D:
	var box := BoxShape3D.new()
	box.size = size
	var shape := CollisionShape3D.new()
	shape.shape = box
	return shape


static func painted(mesh: Mesh, colour: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = colour
	var look := MeshInstance3D.new()
	look.mesh = mesh
	look.material_override = material
	return look


## A ring on the floor that spreads to `radius` and fades: how far a noise carries.
static func ripple(parent: Node, at: Vector3, radius: float) -> void:
	var torus := TorusMesh.new()
	torus.inner_radius = 0.98
	torus.rings = 48
	torus.ring_segments = 3
	var ring := painted(torus, Color(1, 1, 1, 0.5))
	var material: StandardMaterial3D = ring.material_override
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	ring.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	ring.position = Vector3(at.x, 0.05, at.z)
	parent.add_child(ring)
	var spread := ring.create_tween().set_parallel()
	spread.tween_property(ring, "scale", Vector3(radius, 1, radius), 0.5)
	spread.tween_property(material, "albedo_color:a", 0.0, 0.5)
	spread.chain().tween_callback(ring.queue_free)
