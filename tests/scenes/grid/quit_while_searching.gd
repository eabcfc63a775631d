extends SceneTree
## Quits with more searches queued than there are workers.


func _initialize() -> void:
	await physics_frame
	var grid := WitsGrid.new()
	grid.size = Vector2i(1000, 1000)
	grid.set_cost(Vector2i.ONE, 0.1)
	for i in 50:
		grid.query_path_async(self, Vector2i.ZERO, Vector2i(999, 999), null)
	quit(7)
