extends SceneTree
## A game that does everything at random: from its own frame, from signals and from tasks. Arguments: SEED FRAMES GAP,
## where GAP is the mean number of frames between two deeds of its own.
## It prints `RESULT` and a line of JSON. Anything in its `faults` is a bug, and so is a rise in its `memory`.

const Yard := preload("res://scenes/save/yard.gd")
const Grounds := preload("res://scenes/soak/grounds.gd")
const Flat := preload("res://scenes/soak/flat.gd")
const Faults := preload("res://scenes/soak/faults.gd")

const MOST_AGENTS := 8
const SAMPLES := 10
## Played in turn. The level changes at each sample, and at random.
const LEVELS := ["3d", "region", "3d", "grid", "ledges"]
const JUNK := [NAN, INF, -INF, -1.0, 0.0, 1e30, 1e-30, 0.5, 3.0]
const MEDDLER := {kind = "script", path = "res://scenes/soak/meddler.gd"}
const AWAITER := {kind = "script", path = "res://scenes/soak/awaiter.gd"}
## How often each deed is done, against the others.
const ANYWHERE := {
	_swap_tree = 6,
	_restart = 3,
	_pause = 2,
	_resume = 8,
	_junk_property = 8,
	_junk_call = 8,
	_order = 8,
	_doom = 1,
	_save = 3,
	_load = 3,
	_save_brain = 3,
	_load_brain = 3,
	_snapshot = 3,
	_roll_back = 3,
	_teleport = 3,
	_equip = 3,
	_advance = 3,
	_wound = 2,
}
const RESTRUCTURING := {
	_spawn = 14, _free = 4, _reparent = 4, _pool = 4, _drop_part = 2, _bake = 0.3, _shift = 0.5, _change_scene = 0.1
}

var random := RandomNumberGenerator.new()
var yard: Node
var done := {}
## How many agents of each level and class of body were spawned.
var cast := {}

var _faults := Faults.new()
var _trees := []
var _saved := {}
var _pooled: Array[Node] = []
var _depth := 0
var _level := -1
## The engine forbids changing the scene tree while it changes, and freeing what is emitting a signal.
var _may_restructure := false
var _may_free := true


