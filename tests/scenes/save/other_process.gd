extends SceneTree
## Another run of the game. Its arguments are one of the methods below, a file that holds that method's argument as
## JSON, and a file for its result.

const Yard := preload("res://scenes/save/yard.gd")


func _initialize() -> void:
	await physics_frame
	Wits.deterministic = true
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(root.world_3d.navigation_map, false)
	var args := OS.get_cmdline_user_args()
	var result = await call(args[0], JSON.parse_string(FileAccess.get_file_as_string(args[1])))
	FileAccess.open(args[2], FileAccess.WRITE).store_string(JSON.stringify(result))
	quit()


## Loads each save into a new yard, and gives the lines of the frames that follow.
func resume(job: Dictionary) -> Array:
	var runs := []
	for save in job.saves:
		Wits.seed = 999
		Wits.budget_usec = job.budget
		var yard := await _new_yard(2)
		await _frames(3 + runs.size())
		yard.put_back(save.places)
		var error := Wits.load_state(save.wits)
		await _frames(job.frames)
		runs.append(yard.lines if error == OK else [error_string(error)])
		yard.free()
	return runs


## A hash of all that happens in a yard. With `hindered`, the process stalls at random.
func play(job: Dictionary) -> Dictionary:
	Wits.seed = job.seed
	Wits.budget_usec = job.budget
	for index in job.get("strays", 0):
		Node.new().free()
	var yard := await _new_yard(job.rounds)
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	for frame in int(job.frames):
		await physics_frame
		if job.hindered and randi() % 50 == 0:
			OS.delay_usec(randi() % 5000)
		hashing.update("\n".join(yard.lines + PackedStringArray(["."])).to_utf8_buffer())
		yard.lines.clear()
	return {hash = hashing.finish().hex_encode(), counts = yard.counts}


## The seconds that a loaded brain stays in its state.
func finish_waiting(job: Dictionary) -> float:
	var brain := AIBrain.new()
	brain.behavior = BehaviorTreeResource.from_json(job.tree)
	root.add_child(brain)
	brain.load_state(job.state)
	var waited := 0
	while brain.get_state() == &"waiting" and waited < 600:
		await physics_frame
		waited += 1
	return waited / 60.0


func restore(job: Dictionary) -> int:
	Engine.print_error_messages = false
	var error := Wits.restore_snapshot(Marshalls.base64_to_raw(job.snapshot))
	Engine.print_error_messages = true
	return error


func _new_yard(rounds: int) -> Yard:
	var yard := Yard.new()
	root.add_child(yard)
	yard.populate(rounds)
	await physics_frame
	return yard


func _frames(count: int) -> void:
	for frame in count:
		await physics_frame
