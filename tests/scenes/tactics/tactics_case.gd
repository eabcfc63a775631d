extends "res://scenes/motion/motion_case.gd"
## Builds levels with cover, a player in the north, and agents that know of it.

const COVER_SEARCH := "res://addons/wits/presets/cover_search.tres"
const NORTH := Vector3(0, 0, -14)
const SOUTH := Vector3(0, 0, 5)
const EYES := Vector3(0, 1.6, 0)
const WAIT := {kind = "wait", seconds = 1000}
const HIDE := {kind = "take_cover", peek = false, children = [WAIT]}

var player: CharacterBody3D
## Each brain's stances, in order.
var stances := {}


func before_each():
	super()
	slab(48, 48)
	player = character()
	player.name = "Player"
	var target := WitsTarget.new()
	target.position.y = 1.2
	player.add_child(target)
	player.position = NORTH
	player.rotation.y = PI
	add_child(player)


## Walls and crates at all angles, with the middle of each edge of their grid left free.
func generate(level_seed: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = level_seed
	for x in range(-15, 16, 6):
		for z in range(-9, 16, 6):
			var size := Vector3(
				random.randf_range(2, 4), 1.1 if random.randf() < 0.4 else 2.5, random.randf_range(0.4, 1.2)
			)
			box(Vector3(x, size.y / 2, z), size).rotation.y = random.randf_range(-1, 1)
	await settle()


func crate(x: float, z: float, width := 1.2) -> PhysicsBody3D:
	return box(Vector3(x, 0.55, z), Vector3(width, 1.1, 1))


## Bakes, and waits until the navigation map has the mesh.
func settle() -> void:
	bake()
	await frames(4)


func soldier(at: Vector3, root := WAIT, blackboard := {}, body: Node3D = null) -> AIBrain:
	body = body if body else character()
	var sensor := PerceptionSensor.new()
	sensor.name = "Eyes"
	sensor.position = EYES
	sensor.sight_range = 60
	body.add_child(sensor)
	var brain := avoider(at, body)
	run_task(brain, root, blackboard)
	stances[brain] = []
	brain.cover_changed.connect(func(stance): stances[brain].append(stance))
	brain.think(0.0)
	sensor.reveal(player)
	return brain


func is_hiding(brain: AIBrain) -> bool:
	return brain.get_cover_stance() in [&"low", &"high"]


func hides(brain: AIBrain) -> bool:
	return assert_true(await until(is_hiding.bind(brain), 10.0), "%s at %s" % [stances[brain], where(brain)])


func player_sees(point: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(player.position + EYES, point, 1)
	return player.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func head(brain: AIBrain) -> Vector3:
	return where(brain) + (EYES / 2 if brain.get_cover_stance() == &"low" else EYES)


## A new object with these properties.
func with(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		object.set(key, properties[key])
	return object


func query(properties: Dictionary, tests := []) -> WitsQuery:
	var made: WitsQuery = with(WitsQuery.new(), properties)
	for test in tests:
		made.tests.append(with(WitsQueryTest.new(), test))
	return made


func put(node: Node, properties := {}) -> Node:
	add_child(with(node, properties))
	return node
