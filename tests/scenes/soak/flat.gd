extends Node2D
## The soak's 2D levels: a baked region, a grid on tiles of any shape, or ledges. `grounds.gd` has the same methods.

const Tiles := preload("res://bench/two_d/tiles.gd")
const Yard := preload("res://scenes/save/yard.gd")

const BODIES := ["CharacterBody2D", "CharacterBody2D", "Node2D", "RigidBody2D"]
const METER := 32.0
const AREA := Rect2i(-20, -20, 40, 40)

## `region`, `grid` or `ledges`.
var title: String
var player: CharacterBody2D
var brains: Array[AIBrain] = []
var lines := PackedStringArray()

var _random: RandomNumberGenerator
var _tiles: Tiles
var _grid := WitsGrid.new()
var _field := _grid.make_flow_field([])


func _init(random: RandomNumberGenerator, kind: String) -> void:
	name = "Yard"
	title = kind
	_random = random
	var region := Yard.named(NavigationRegion2D.new(), "Region", self)
	_tiles = Yard.named(Tiles.new(random.randi() % 4 if kind == "grid" else 0), "Tiles", region)
	_tiles.scatter(AREA, 0.1, random)
	for x in range(AREA.position.x, AREA.end.x) if kind == "ledges" else []:
		_tiles.set_cell(Vector2i(x, AREA.end.y), 0, Tiles.WALL)
	for index in Yard.PLACES.size():
		Yard.named(Marker2D.new(), Yard.PLACES[index], self).position = Vector2.from_angle(index * 0.7) * 500
	var route := Yard.named(Node2D.new(), "Route", self)
	for index in 4:
		Yard.named(Marker2D.new(), "Point%d" % index, route).position = Vector2.from_angle(index * PI / 2) * 350
	player = _body("CharacterBody2D", "Player", Vector2.ZERO)
	Yard.named(WitsTarget2D.new(), "Target", player).id = &"player"
	Yard.named(WitsNoiseEmitter2D.new(), "Steps", player).auto_footsteps = true
	Yard.named(WitsSquad.new(), "Squad", self)
	Yard.named(WitsDirector.new(), "Director", self)
	var ferry := _body("AnimatableBody2D", "Ferry", Vector2.ZERO)
	ferry.get_node("Shape").shape.size = Vector2(96, 8)
	ferry.get_node("Shape").one_way_collision = true


func _ready() -> void:
	rebuild(Vector3.ZERO)


func _physics_process(_delta: float) -> void:
	var frame := Engine.get_physics_frames()
	player.position = Vector2(14.0 * sin(frame / 170.0), 13.0 * sin(frame / 260.0 + 1.0)) * METER
	$Ferry.position = Vector2(300 * sin(frame / 100.0), 550)
	if title == "grid" and frame % 30 == 0:
		_field.set_goals([_grid.get_nearest_open_cell(Vector2i(frame % 40, 20))])


func vector(from: Vector3) -> Vector2:
	return Vector2(from.x, from.z) * METER


func spawn(preset: String, id: String, at: Vector3) -> AIBrain:
	var body := _body(BODIES[_random.randi() % BODIES.size()], id, vector(at))
	Yard.named(WitsSensor2D.new(), "Eyes", body).report_range = 12.0
	Yard.named(WitsTarget2D.new(), "Target", body)
	if title == "region":
		Yard.named(NavigationAgent2D.new(), "Agent", body).avoidance_enabled = true
	var brain := AIBrain.new()
	brain.id = id
	brain.behavior = load(Yard.PRESETS + preset + ".tres")
	brain.patrol_route = $Route
	for key in Yard.PLACES.filter(func(place): return place in brain.behavior.blackboard):
		brain.set_value(key, get_node(key))
	equip(brain)
	brains.append(Yard.named(brain, "Brain", body))
	return brain


func equip(brain: AIBrain) -> void:
	var usual := "platformer" if title == "ledges" else "horse"
	var kind: String = [usual, usual if title == "ledges" else "", "", "drone"][_random.randi() % 4]
	brain.locomotion = load(Yard.PRESETS + "locomotion/%s.tres" % kind).duplicate() if kind else null
	if title == "grid":
		brain.grid = _grid
		brain.flow_field = _field if _random.randi() % 3 == 0 else null
		brain.callback_mode = AIBrain.CALLBACK_MANUAL if _random.randi() % 3 == 0 else AIBrain.CALLBACK_PHYSICS
		if brain.has_node("../Eyes"):
			brain.get_node("../Eyes").grid = _grid if _random.randi() % 2 else null


func rebuild(at: Vector3) -> void:
	var tile := Vector2i(int(at.x), int(at.z))
	_tiles.set_cell(tile, 0, Tiles.WALL if _tiles.is_floor(tile) else Vector2i.ZERO)
	if title == "grid":
		_grid.bake_tile_map(_tiles)
	elif title == "region":
		var polygon := NavigationPolygon.new()
		polygon.add_outline([Vector2(-640, -640), Vector2(640, -640), Vector2(640, 640), Vector2(-640, 640)])
		$Region.navigation_polygon = polygon
		$Region.bake_navigation_polygon(false)


func shift(by: Vector3) -> void:
	$Region.position = vector(by)


func _body(type: String, label: String, at: Vector2) -> Node2D:
	var body: Node2D = ClassDB.instantiate(type)
	body.position = at
	Yard.named(CollisionShape2D.new(), "Shape", body).shape = RectangleShape2D.new()
	return Yard.named(body, label, self)
