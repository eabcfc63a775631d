extends SceneTree
## Runs errands on generated levels, and prints those that went wrong. Arguments: FIRST_SEED LEVELS ERRANDS_ON_EACH
## [GAIT], where the last is one of those in `errands.gd` or `flat/errands.gd`.

const Errands := preload("res://scenes/walking/errands.gd")
const FlatErrands := preload("res://scenes/flat/errands.gd")


func _initialize() -> void:
	var args := Array(OS.get_cmdline_user_args()).map(func(it): return int(it))
	var arrived := 0
	var faults := 0
	await physics_frame
	for level_seed in range(args[0], args[0] + args[1]):
		var gait := OS.get_cmdline_user_args()[3] if args.size() > 3 else "walk"
		var errands: Node = Errands.new() if gait in Errands.GAITS else FlatErrands.new()
		errands.gait = gait
		root.add_child(errands)
		await errands.run(level_seed, args[2])
		errands.faults.map(func(fault): print(fault))
		arrived += errands.arrived
		faults += errands.faults.size()
		errands.free()
		for frame in 20:
			OS.delay_msec(2)
			await physics_frame
	print("%d arrived, %d did not" % [arrived, faults])
	quit(mini(faults, 1))
