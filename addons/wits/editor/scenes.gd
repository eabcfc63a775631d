@tool
extends RefCounted
## The scenes that are open in the editor, in front or not.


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


## Null if [param node] is in no open scene.
static func root_of(node: Node) -> Node:
	for root in EditorInterface.get_open_scene_roots():
		if root == node or root.is_ancestor_of(node):
			return root
	return null
