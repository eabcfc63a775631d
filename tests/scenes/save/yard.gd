extends Node3D
## A yard with agents of every preset, and a player who walks a fixed course and hits back. It writes down all that
## the agents do, one line for each frame.

const PRESETS := "res://addons/wits/presets/"
const PLACES := ["alarm", "bed", "meeting_place", "table", "workplace", "axe_rack", "brushwood", "stockpile", "tree"]
const SIGNALS := {
	state_changed = 2, arrived = 0, move_failed = 1, barked = 1, attack_started = 3, attacked = 3, value_changed = 2
}

var frame := 0
var player: CharacterBody3D
var brains: Array[AIBrain] = []
var lines := PackedStringArray()
var notes_places := true
## How often each signal came.
var counts := {}

var _events := PackedStringArray()


static func presets() -> Array:
	var files := Array(ResourceLoader.list_directory(PRESETS)).filter(func(file): return file.ends_with(".tres"))
	files = files.filter(func(file): return load(PRESETS + file) is BehaviorTreeResource)
	files.sort()
	return files.map(func(file): return file.get_basename())


static func named(node: Node, label: String, parent: Node, at := Vector3.ZERO) -> Node:
	node.name = label
	if node is Node3D:
		node.position = at
	parent.add_child(node)
	return node


func _init() -> void:
	name = "Yard"
	var region: NavigationRegion3D = named(NavigationRegion3D.new(), "Region", self)
	_box(region, Vector3(0, -0.5, 0), Vector3(44, 1, 44))
	for at in [Vector3(-7, 1.5, -7), Vector3(7, 1.5, -6), Vector3(-6, 1.5, 8), Vector3(8, 0.0, 7)]:
		_box(region, at, Vector3(4, 2.4, 3))
	for index in PLACES.size():
		named(Marker3D.new(), PLACES[index], self, Vector3(17, 0, 0).rotated(Vector3.UP, index * 0.7))
	var route := named(Node3D.new(), "Route", self)
	for index in 4:
		named(Marker3D.new(), "Point%d" % index, route, Vector3(11, 0, 11).rotated(Vector3.UP, index * PI / 2))
	player = _character("Player")
	named(WitsTarget.new(), "Target", player, Vector3(0, 1.3, 0)).id = &"player"
	named(NoiseEmitter.new(), "Steps", player).auto_footsteps = true
	named(WitsSquad.new(), "Squad", self)
	named(WitsDirector.new(), "Director", self)
	named(PerceptionSensor.new(), "Camera", self, Vector3(0, 2, 12)).seen.connect(_note.bind("camera", "seen"))


func _ready() -> void:
	var region: NavigationRegion3D = $Region
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)


func _physics_process(_delta: float) -> void:
	frame += 1
	brains.assign(brains.filter(func(brain): return is_instance_valid(brain)))
	player.position = Vector3(14.0 * sin(frame / 170.0), 0, 13.0 * sin(frame / 260.0 + 1.0))
	if frame % 190 == 0 and brains:
		var victim := brains[(frame / 190) % brains.size()]
		victim.report_damage(10.0, player)
		victim.stagger(0.4)
		victim.push(Vector3(2, 0, 1))
		$Director.report(0.2)
	for brain in brains if notes_places else []:
		var body: Node3D = brain.get_parent()
		_events.append("%s %s %s" % [brain.id, brain.get_state(), var_to_str([body.position, body.basis.z])])
	lines.append(" | ".join(_events))
	_events.clear()


## One agent of each preset, and as many again on the other kind of body; and a squad.
func populate(rounds := 2) -> void:
	for turn in rounds:
		for preset in presets():
			var at := Vector3(15 + turn * 2, 0, 0).rotated(Vector3.UP, brains.size() * 2.4)
			add_agent(preset, "%s_%d" % [preset, turn], at, (brains.size() + turn) % 2 == 0)
			brains[-1].detail_distance = 6.0 * turn
	for index in 3 if rounds > 0 else 0:
		$Squad.add_member(add_agent("soldier", "mate_%d" % index, Vector3(index * 2, 0, -19)).get_parent())


func add_agent(preset: String, id: String, at: Vector3, is_solid := true) -> AIBrain:
	var body: Node3D = _character(id) if is_solid else named(Node3D.new(), id, self)
	body.transform = Transform3D(Basis.looking_at(-at), at)
	named(NavigationAgent3D.new(), "Agent", body).avoidance_enabled = true
	named(PerceptionSensor.new(), "Eyes", body, Vector3(0, 1.6, 0)).report_range = 12.0
	if preset == "companion":
		body.get_node("Eyes").faction = &"player"
	var brain := AIBrain.new()
	brain.id = id
	brain.behavior = load(PRESETS + preset + ".tres")
	brain.profile = load(PRESETS + "profiles/varied.tres")
	brain.patrol_route = $Route
	for key in PLACES.filter(func(place): return place in brain.behavior.blackboard):
		brain.set_value(key, get_node(key))
	for what in SIGNALS:
		brain.connect(what, func(...arguments): _note(arguments, id, what))
	brains.append(named(brain, "Brain", body))
	return brain


## What a game saves itself. JSON rounds it, as it would a game's.
func places() -> Dictionary:
	var found := {frame = frame}
	for body: Node3D in [player] + brains.map(func(brain): return brain.get_parent()):
		var at := body.position
		found[String(body.name)] = [at.x, at.y, at.z, body.rotation.y]
	return found


func put_back(saved: Dictionary) -> void:
	frame = saved.frame
	for body: Node3D in [player] + brains.map(func(brain): return brain.get_parent()):
		var place: Array = saved[String(body.name)]
		body.transform = Transform3D(Basis(Vector3.UP, place[3]), Vector3(place[0], place[1], place[2]))
	lines.clear()
	_events.clear()


func _note(arguments, who: String, what: String) -> void:
	counts[what] = counts.get(what, 0) + 1
	var listed: Array = arguments if arguments is Array else [arguments]
	_events.append("%s %s %s" % [who, what, listed.map(func(it): return it.name if it is Node else it)])


func _character(label: String) -> Node3D:
	var body := named(CharacterBody3D.new(), label, self)
	var shape: CollisionShape3D = named(CollisionShape3D.new(), "Shape", body, Vector3.UP)
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.4
	return body


func _box(parent: Node, at: Vector3, size: Vector3) -> void:
	var solid := named(StaticBody3D.new(), "Box%d" % parent.get_child_count(), parent, at)
	var shape: CollisionShape3D = named(CollisionShape3D.new(), "Shape", solid)
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
