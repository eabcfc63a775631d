extends "res://bench/guards/yard.gd"
## The guards' yard, full of squads of two factions that fight without end, and with no budget. Arguments: as the
## yard's, with the engine `soldiers`.

const Trooper := preload("res://bench/soldiers/trooper.gd")

const SQUAD_SIZE := 5

var shots_before := 0
var samples := 0
var fighting := 0


func _ready() -> void:
	args = OS.get_cmdline_user_args()
	frames = int(args[5])
	Wits.budget_usec = 0
	var agents := int(args[2])
	side = ceilf(sqrt(agents * 90.0) / 10.0) * 10.0
	build_yard()
	add_child(player)
	# Pairs of squads face each other along the lanes between the pillars.
	var pairs := agents / (2 * SQUAD_SIZE)
	for pair in pairs:
		var middle := Vector3(side * (0.25 + 0.5 * (pair % 2)), 0, 10.0 + 20.0 * (pair >> 1))
		for team in 2:
			_add_squad(middle, team, pair % 2 == team)


func _add_squad(middle: Vector3, team: int, faces_east: bool) -> void:
	var squad := WitsSquad.new()
	add_child(squad)
	for index in SQUAD_SIZE:
		var at := middle + Vector3(-13.0 if faces_east else 13.0, 0, (index - 2) * 1.2)
		var trooper := Trooper.new("team%d" % team, at, bodies.size() + 1)
		trooper.rotation.y = -PI / 2.0 if faces_east else PI / 2.0
		trooper.immortal = true
		squad.add_child(trooper)
		bodies.append(trooper)
		origins.append(at)


func survey() -> void:
	super()
	if frame == WARMUP:
		shots_before = _shots()
	for trooper in bodies:
		samples += 1
		fighting += int(trooper.brain.get_state() not in [&"patrol", &"march", &"search", &"sweep"])


func figures() -> Dictionary:
	var found := super()
	found.shots = (_shots() - shots_before) / (bodies.size() * frames / 60.0)
	found.fighting = float(fighting) / samples
	return found


func _shots() -> int:
	return bodies.reduce(func(sum, trooper): return sum + trooper.shots, 0)
