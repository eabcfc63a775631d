extends RefCounted
## A level's colliders, the same in 3D and 2D. Points are in meters with Y up, and 2D is level ground.

## The physics layer of the stand-ins, which nothing here meets.
const STAND_IN_LAYER := 1 << 31
const ALL_LAYERS := STAND_IN_LAYER - 1
## A surface whose normal rises less than this is a wall.
const STEEP := 0.6

var is_flat: bool

var _pixels: Vector2
var _state: Object
var _ray: RefCounted
var _overlap: RefCounted


class _Hit:
	var position: Vector3
	var normal: Vector3
	var collider: Node

	func is_wall() -> bool:
		return absf(normal.y) < STEEP


## [param node] is any 2D or 3D node of the level.
func _init(node: Node, mask := ALL_LAYERS) -> void:
	is_flat = node is Node2D
	var across: float = ProjectSettings.get_setting("wits/2d/pixels_per_metre")
	_pixels = Vector2(across, across * ProjectSettings.get_setting("wits/2d/vertical_scale"))
	if is_flat:
		_state = node.get_world_2d().direct_space_state
		_ray = PhysicsRayQueryParameters2D.new()
		_overlap = PhysicsShapeQueryParameters2D.new()
		_overlap.shape = CircleShape2D.new()
	else:
		_state = node.get_world_3d().direct_space_state
		_ray = PhysicsRayQueryParameters3D.new()
		_overlap = PhysicsShapeQueryParameters3D.new()
		_overlap.shape = CylinderShape3D.new()
	_ray.collision_mask = mask & ALL_LAYERS
	_overlap.collision_mask = mask & ALL_LAYERS


## A Vector3, or a Vector2 in pixels.
func to_world(point: Vector3) -> Variant:
	if is_flat:
		return Vector2(point.x, point.z) * _pixels
	return point


func from_world(place: Variant) -> Vector3:
	return Vector3(place.x / _pixels.x, 0.0, place.y / _pixels.y) if is_flat else place


func describe_length(metres: float) -> String:
	return "%d px" % roundi(metres * _pixels.x) if is_flat else String.num(metres, 2).trim_suffix(".0") + " m"


## Null if nothing is in the way. A collider that the ray starts in is not.
func cast(from: Vector3, to: Vector3) -> _Hit:
	if from.is_equal_approx(to) or is_flat and to_world(from) == to_world(to):
		return null
	_ray.from = to_world(from)
	_ray.to = to_world(to)
	var found: Dictionary = _state.intersect_ray(_ray)
	if not found:
		return null
	var hit := _Hit.new()
	hit.collider = found.collider as Node
	hit.position = from_world(found.position)
	if is_flat:
		hit.position.y = from.y
		hit.normal = Vector3(found.normal.x * _pixels.x, 0.0, found.normal.y * _pixels.y).normalized()
	else:
		hit.normal = found.normal
	return hit


## The ground from [param above] over [param point] to [param below] under it, or else the point.
func find_ground(point: Vector3, above: float, below: float) -> Vector3:
	var hit := cast(point + Vector3.UP * above, point + Vector3.DOWN * below)
	return hit.position if hit else point


## Whether a collider is at [param feet], or within [param depth] under them.
func has_floor(feet: Vector3, depth: float) -> bool:
	return cast(feet + Vector3.UP, feet + Vector3.DOWN * depth) != null


## What an upright cylinder between two heights over [param feet] touches. Each has a [code]collider[/code].
func overlap(feet: Vector3, radius: float, bottom: float, top: float) -> Array[Dictionary]:
	var radius_now := maxf(radius, 0.01) * (_pixels.y if is_flat else 1.0)
	if not is_equal_approx(_overlap.shape.radius, radius_now):
		_overlap.shape.radius = radius_now
	if is_flat:
		_overlap.transform = Transform2D(0.0, to_world(feet))
	else:
		var height := maxf(top - bottom, 0.01)
		if not is_equal_approx(_overlap.shape.height, height):
			_overlap.shape.height = height
		_overlap.transform = Transform3D(Basis.IDENTITY, feet + Vector3.UP * (bottom + top) / 2.0)
	return _state.intersect_shape(_overlap, 1)
