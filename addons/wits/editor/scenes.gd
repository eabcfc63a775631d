@tool
extends RefCounted
## The scenes that are open in the editor, in front or not.

const _Parts := preload("parts.gd")


## [param root] may be one itself.
static func get_brains(root: Node) -> Array[Node]:
	var brains := root.find_children("*", "AIBrain", true, false)
	if root is AIBrain:
		brains.push_front(root)
	return brains


## The trees, profiles and grids that brains have, each once.
static func get_brains_resources(roots: Array[Node] = EditorInterface.get_open_scene_roots()) -> Array[Resource]:
	var resources: Dictionary[Resource, bool] = {}
	for root in roots:
		for brain: AIBrain in get_brains(root):
			for resource: Resource in [brain.behavior, brain.profile, brain.grid]:
				if resource:
					resources[resource] = true
	return resources.keys()


## A brain with a body that runs [param tree], itself or as a subtree. One at or under the selection comes first, and
## then one of the scene in front. Null if there is none.
static func find_brain(tree: BehaviorTreeResource) -> AIBrain:
	var tops := EditorInterface.get_selection().get_selected_nodes()
	if EditorInterface.get_edited_scene_root():
		tops.append(EditorInterface.get_edited_scene_root())
	var searched: Dictionary[Resource, bool] = {}
	for top: Node in tops + EditorInterface.get_open_scene_roots():
		for brain: AIBrain in get_brains(top):
			if brain.owner and _leads_to(brain.behavior, tree, searched):
				return brain
	return null


## Null if [param node] is in no open scene.
static func root_of(node: Node) -> Node:
	for root in EditorInterface.get_open_scene_roots():
		if root == node or root.is_ancestor_of(node):
			return root
	return null


static func _leads_to(from: Resource, tree: BehaviorTreeResource, searched: Dictionary[Resource, bool]) -> bool:
	if from is not BehaviorTreeResource or searched.has(from):
		return false
	searched[from] = true
	var walk := _Parts.walk(from)
	return tree in walk.parts or walk.links.any(_leads_to.bind(tree, searched))
