extends RefCounted
## Tracers, lasers, flashes, sparks and rings. Each frees itself when it has faded.

const Shapes := preload("res://common/shapes.gd")

const DANGER := Color(1, 0.2, 0.12)
## Meters.
const ABOVE_FLOOR := 0.05


static func glowing(parent: Node, mesh: Mesh, colour: Color, at := Vector3.ZERO) -> MeshInstance3D:
	var material := Shapes.paint(colour)
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var look := Shapes.add(parent, mesh, material, at)
	look.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	look.reset_physics_interpolation()
	return look


## A line for `stretch` to place.
static func beam(parent: Node, width: float, colour: Color) -> MeshInstance3D:
	var line := glowing(parent, Shapes.box(Vector3(width, width, 1.0)), colour)
	line.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	line.top_level = true
	return line


static func stretch(line: Node3D, from: Vector3, to: Vector3) -> void:
	if not (to - from).cross(Vector3.UP).is_zero_approx():
		var turned := Basis.looking_at(to - from).scaled_local(Vector3(1, 1, from.distance_to(to)))
		line.transform = Transform3D(turned, from.lerp(to, 0.5))


static func shot(parent: Node, from: Vector3, to: Vector3, colour: Color) -> void:
	var line := beam(parent, 0.09, colour)
	stretch(line, from, to)
	_fade(line, 0.25)
	burst(parent, from, 0.4, Color("ffe9a8"))
	sparks(parent, to, colour)


static func burst(parent: Node, at: Vector3, radius: float, colour: Color) -> void:
	var ball := glowing(parent, Shapes.ball(radius), colour, at)
	_fade(ball, 0.15 + radius * 0.1).tween_property(ball, "scale", Vector3.ONE, 0.1).from(Vector3.ONE * 0.3)


static func sparks(parent: Node, at: Vector3, colour: Color, force := 1.0) -> void:
	var spray := CPUParticles3D.new()
	spray.mesh = Shapes.box(Vector3.ONE * 0.13 * sqrt(force))
	spray.material_override = Shapes.paint(colour, 1.0)
	spray.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	spray.amount = ceili(8 * force)
	spray.one_shot = true
	spray.explosiveness = 1.0
	spray.lifetime = 0.4
	spray.direction = Vector3.UP
	spray.spread = 80.0
	spray.initial_velocity_min = 2.0 * force
	spray.initial_velocity_max = 5.0 * force
	spray.position = at
	spray.process_mode = Node.PROCESS_MODE_ALWAYS
	parent.add_child(spray)
	spray.create_tween().tween_callback(spray.queue_free).set_delay(spray.lifetime)


## A ring on the floor that spreads to `radius` and fades: how far a noise carries.
static func ripple(parent: Node, at: Vector3, radius: float) -> void:
	var ring := glowing(parent, _ring(radius), Color(1, 1, 1, 0.3), Vector3(at.x, ABOVE_FLOOR, at.z))
	ring.scale = Vector3(0.1, 1, 0.1)
	ring.reset_physics_interpolation()
	_fade(ring, 0.5).tween_property(ring, "scale", Vector3.ONE, 0.5).set_ease(Tween.EASE_OUT)


## A red ring at the feet of `parent`, which fills in the seconds until a blow or a blast. The caller frees it.
static func warning(parent: Node3D, radius: float, seconds: float) -> Node3D:
	var ring := glowing(parent, _ring(radius), DANGER, Vector3.UP * ABOVE_FLOOR)
	ring.name = "Warning"
	var disc := glowing(ring, Shapes.drum(radius, radius, 0.02, 32), Color(DANGER, 0.35))
	var growth := disc.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	growth.tween_property(disc, "scale", Vector3.ONE, seconds).from(Vector3.ONE * 0.1)
	return ring


static func _ring(radius: float) -> Mesh:
	var torus := TorusMesh.new()
	torus.inner_radius = radius - 0.1
	torus.outer_radius = radius
	torus.rings = 48
	torus.ring_segments = 4
	return torus


## It also fades while the game is paused, or the last shot would hang in the air behind the verdict.
static func _fade(look: MeshInstance3D, seconds: float) -> Tween:
	var fade := look.create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_IN)
	fade.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
	fade.tween_property(look.material_override, "albedo_color:a", 0.0, seconds)
	fade.finished.connect(look.queue_free)
	return fade
