extends "res://runner/case.gd"
## A yard with a baked floor, and a character in it that runs a preset.

var brain: AIBrain
var body: Node3D
## Every state that the brain has been in, in order.
var states := []


func preset(file: String) -> BehaviorTreeResource:
	return load("res://addons/wits/presets/%s.tres" % file)


## Each vector among `values` becomes a marker at that place.
func spawn(file: String, values: Dictionary) -> void:
	var ground := NavigationMeshSourceGeometryData3D.new()
	var plane := PlaneMesh.new()
	plane.size = Vector2(40, 40)
	ground.add_faces(plane.get_faces(), Transform3D.IDENTITY)
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, ground)
	region.navigation_mesh = mesh
	add_child(region)

	body = Node3D.new()
	brain = AIBrain.new()
	brain.behavior = preset(file)
	brain.id = file
	brain.record_reasons = true
	brain.state_changed.connect(func(_from, to): states.append(String(to)))
	var eyes := PerceptionSensor.new()
	eyes.position.y = 1.6
	for part in [NavigationAgent3D.new(), eyes, brain]:
		body.add_child(part)
	add_child(body)
	for key in values:
		brain.set_value(key, marker(values[key]) if values[key] is Vector3 else values[key])


func marker(at: Vector3, parent: Node = self) -> Marker3D:
	var made := Marker3D.new()
	made.position = at
	parent.add_child(made)
	return made


func reaches(state: StringName, limit := 30.0) -> bool:
	var reached := await until(func(): return brain.get_state() == state, limit)
	return assert_true(reached, "never reached %s: %s" % [state, states])


func assert_at(place: Vector3, within := 1.1) -> void:
	assert_near(body.position * Vector3(1, 0, 1), place, within)


func reasons() -> Array:
	return brain.get_reasons().map(func(reason): return reason.text)
