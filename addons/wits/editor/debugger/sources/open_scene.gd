@tool
extends "source.gd"
## The scene that is being edited: its agents as they are set up.

const _Figures := preload("../../viewport/figures.gd")
const _Pixels := preload("../../pixels.gd")
const _Rules := preload("../../rules.gd")

const KEY_PREFIX := "blackboard/"


func _init() -> void:
	title = "Open scene"


func get_agents(_time: float) -> Array[Dictionary]:
	var agents: Array[Dictionary] = []
	for brain in _find(EditorInterface.get_edited_scene_root(), ["AIBrain"]):
		agents.append(_describe(brain))
	return agents


func get_agent(id: int, _time: float) -> Dictionary:
	var brain := instance_from_id(id) as AIBrain
	if not brain or not brain.is_inside_tree():
		return {}
	var values: Array[Dictionary] = []
	for property in brain.get_property_list():
		var path: String = property.name
		if path.begins_with(KEY_PREFIX):
			values.append({"key": path.trim_prefix(KEY_PREFIX), "value": brain.get(path), "is_editable": false})
	return _describe(brain).merged({"behavior": brain.behavior, "values": values})


func get_scenery(_space: int, _time: float) -> Dictionary:
	var root := EditorInterface.get_edited_scene_root()
	var outline := PackedVector2Array()
	for region in _find(root, ["NavigationRegion3D", "NavigationRegion2D"]):
		outline.append_array(_borders_of(region))
	var grids: Array[WitsGrid] = []
	for brain: AIBrain in _find(root, ["AIBrain"]):
		if brain.grid and brain.grid not in grids:
			grids.append(brain.grid)
			outline.append_array(_walls_of(brain.grid, brain.get_parent() is Node2D))
	var figures: Array[Dictionary] = []
	for target in _find(root, ["WitsTarget", "WitsTarget2D"]):
		if _find(target.get_parent(), ["AIBrain"]).is_empty():
			figures.append({"name": target.get_parent().name, "position": _place_of(target)})
	return {"outline": outline, "figures": figures}


func _describe(brain: AIBrain) -> Dictionary:
	var root := EditorInterface.get_edited_scene_root()
	var body := brain if brain == root else brain.get_parent()
	var problems := brain.get_warnings()
	var cones := PackedFloat32Array()
	for sensor in _find(body, ["PerceptionSensor", "WitsSensor2D"]):
		var eyes := _place_of(sensor)
		problems.append_array(sensor.get_warnings())
		cones.append_array([eyes.x, eyes.y, _heading_of(sensor), sensor.sight_range, deg_to_rad(sensor.field_of_view)])
	return {
		"id": brain.get_instance_id(),
		"name": String(body.name),
		"path": String(root.get_path_to(body)),
		"space": 0,
		"state": "",
		"target": "",
		"awareness": 0,
		"level": 0,
		"cost": 0.0,
		"position": _place_of(body),
		"heading": _heading_of(body),
		"cones": cones,
		"route": PackedVector2Array(_Figures.waypoints_of(brain).map(_from_above)),
		"target_position": Vector2.INF,
		"sees_target": false,
		"problems": problems,
	}


## The edges that only one polygon has.
func _borders_of(region: Node) -> PackedVector2Array:
	var mesh: Resource = region.get(&"navigation_mesh" if region is Node3D else &"navigation_polygon")
	var edges: Dictionary[Vector2i, bool] = {}
	for index: int in mesh.get_polygon_count() if mesh else 0:
		var corners: PackedInt32Array = mesh.get_polygon(index)
		for place in corners.size():
			var edge := Vector2i(mini(corners[place - 1], corners[place]), maxi(corners[place - 1], corners[place]))
			if not edges.erase(edge):
				edges[edge] = true
	var vertices: Array = Array(region.global_transform * mesh.get_vertices()) if mesh else []
	var lines := PackedVector2Array()
	for edge in edges:
		if edge.x >= 0 and edge.y < vertices.size():
			lines.append_array([_from_above(vertices[edge.x]), _from_above(vertices[edge.y])])
	return lines


func _walls_of(grid: WitsGrid, is_2d: bool) -> PackedVector2Array:
	var unit := _from_above(Vector2.ONE) if is_2d else Vector2.ONE
	return Transform2D.IDENTITY.scaled(unit) * _Rules.find_walls(grid)


func _find(root: Node, classes: PackedStringArray) -> Array[Node]:
	var found: Array[Node] = []
	for type in classes if root else PackedStringArray():
		if root.is_class(type):
			found.append(root)
		found.append_array(root.find_children("*", type, true, false))
	return found


func _place_of(node: Node) -> Vector2:
	return _from_above(node.global_position) if node is Node3D or node is Node2D else Vector2.INF


func _heading_of(node: Node) -> float:
	if node is Node3D:
		return _from_above(-node.global_basis.z).angle()
	return node.global_rotation if node is Node2D else 0.0


func _from_above(point: Variant) -> Vector2:
	if point is Vector3:
		return Vector2(point.x, point.z)
	return point / _Pixels.in_a_metre()
