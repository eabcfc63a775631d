extends Node3D
## 3,000 guards among walls hear one alarm, on the default budget. How long is it until the last has set off?

const GUARD := preload("res://addons/wits/presets/guard.tres")
const GUARDS := 3000
const LONGEST_FRAMES := 600


func _ready() -> void:
	var region := NavigationRegion3D.new()
	add_child(region)
	box(region, Vector3(0, -0.5, 0), Vector3(185, 1, 185))
	for x in range(-84, 92, 12):
		for z in range(-84, 92, 12):
			box(region, Vector3(x, 1.5, z), Vector3(0.6, 3, 4))
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)
	var waiting := range(GUARDS).map(add_guard)
	for frame in 90:
		await get_tree().physics_frame
	Wits.make_noise(Vector3(1, 0, 90), 1000.0, &"alarm")
	var frames := 0
	var first := 0
	while waiting and frames < LONGEST_FRAMES:
		await get_tree().physics_frame
		frames += 1
		waiting = waiting.filter(func(brain): return brain.get_desired_velocity() == Vector3.ZERO)
		first = frames if waiting.size() == GUARDS else first
	print("RESULT ", JSON.stringify({first = (first + 1) / 60.0, last = frames / 60.0, standing = waiting.size()}))
	get_tree().quit()


func add_guard(index: int) -> AIBrain:
	var body := Node3D.new()
	body.position = Vector3(index % 55, 0, floori(index / 55.0)) * 3 - Vector3(82.5, 0, 82.5)
	var eyes := PerceptionSensor.new()
	eyes.position.y = 1.6
	var brain := AIBrain.new()
	brain.behavior = GUARD
	body.add_child(eyes)
	body.add_child(brain)
	add_child(body)
	return brain


func box(parent: Node, at: Vector3, size: Vector3) -> void:
	var solid := StaticBody3D.new()
	solid.add_child(CollisionShape3D.new())
	solid.get_child(0).shape = BoxShape3D.new()
	solid.get_child(0).shape.size = size
	solid.position = at
	parent.add_child(solid)
