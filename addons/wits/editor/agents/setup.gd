@tool
extends RefCounted
## Gives a character the nodes that it lacks, in one step of the undo history.

const _Look := preload("../look.gd")
const _Pixels := preload("../pixels.gd")

## The presets that are on the player's side.
const ALLIES: Array[String] = ["companion"]
## Meters.
const HEIGHT := 1.8
const RADIUS := 0.4
## Within the 10 px that a [NavigationPolygon] is baked for by default.
const RADIUS_2D := 0.3
## As parts of its height.
const EYES := 0.9
const CHEST := 0.7


static func child_of(node: Node, type: String) -> Node:
	return node.find_children("*", type, false, false).pop_front()


static func is_target(node: Node) -> bool:
	return _has(node, "WitsTarget") or _has(node, "WitsTarget2D")


## [param preset] is the name of the one that [param tree] was copied from.
static func make_agent(body: Node, tree: BehaviorTreeResource, preset: String) -> void:
	var nodes: Array[Node] = []
	var has_collider := ["CollisionShape3D", "CollisionPolygon3D", "CollisionShape2D", "CollisionPolygon2D"].any(
		func(type: String) -> bool: return child_of(body, type) != null
	)
	if (body is CharacterBody3D or body is CharacterBody2D) and not has_collider:
		nodes.append(_collider(body))
	if body is Node3D:
		nodes.append_array(_missing(body, {"NavigationAgent3D": 0.0, "PerceptionSensor": EYES}))
	elif body is Node2D:
		nodes.append_array(_missing(body, {"NavigationAgent2D": 0.0, "WitsSensor2D": EYES}))
	var brain := AIBrain.new()
	brain.behavior = tree
	var locomotion := _Look.addon_path("presets/locomotion/%s.tres" % preset)
	if ResourceLoader.exists(locomotion):
		brain.locomotion = load(locomotion).duplicate()
	for node in nodes:
		if preset in ALLIES and (node is PerceptionSensor or node is WitsSensor2D):
			node.faction = &"player"
			# It faces where the leader goes, and must notice an enemy on any side.
			node.field_of_view = 360.0
	nodes.append(brain)
	_add("Make Agent", body, nodes)
	# What comes next is in its Inspector: the patrol route, and the button that opens the tree.
	EditorInterface.get_selection().clear()
	EditorInterface.edit_node(brain)


static func make_target(body: Node) -> void:
	var nodes: Array[Node]
	if body is Node3D:
		nodes = _missing(body, {"WitsTarget": CHEST, "NoiseEmitter": 0.0})
	else:
		nodes = _missing(body, {"WitsTarget2D": CHEST, "WitsNoiseEmitter2D": 0.0})
	for node in nodes:
		if node is NoiseEmitter or node is WitsNoiseEmitter2D:
			node.auto_footsteps = true
	_add("Make Target", body, nodes)


static func _has(node: Node, type: String) -> bool:
	return not node.find_children("*", type, true, false).is_empty()


## [param heights] gives each class its place on the body, or 0 for the origin. In 2D any other is its middle.
static func _missing(body: Node, heights: Dictionary[String, float]) -> Array[Node]:
	var nodes: Array[Node] = []
	for type in heights:
		if not _has(body, type):
			var node: Node = ClassDB.instantiate(type)
			if heights[type] > 0 and body is Node2D:
				# A 2D body's origin may be at its feet, where the floor hides it.
				var collider := child_of(body, "CollisionShape2D") as Node2D
				node.position = collider.position if collider else Vector2.ZERO
			elif heights[type] > 0:
				var bounds := _bounds(body)
				node.position.y = snappedf(bounds.position.y + bounds.size.y * heights[type], 0.01)
			nodes.append(node)
	return nodes


## Those of its collider, or else of its mesh, or else of a person who stands on the origin.
static func _bounds(body: Node3D) -> AABB:
	var collider := child_of(body, "CollisionShape3D") as CollisionShape3D
	var mesh := child_of(body, "MeshInstance3D") as MeshInstance3D
	if collider and collider.shape:
		return collider.transform * collider.shape.get_debug_mesh().get_aabb()
	if mesh and mesh.mesh:
		return mesh.transform * mesh.get_aabb()
	return AABB(Vector3.ZERO, Vector3(0, HEIGHT, 0))


static func _collider(body: Node) -> Node:
	if body is Node2D:
		var circle := CollisionShape2D.new()
		circle.shape = CircleShape2D.new()
		circle.shape.radius = RADIUS_2D * _Pixels.in_a_metre().x
		return circle
	var bounds := _bounds(body)
	var capsule := CollisionShape3D.new()
	capsule.shape = CapsuleShape3D.new()
	capsule.shape.radius = RADIUS
	capsule.shape.height = bounds.size.y
	capsule.position.y = bounds.get_center().y
	return capsule


static func _add(title: String, body: Node, nodes: Array[Node]) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(title, UndoRedo.MERGE_DISABLE, body)
	for node in nodes:
		history.add_do_method(body, &"add_child", node, true)
		history.add_do_property(node, &"owner", EditorInterface.get_edited_scene_root())
		history.add_do_reference(node)
		history.add_undo_method(body, &"remove_child", node)
	history.commit_action()
