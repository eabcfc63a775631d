extends RefCounted
## Lets one piece of interface serve the 2D and the 3D levels.


## Where a `Node2D` or a `Node3D` is on the screen.
static func position_of(node: Node) -> Vector2:
	if node is Node2D:
		return (node as Node2D).get_global_transform_with_canvas().origin
	var camera := node.get_viewport().get_camera_3d()
	var seen := camera.to_local((node as Node3D).global_position)
	# What is behind the camera would come out on the wrong side.
	seen.z = minf(seen.z, -1.0)
	return camera.unproject_position(camera.to_global(seen))
