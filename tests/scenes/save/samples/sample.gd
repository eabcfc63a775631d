extends Node
## What the scene of each saved sample extends. `write.gd` plays it and saves it; the tests build it again and load.
##
## Stored samples name these scenes' nodes and tasks, so change no id, place or tree. Add a scene instead.

const Trees := preload("res://scenes/save/trees.gd")

const FOLDER := "res://samples/saves/"
const PRESETS := "res://addons/wits/presets/%s.tres"
const TITLES := ["presets", "squad", "link", "flat", "grid", "custom", "one_brain", "timers"]

## By id.
var brains := {}
var player: Node
## What the brains emitted since they were built or loaded: `{id, what, arguments, time}`.
var signals := []

var _start := 0


## The scene under `root`, with its navigation maps ready and its brains yet to think.
static func build(title: String, root: Window) -> Node:
	var scene: Node = load("res://scenes/save/samples/%s.gd" % title).new()
	scene.name = "Sample"
	root.add_child(scene)
	await scene.lay_out()
	scene.populate()
	scene._start = Engine.get_physics_frames()
	return scene


static func path(title: String, folder: String, extension := "json") -> String:
	return "%s%s/%s.%s" % [FOLDER, folder, title, extension]


## One for each format, and one for each system when saves are being exchanged.
static func folders() -> Array:
	return Array(DirAccess.get_directories_at(FOLDER))


static func current_folder() -> String:
	return "format_%d" % Wits.save_state().wits_save


## A value as a number or text, with no more of its type than every format keeps.
static func plain(value):
	if typeof(value) in [TYPE_INT, TYPE_FLOAT] and is_finite(value):
		return float(value)
	if value == null:
		return "null"
	if value is Object:
		return String(value.name) if value is Node else value.resource_path
	if value is Dictionary:
		return str(value.keys().map(func(key): return [plain(key), plain(value[key])]))
	if typeof(value) >= TYPE_ARRAY:
		return str(Array(value).map(plain))
	return str(value)


## Builds the level. It may await.
func lay_out():
	pass


## Adds the agents.
func populate() -> void:
	pass


## Plays up to the moment of the save. False if that never came.
func play() -> bool:
	return await pass_time(2.0)


func save() -> Dictionary:
	return Wits.save_state()


func load_save(state: Dictionary) -> Error:
	return Wits.load_state(state)


## What a game can see of its agents.
func observe() -> Dictionary:
	var seen := {}
	for id in brains:
		var brain: AIBrain = brains[id]
		var facts := {
			state = brain.get_state(),
			target = brain.get_target(),
			travelling = brain.is_travelling(),
			cover = brain.get_cover_stance(),
			tokens = [brain.has_token(&"melee"), brain.has_token(&"ranged")],
		}
		for fact in facts:
			seen["%s %s" % [id, fact]] = plain(facts[fact])
		for key in brain.behavior.blackboard:
			seen["%s key %s" % [id, key]] = plain(brain.get_value(key))
	return seen


## All that a sample's file holds.
func capture() -> Dictionary:
	var places := {}
	for id in brains:
		places[id] = var_to_str(body(id).transform)
	return {places = places, observed = observe(), save = save()}


func restore(sample: Dictionary) -> Error:
	for id in sample.places:
		body(id).transform = str_to_var(sample.places[id])
	signals.clear()
	_start = Engine.get_physics_frames()
	return load_save(sample.save)


func enlist(id: String, brain: AIBrain) -> AIBrain:
	brain.id = id
	brain.record_reasons = false
	brain.get_parent().name = id
	if brain.patrol_route:
		brain.patrol_route.name = id + "_route"
	for what in ["state_changed", "value_changed", "arrived", "move_failed", "attacked", "cover_changed"]:
		brain.connect(what, _note.bind(what, id))
	brains[id] = brain
	return brain


## An agent with a bare body and no senses.
func add_thinker(id: String, tree: BehaviorTreeResource) -> AIBrain:
	var brain := AIBrain.new()
	brain.behavior = tree
	var node := Node3D.new()
	node.add_child(brain, true)
	enlist(id, brain)
	add_child(node)
	return brain


func body(id: String) -> Node:
	return brains[id].get_parent()


func emitted(id: String, what: String) -> Array:
	return signals.filter(func(entry): return entry.id == id and entry.what == what)


## Seconds since it was built or loaded.
func now() -> float:
	return (Engine.get_physics_frames() - _start) / 60.0


func until(condition: Callable, limit := 30.0) -> bool:
	var end := now() + limit
	while not condition.call():
		if now() >= end:
			return false
		await get_tree().physics_frame
	return true


func pass_time(duration: float) -> bool:
	await until(func(): return false, duration)
	return true


func _note(...arguments) -> void:
	signals.append({id = arguments[-1], what = arguments[-2], arguments = arguments.slice(0, -2), time = now()})