func _initialize() -> void:
	await physics_frame
	var args := OS.get_cmdline_user_args()
	var frames := int(args[1])
	random.seed = int(args[0])
	Wits.deterministic = true
	OS.add_logger(_faults)
	NavigationServer3D.map_set_use_async_iterations(root.world_3d.navigation_map, false)
	NavigationServer2D.map_set_use_async_iterations(root.world_2d.navigation_map, false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	_trees = Yard.presets().map(func(preset): return load(Yard.PRESETS + preset + ".tres"))
	for kind in ["sequence", "parallel", "random_selector"]:
		var children := [MEDDLER, AWAITER, {kind = "wander"}, AWAITER.merged({children = [MEDDLER]}), MEDDLER]
		_trees.append(
			BehaviorTreeResource.from_json(JSON.stringify({wits = 1, root = {kind = kind, children = children}}))
		)
	_change_scene(null)
	var memory := []
	for frame in frames:
		await physics_frame
		if not yard.is_inside_tree():
			continue
		_may_restructure = true
		if random.randi() % int(args[2]) == 0:
			_act(_any_brain())
		yard.lines.clear()
		if (frame + 1) % (frames / SAMPLES) == 0:
			memory.append(_memory())
			if frame + 1 < frames and yard.is_inside_tree():
				_may_restructure = false
				_change_scene(null)
	_may_restructure = false
	_pooled.map(func(body): body.free())
	var thinks: int = Wits.get_stats().thinks
	unload_current_scene()
	var result := {
		faults = _faults.faults,
		complaints = _faults.complaints,
		done = done,
		cast = cast,
		memory = memory,
		thinks = thinks
	}
	print("RESULT ", JSON.stringify(result))
	OS.remove_logger(_faults)
	quit()


func _process(_delta: float) -> bool:
	_may_restructure = false
	return false


## Called from tasks and signals.
func meddle(brain, may_free: bool) -> void:
	if _depth < 3 and random.randi() % 25 == 0 and is_instance_valid(yard) and yard.is_inside_tree():
		var outer := _may_free
		_may_free = outer and may_free
		done.meddled = done.get("meddled", 0) + 1
		_act(brain if is_instance_valid(brain) and random.randi() % 2 else _any_brain())
		_may_free = outer


func _act(brain) -> void:
	var deeds := ANYWHERE.merged(RESTRUCTURING) if _may_restructure and _may_free else ANYWHERE
	var deed: StringName = deeds.keys()[random.rand_weighted(deeds.values())]
	if brain == null and deed not in [&"_spawn", &"_resume"]:
		return
	done[deed] = done.get(deed, 0) + 1
	var could := _may_restructure
	_may_restructure = could and deed not in RESTRUCTURING
	_depth += 1
	call(deed, brain)
	_depth -= 1
	_may_restructure = could


func _pick(items):
	return items[random.randi() % items.size()] if items else null


func _any_brain():
	yard.brains.assign(yard.brains.filter(func(brain): return is_instance_valid(brain)))
	return _pick(yard.brains)


func _place() -> Vector3:
	return Vector3(random.randf_range(-20, 20), 0, random.randf_range(-20, 20))


## Resident memory in KiB where the system tells it, since the engine does not count the extension's; and objects.
func _memory() -> Array:
	var status := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return [
		int(status.get_line().split(" ")[1]) * 4 if status else 0, Performance.get_monitor(Performance.OBJECT_COUNT)
	]


func _change_scene(_brain) -> void:
	_level = (_level + 1) % LEVELS.size()
	yard = Grounds.new(random) if LEVELS[_level] == "3d" else Flat.new(random, LEVELS[_level])
	# A pooled body could not come back into a level of the other dimension.
	for body in _pooled.filter(func(it): return it is Node3D != yard is Node3D):
		_pooled.erase(body)
		body.free()
	yard.process_mode = Node.PROCESS_MODE_PAUSABLE
	var closer := Timer.new()
	closer.process_mode = Node.PROCESS_MODE_ALWAYS
	closer.process_callback = Timer.TIMER_PROCESS_PHYSICS
	closer.wait_time = 0.001
	closer.autostart = true
	# The engine's own freeing, at the end of the frame, comes after this.
	closer.timeout.connect(func(): _may_restructure = false)
	yard.add_child(closer)
	change_scene_to_node(yard)


func _spawn(_brain) -> void:
	if yard.brains.size() >= MOST_AGENTS:
		return
	var id := "agent%d" % (random.randi() % (2 * MOST_AGENTS))
	var brain: AIBrain = yard.spawn(_pick(Yard.presets()), id, _place())
	var role := "%s %s" % [yard.title, brain.get_parent().get_class()]
	cast[role] = cast.get(role, 0) + 1
	if random.randi() % 2:
		yard.get_node("Squad").add_member(brain.get_parent())
	brain.detail_distance = _pick([0, 0, 3])
	brain.get_node("../Target").faction = _pick([&"enemy", &"rival"])
	for what in Yard.SIGNALS.keys() + ["jumped", "landed"]:
		brain.connect(what, func(..._arguments): meddle(null, false))
	for what in ["seen", "lost", "heard"]:
		brain.get_node("../Eyes").connect(what, func(..._arguments): meddle(null, false))
	brain.attacked.connect(meddle.bind(brain, false).unbind(3))


func _free(brain) -> void:
	var body: Node = brain.get_parent()
	_pooled.erase(body)
	body.free()


func _doom(brain) -> void:
	if brain.is_inside_tree():
		brain.get_parent().queue_free()


func _reparent(brain) -> void:
	if brain.is_inside_tree():
		brain.get_parent().reparent(_pick([yard, yard.get_node("Region"), yard.get_node("table")]))


func _pool(brain) -> void:
	if _pooled:
		yard.add_child(_pooled.pop_back())
	elif brain.is_inside_tree() and not brain.get_parent().is_queued_for_deletion():
		_pooled.append(brain.get_parent())
		_pooled[-1].get_parent().remove_child(_pooled[-1])


func _drop_part(brain) -> void:
	var part = brain.get_parent().get_node_or_null(_pick(["Eyes", "Agent", "Shape", "Target"]))
	if part:
		part.free()


func _bake(_brain) -> void:
	yard.rebuild(_place())


func _shift(_brain) -> void:
	yard.shift(_place() * 0.1)


func _equip(brain) -> void:
	yard.equip(brain)


func _advance(brain) -> void:
	brain.advance(_pick([0.0, 0.1, 1.0]))


func _wound(brain) -> void:
	brain.set_value(&"health", _pick([0.0, 15.0, 100.0, 100.0]))


func _swap_tree(brain) -> void:
	brain.behavior = _pick(_trees + [null])


func _restart(brain) -> void:
	brain.restart()


func _pause(brain) -> void:
	match random.randi() % 3:
		0:
			brain.active = false
		1 when _may_restructure:
			_may_restructure = false
			paused = true
		2 when _may_restructure and _may_free:
			_may_restructure = false
			brain.get_parent().process_mode = Node.PROCESS_MODE_DISABLED


func _resume(brain) -> void:
	if brain:
		brain.active = true
	if _may_restructure:
		_may_restructure = false
		paused = false
		if brain:
			brain.get_parent().process_mode = Node.PROCESS_MODE_INHERIT


func _teleport(brain) -> void:
	brain.get_parent().position = yard.vector(_place() * _pick([1, 1, 1, 100]) + Vector3.UP * _pick([0, 0, 3]))


func _junk_property(brain) -> void:
	var parts := [
		brain,
		Wits,
		yard.get_node("Director"),
		yard.get_node("Squad"),
		yard.player.get_child(1),
		yard.player.get_child(2)
	]
	var part: Object = _pick((parts + [brain.get_node_or_null("../Eyes"), brain.locomotion]).filter(is_instance_valid))
	var property: Dictionary = _pick(ClassDB.class_get_property_list(part.get_class(), true))
	match property.type:
		TYPE_FLOAT:
			part.set(property.name, _pick(JUNK))
		TYPE_INT:
			part.set(property.name, _pick([-1, 0, 1, 2, 3, 1 << 31]))
		TYPE_OBJECT:
			part.set(property.name, null)
		TYPE_STRING_NAME:
			part.set(property.name, _pick([&"", &"odd", &"player"]))


func _junk_call(brain) -> void:
	var number: float = _pick(JUNK)
	var vector = yard.vector(Vector3(_pick(JUNK), _pick(JUNK), _pick(JUNK)))
	var keys: Array = brain.behavior.blackboard.keys() if brain.behavior else [&"health"]
	var calls := [
		[brain, "move_to", vector, number, number],
		[brain, "face", vector],
		[brain, "push", vector],
		[brain, "think", number],
		[brain, "advance", number],
		[brain, "stagger", number],
		[brain, "report_damage", number, null],
		[brain, "set_value", _pick(keys + [&"none"]), _pick([number, number, vector, null, brain])],
		[brain, "send_event", &"noise", vector],
		[brain, "bark", "", number, number],
		[brain, "load_state", {wits_save = 1}],
		[Wits, "make_noise", vector, number],
	]
	var chosen: Array = _pick(calls)
	chosen[0].callv(chosen[1], chosen.slice(2))


func _order(brain) -> void:
	var calls := [
		["move_to", yard.vector(_place())],
		["stop"],
		["push", yard.vector(Vector3(3, 3, -3))],
		["think", 0.1],
		["take_token"],
		["release_token"],
		["report_damage", 30.0, yard.player],
		["finish_link"],
		["get_trajectory"],
		["get_aim_point"],
		["get_jumps"],
		["interrupt"],
	]
	var chosen: Array = _pick(calls)
	brain.callv(chosen[0], chosen.slice(1))


func _save(_brain) -> void:
	_saved.world = Wits.save_state()


func _load(_brain) -> void:
	_count_load(Wits.load_state(_saved.get("world", {})))


func _save_brain(brain) -> void:
	_saved[brain.behavior] = brain.save_state()


func _load_brain(brain) -> void:
	_count_load(brain.load_state(_saved.get(brain.behavior, {})))


func _snapshot(_brain) -> void:
	_saved.snapshot = Wits.take_snapshot()


func _roll_back(_brain) -> void:
	_count_load(Wits.restore_snapshot(_saved.get("snapshot", PackedByteArray())))


func _count_load(error: Error) -> void:
	done.loaded = done.get("loaded", 0) + int(error == OK)
