extends SceneTree
## Plays the squads against each other, war after war, and prints a hash of every soldier's state, place and health in
## every frame. Arguments: FRAMES, and the most microseconds that it stalls for at random.


func _initialize() -> void:
	await physics_frame
	var args := OS.get_cmdline_user_args()
	Wits.deterministic = true
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(root.world_3d.navigation_map, false)
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	var level: Node
	var wounded := {}
	for frame in int(args[0]):
		if level == null or level.get_node("Hud").verdict:
			if level:
				level.free()
			paused = false
			Wits.seed += 1
			level = load("res://arena/squad_war.tscn").instantiate()
			root.add_child(level)
		await physics_frame
		if randi() % 50 == 0:
			OS.delay_usec(randi() % (int(args[1]) + 1))
		for soldier in get_nodes_in_group(&"combatants"):
			var brain: AIBrain = soldier.brain
			hashing.update(var_to_bytes([soldier.transform, brain.get_state(), brain.get_value(&"health")]))
			if brain.get_value(&"health") < 100.0:
				wounded[soldier.get_instance_id()] = true
	print("RESULT %d wounded, %s" % [wounded.size(), hashing.finish().hex_encode()])
	level.free()
	quit()
