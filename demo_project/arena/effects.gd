extends RefCounted
## Tracers, lasers and flashes.

const Shapes := preload("res://common/shapes.gd")

const FADE_SECONDS := 0.3


static func glowing(mesh: Mesh, colour: Color) -> MeshInstance3D:
	var look := Shapes.painted(mesh, colour)
	var material: StandardMaterial3D = look.material_override
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	look.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	look.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	return look


## A line for `stretch` to place.
static func beam(width: float, colour: Color) -> MeshInstance3D:
	var rod := BoxMesh.new()
	rod.size = Vector3(width, width, 1.0)
	var look := glowing(rod, colour)
	look.top_level = true
	return look


static func stretch(line: Node3D, from: Vector3, to: Vector3) -> void:
	if not (to - from).cross(Vector3.UP).is_zero_approx():
		var turned := Basis.looking_at(to - from).scaled_local(Vector3(1, 1, from.distance_to(to)))
		line.transform = Transform3D(turned, from.lerp(to, 0.5))


static func tracer(parent: Node, from: Vector3, to: Vector3, colour: Color) -> void:
	var line := beam(0.1, colour)
	stretch(line, from, to)
	_fade(parent, line)


static func burst(parent: Node, at: Vector3, radius: float, colour: Color) -> void:
	var ball := glowing(SphereMesh.new(), colour)
	ball.position = at
	ball.scale = Vector3.ONE * radius * 2.0
	_fade(parent, ball)


static func _fade(parent: Node, look: MeshInstance3D) -> void:
	parent.add_child(look)
	var fade := look.create_tween().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_IN)
	fade.tween_property(look.material_override, "albedo_color:a", 0.0, FADE_SECONDS)
	fade.tween_callback(look.queue_free)
