@tool
extends Node
## The selected 3D agent's jumps, air space or turning circles, as meshes in world space.
##
## Jumps and air space take many physics queries, so they are found only once the edits pause.

const _Rules := preload("../rules.gd")
const _Figures := preload("figures.gd")

const PAUSE_SECONDS := 0.25
const TILE_OPACITY := 0.22
## Meters.
const ARROW := 0.3
const TILE_GAP := 0.04
const CIRCLE_LIFT := Vector3(0, 0.1, 0)

## The agent on show, and what [code]preview_locomotion[/code] gave for it.
var brain: AIBrain
var found := {}

var _body: Node3D
var _regions: Array[NavigationRegion3D] = []
var _pause := Timer.new()
var _meshes: Dictionary[Color, Mesh] = {}
## What the jumps were found from, and what was seen in the last frame.
var _jump_inputs := []
var _pose: Transform3D
var _settings := []
## The vehicle's front, in the body's space.
var _front := Vector3.FORWARD


func _ready() -> void:
	_pause.one_shot = true
	_pause.timeout.connect(_find)
	add_child(_pause)
	set_process(false)


func _process(_delta: float) -> void:
	if not _is_in_scene():
		_select(null)
	elif _body.global_transform != _pose or _settings_of(brain.locomotion) != _settings:
		_pose = _body.global_transform
		_settings = _settings_of(brain.locomotion)
		# A gizmo goes along with its node, but jumps and air belong to the level.
		_body.update_gizmos()
		_pause.start(PAUSE_SECONDS)


## Call it after each edit and each change of selection. [param nodes] are those of the scene that have a figure.
func refresh(nodes: Array[Node]) -> void:
	_regions.assign(nodes.filter(func(node: Node) -> bool: return node is NavigationRegion3D))
	for region in _regions:
		for news: Signal in [region.bake_finished, region.navigation_mesh_changed]:
			if not news.is_connected(_find_soon):
				news.connect(_find_soon)
	var is_chosen := func(node: Node) -> bool:
		return node is AIBrain and node.get_parent() is Node3D and _Figures.is_selected(node)
	var index := nodes.find_custom(is_chosen)
	var chosen: AIBrain = nodes[index] if index >= 0 else null
	if not _is_in_scene() or chosen != brain:
		_select(chosen)
	_find_soon()


## What to draw for [param body], by color.
func meshes_of(body: Node3D) -> Dictionary[Color, Mesh]:
	if not _is_in_scene() or body != _body:
		return {}
	if found.get("turn_radius"):
		return {_Figures.LOCOMOTION: _mesh(Mesh.PRIMITIVE_LINES, _circles(found.turn_radius))}
	return _meshes


func _select(chosen: AIBrain) -> void:
	if is_instance_valid(_body):
		_body.update_gizmos()
	brain = chosen
	_body = chosen.get_parent() if chosen else null
	found = {}
	_meshes = {}
	_jump_inputs = []
	set_process(chosen != null)


func _is_in_scene() -> bool:
	return is_instance_valid(brain) and brain.is_inside_tree() and brain.get_parent() == _body


func _find_soon() -> void:
	if _is_in_scene():
		_pause.start(PAUSE_SECONDS)


func _find() -> void:
	if not _is_in_scene() or is_zero_approx(_body.global_basis.determinant()):
		return
	var regions: Array[NavigationRegion3D] = []
	regions.assign(_regions.filter(func(it: Variant) -> bool: return is_instance_valid(it) and it.is_inside_tree()))
	var walks := brain.locomotion and brain.locomotion.kind == WitsLocomotion.KIND_WALK
	var inputs := _inputs_of_jumps(regions) if walks else []
	if walks and inputs == _jump_inputs:
		return
	_jump_inputs = inputs
	found = _Rules.preview_locomotion(brain, regions)
	_front = _body.global_basis.inverse() * found.get("forward", Vector3.FORWARD)
	_meshes = {}
	if found.get("jumps"):
		_meshes[_Figures.LOCOMOTION] = _mesh(Mesh.PRIMITIVE_LINES, _arcs(found.jumps))
	elif found.get("air"):
		_meshes[Color(_Figures.LOCOMOTION, TILE_OPACITY)] = _mesh(Mesh.PRIMITIVE_TRIANGLES, _slice(found.air))
	_body.update_gizmos()


## Where the body stands is not among them.
func _inputs_of_jumps(regions: Array[NavigationRegion3D]) -> Array:
	var inputs := [_settings_of(brain.locomotion), _body.scale, _body.get(&"collision_mask")]
	for child in _body.get_children():
		if child is CollisionShape3D:
			inputs.append([child.transform, child.disabled, _settings_of(child.shape)])
		elif child is NavigationAgent3D:
			inputs.append(child.navigation_layers)
	for region in regions:
		var corners := hash(region.navigation_mesh.get_vertices()) if region.navigation_mesh else 0
		inputs.append([region.global_transform, region.enabled, region.navigation_layers, corners])
	return inputs


func _settings_of(resource: Resource) -> Array:
	var values := []
	for property: Dictionary in resource.get_property_list() if resource else []:
		if property.usage & PROPERTY_USAGE_STORAGE:
			values.append(resource.get(property.name))
	return values


## Each arc has an arrowhead on its way down, so one that is jumped both ways has two.
func _arcs(jumps: Array) -> PackedVector3Array:
	var ends := PackedVector3Array()
	for arc: PackedVector3Array in jumps:
		for index in arc.size() - 1:
			ends.append_array([arc[index], arc[index + 1]])
		ends.append_array(_arrowhead(arc[-3], arc[-2]))
	return ends


## A tile for each free cube at the body's height, or at the nearest height where there is air. All the cubes at once
## would hide each other and the level.
func _slice(cubes: Array) -> PackedVector3Array:
	# The cubes are where the collider's middle can be.
	var shapes := _body.find_children("*", "CollisionShape3D", false, false)
	var at: Vector3 = (shapes[0] if shapes else _body).global_position
	var nearest := Vector3.INF
	for cube: AABB in cubes:
		var inside := cube.grow(-TILE_GAP)
		var point := at.clamp(inside.position, inside.end)
		if point.distance_squared_to(at) < nearest.distance_squared_to(at):
			nearest = point
	var corners := PackedVector3Array()
	for cube: AABB in cubes:
		if cube.position.y < nearest.y and nearest.y < cube.end.y:
			var tile := cube.grow(-TILE_GAP)
			var low := Vector3(tile.position.x, nearest.y, tile.position.z)
			var across := Vector3.RIGHT * tile.size.x
			var along := Vector3.BACK * tile.size.z
			corners.append_array([low, low + across, low + along, low + across, low + across + along, low + along])
	return corners


func _circles(radius: float) -> PackedVector3Array:
	var ahead := (_body.global_basis * _front).slide(Vector3.UP).normalized()
	var ends := PackedVector3Array()
	for point in _Figures.turning_circles(radius):
		ends.append(_body.global_position + CIRCLE_LIFT + ahead * point.x + ahead.cross(Vector3.UP) * point.y)
	return ends


## Four barbs, so that it reads from above and from the side.
func _arrowhead(from: Vector3, tip: Vector3) -> PackedVector3Array:
	var back := tip.direction_to(from) * ARROW
	var side := back.cross(Vector3.UP).normalized() * ARROW / 3
	var over := back.cross(side).normalized() * ARROW / 3
	return [tip, tip + back + side, tip, tip + back - side, tip, tip + back + over, tip, tip + back - over]


func _mesh(primitive: Mesh.PrimitiveType, points: PackedVector3Array) -> Mesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(primitive, arrays)
	return mesh
