extends Node3D
## The time that finding a level's jumps adds to its frames, on the default budget. Argument: building or blocks.

const Levels := preload("res://bench/walking/levels.gd")

const DEFAULT_BUDGET := 2000


func _ready() -> void:
	var generator := Levels.new(1)
	var region := NavigationRegion3D.new()
	generator.region = region
	if OS.get_cmdline_user_args()[1] == "building":
		generator.building(10, 2)
	else:
		generator.blocks(51)
	add_child(region)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var start := Time.get_ticks_usec()
	region.bake_navigation_mesh(false)
	var result := {bake_ms = (Time.get_ticks_usec() - start) / 1000.0, spent_ms = 0.0, worst_ms = 0.0}
	var brain := AIBrain.new()
	add_child(Node3D.new())
	get_child(-1).add_child(brain)
	var idle := INF
	for frame in 120:
		OS.delay_msec(5)
		idle = minf(idle, await frame_ms())
	var legs := WitsLocomotion.new()
	legs.jump_height = 1.5
	legs.jump_distance = 3.0
	legs.drop_height = 4.0
	Wits.budget_usec = DEFAULT_BUDGET
	brain.locomotion = legs
	while brain.get_jumps().is_empty():
		var spent := await frame_ms() - idle
		result.spent_ms += spent
		result.worst_ms = maxf(result.worst_ms, spent)
	result.jumps = brain.get_jumps().size() / 2.0
	result.polygons = region.navigation_mesh.get_polygon_count()
	result.budget_ms = Wits.budget_usec / 1000.0
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()


func frame_ms() -> float:
	var start := Time.get_ticks_usec()
	await get_tree().physics_frame
	return (Time.get_ticks_usec() - start) / 1000.0
