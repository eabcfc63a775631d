extends "res://scenes/save/yard.gd"
## The soak's 3D level, with every class of body. `flat.gd` has the same methods.

const BODIES := ["CharacterBody3D", "CharacterBody3D", "Node3D", "Area3D", "RigidBody3D", "VehicleBody3D"]
const LOCOMOTIONS := ["leaper", "drone", "horse"]

var title := "3d"

var _random: RandomNumberGenerator
var _next_body := "CharacterBody3D"


func _init(random: RandomNumberGenerator) -> void:
	super()
	_random = random
	notes_places = false
	var pond := named(Area3D.new(), "Pond", self, Vector3(0, 3, 0))
	named(CollisionShape3D.new(), "Shape", pond).shape = SphereShape3D.new()
	pond.get_node("Shape").shape.radius = 12.0


func vector(from: Vector3) -> Vector3:
	return from


func spawn(preset: String, id: String, at: Vector3) -> AIBrain:
	_next_body = BODIES[_random.randi() % BODIES.size()]
	var brain := add_agent(preset, id, at + Vector3(0.1, 0, 0), _next_body != "Node3D")
	named(WitsTarget.new(), "Target", brain.get_parent(), Vector3.UP)
	if _next_body != "VehicleBody3D":
		equip(brain)
	return brain


func equip(brain: AIBrain) -> void:
	var kind := _random.randi() % (LOCOMOTIONS.size() + 1)
	var has_one := kind < LOCOMOTIONS.size()
	brain.locomotion = load(PRESETS + "locomotion/%s.tres" % LOCOMOTIONS[kind]).duplicate() if has_one else null
	brain.flight_area = $Pond if _random.randi() % 4 == 0 else null


func rebuild(at: Vector3) -> void:
	$Region/Box1.position = at
	$Region.bake_navigation_mesh(false)


func shift(by: Vector3) -> void:
	$Region.position = by


func _character(label: String) -> Node3D:
	var body: Node3D = ClassDB.instantiate(_next_body if player else "CharacterBody3D")
	var shape: CollisionShape3D = named(CollisionShape3D.new(), "Shape", body, Vector3.UP)
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.4
	for corner in 4 if body is VehicleBody3D else 0:
		var at := Vector3(corner % 2 - 0.5, 0.2, corner / 2 * 2 - 1)
		var wheel: VehicleWheel3D = named(VehicleWheel3D.new(), "Wheel%d" % corner, body, at)
		wheel.use_as_steering = at.z > 0
		wheel.use_as_traction = true
	return named(body, label, self)
