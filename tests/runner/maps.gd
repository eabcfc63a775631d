@tool
extends RefCounted
## The navigation servers, reached by name so that the runner compiles on a template that has no 3D.


## Each server, with its map of the root viewport.
static func of(root: Window) -> Dictionary[Object, RID]:
	var maps: Dictionary[Object, RID] = {NavigationServer2D: root.world_2d.navigation_map}
	if Engine.has_singleton(&"NavigationServer3D"):
		maps[Engine.get_singleton(&"NavigationServer3D")] = root.get(&"world_3d").navigation_map
	return maps
