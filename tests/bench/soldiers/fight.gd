extends SubViewport
## One fight of two squads, on a generated level in a world of its own, so that many can run at once.
##
## Fights 2n and 2n + 1 are on one level, with the sides swapped. Nobody has a grenade or a medkit, so both squads have
## the same weapons and health. Every few seconds both are told where the other is, so that neither wins by being lost.

const Trooper := preload("res://bench/soldiers/trooper.gd")

const SQUAD_SIZE := 4
const SIZE := Vector3(52, 1, 32)
## Meters from the middle to each squad's start.
const START := 20.0
const SECONDS_BETWEEN_REPORTS := 10
const MOST_SECONDS := 90
## A low crate, a low wall, a tall crate and a tall wall.
const BLOCKS := [Vector3(1.6, 1.1, 1.6), Vector3(0.6, 1.1, 3.5), Vector3(1.8, 2.2, 1.8), Vector3(0.6, 2.4, 4)]
## The level is cut into squares of this many meters, and this share of them has a block.
const PLOT := 6.0
const CLUTTER := 0.6

## The troopers of the first tree, and of the second.
var teams := [[], []]
var squads := []
## 0 or 1, or −1 for a draw.
var winner := -1
var is_over := false

var _frame := 0


func _init(number: int, trees: Array) -> void:
	own_world_3d = true
	size = Vector2i(2, 2)
	render_target_update_mode = UPDATE_DISABLED
	add_child(_level(number >> 1))
	for team in 2:
		var side := 1.0 if (team + number) % 2 else -1.0
		squads.append(WitsSquad.new())
		for index in SQUAD_SIZE:
			var at := Vector3(side * START, 0, (index - 1.5) * 3.0)
			var trooper := Trooper.new("team%d" % team, at, hash([number, team, index]))
			trooper.rotation.y = side * PI / 2.0
			trooper.brain.behavior = trees[team]
			trooper.brain.set_value(&"grenades", 0)
			trooper.brain.set_value(&"medkits", 0)
			squads[team].add_child(trooper)
			teams[team].append(trooper)
	# Whoever is first in the scene thinks and fires first, so that goes with the side too.
	add_child(squads[number % 2])
	add_child(squads[1 - number % 2])


func _ready() -> void:
	get_child(0).bake_navigation_mesh(false)


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame % 10 != 5:
		return
	var living := teams.map(func(team): return team.filter(func(it): return is_instance_valid(it) and it.health > 0.0))
	if living[0].is_empty() or living[1].is_empty() or _frame > MOST_SECONDS * 60:
		winner = -1 if living[0].is_empty() == living[1].is_empty() else int(living[0].is_empty())
		is_over = true
		set_physics_process(false)
	elif _frame % (SECONDS_BETWEEN_REPORTS * 60) == 5:
		for team in 2:
			for trooper in living[team]:
				living[1 - team].map(trooper.eyes.reveal)


func _level(level_seed: int) -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_box(region, Vector3.DOWN, SIZE)
	var random := RandomNumberGenerator.new()
	random.seed = hash(level_seed)
	for x in range(-2.5 * PLOT, 3 * PLOT, PLOT):
		for z in range(-2 * PLOT, 3 * PLOT, PLOT):
			if random.randf() < CLUTTER:
				var at := Vector3(x + random.randf_range(-1.5, 1.5), 0, z + random.randf_range(-1, 1))
				_box(region, at, BLOCKS[random.randi() % BLOCKS.size()])
	return region


func _box(region: Node, foot: Vector3, extent: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = extent
	var solid := StaticBody3D.new()
	solid.position = foot + Vector3.UP * extent.y / 2.0
	solid.add_child(shape)
	region.add_child(solid)
