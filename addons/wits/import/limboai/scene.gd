@tool
extends RefCounted
## Plans the change from a scene's [code]BTPlayer[/code]s to brains. All go at once, since its scripts then name the
## brains' class.

const _Job := preload("../job.gd")
const _SceneChange := preload("../scene_change.gd")
const _Scope := preload("scope.gd")
const _Trees := preload("trees.gd")
const _Player := preload("runtime/player.gd")

## What a brain takes over unchanged.
const KEPT: Array[StringName] = [
	&"active",
	&"agent_node",
	&"update_mode",
	&"process_mode",
	&"process_priority",
	&"process_physics_priority",
	&"editor_description"
]


## Also true for the editor's stand-in for one, and for a brain on which an inherited scene still sets LimboAI's tree.
static func is_player(node: Node) -> bool:
	if not is_instance_valid(node):
		return false
	if node is MissingNode:
		return (node as MissingNode).original_class == "BTPlayer"
	return node.is_class("BTPlayer") or (node.get_script() == _Player and node.get(&"behavior_tree") != null)


static func plan(job: _Job, chosen: Node) -> _SceneChange:
	var root := chosen.owner if chosen.owner else chosen.get_parent()
	if not root:
		job.fail("`%s` is the root of its scene. Put it under the body that it controls." % chosen.name)
		return null
	var nodes: Array[Node] = root.find_children("*", "", true, false).filter(
		func(node: Node) -> bool: return node.owner == root or node == chosen
	)
	var change := _SceneChange.new()
	change.replaces = true
	var trees := _Trees.new(job)
	for player: Node in nodes.filter(is_player):
		var values := _values(job, trees, player, root)
		if player is AIBrain:
			change.brains[player] = player
			change.set_values_of(player, values.merged({&"behavior_tree": null, &"blackboard_plan": null}))
		elif _is_inherited(player, root):
			job.fail("`%s` comes from the scene that this one inherits. Convert it there first." % player.name)
		else:
			change.brains[player] = _brain(job, player, values)
	for node: Node in nodes + [root]:
		var script: Script = node.get_script()
		if not script or is_player(node) or job.failure:
			continue
		if script.is_built_in() and "BTPlayer" in script.source_code:
			job.problem(node.name, "its built-in script uses BTPlayer. Change that to WitsLimboPlayer.")
		var path := trees.scripts.convert_user(script.resource_path)
		if path and path != script.resource_path and not job.failure:
			change.set_script_of(node, load(path))
	job.suggest("Convert the scenes that inherit or instantiate this one, and see to other scripts that name BTPlayer.")
	return change


static func _brain(job: _Job, player: Node, values: Dictionary) -> AIBrain:
	var brain := AIBrain.new()
	brain.set_script(_Player)
	brain.movement = AIBrain.MOVEMENT_MANUAL
	brain.turning = AIBrain.TURNING_NONE
	for property in KEPT:
		if player.get(property) != null:
			brain.set(property, player.get(property))
	for property: StringName in values:
		_Job.assign(brain, property, values[property])
	if player.get_script():
		job.problem(player.name, "its own script was left out. Make that extend WitsLimboPlayer, and attach it.")
	return brain


## The brain's tree, and the values in which the player's plan differs from the tree's.
static func _values(job: _Job, trees: _Trees, player: Node, root: Node) -> Dictionary:
	var body := player.get_parent()
	var agent := player.get_node_or_null(player.get(&"agent_node") if player.get(&"agent_node") else ^"..")
	trees.scene_root = body.get_path_to(root)
	trees.agent = body.get_path_to(agent if agent else body)
	var values := {&"scene_root_node": player.get_path_to(root)}
	var source: Resource = player.get(&"behavior_tree")
	if source and not source.resource_path:
		job.fail("the tree of `%s` has never been saved. Save the scene first." % player.name)
	var tree := trees.convert_tree(source.resource_path) if source and not job.failure else null
	if not tree:
		return values
	values[&"behavior"] = tree
	var own := _Scope.new()
	own.add_plan(_stored(player.get(&"blackboard_plan")))
	for variable in own.planned:
		var key := WitsImportedBlackboard.key_of(variable)
		var value: Variant = own.planned[variable]
		if value is NodePath and own.finds_nodes and player.has_node(value):
			value = root.get_path_to(player.get_node(value))
		if tree.blackboard.has(key):
			values["blackboard/" + key] = value
	values[&"bound_properties"] = own.bindings
	return values


static func _stored(resource: Resource) -> Dictionary:
	var stored := {}
	for property in resource.get_property_list() if resource else [] as Array[Dictionary]:
		if property.usage & PROPERTY_USAGE_STORAGE:
			stored[property.name] = resource.get(property.name)
	return stored


static func _is_inherited(node: Node, root: Node) -> bool:
	var scene: PackedScene = load(root.scene_file_path) if root.scene_file_path else null
	var base := scene.get_state().get_base_scene_state() if scene else null
	while base:
		for index in base.get_node_count():
			if String(base.get_node_path(index)).trim_prefix("./") == String(root.get_path_to(node)):
				return true
		base = base.get_base_scene_state()
	return false
