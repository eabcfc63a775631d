extends "field.gd"
## Agents of the presets in `folder`, whom a player, wounds, noises and grenades drive through their states.

const SQUAD := ["soldier_0", "soldier_1", "soldier_2", "soldier_3"]
const ALONE := ["soldier", "boss", "stealth_guard", "rifleman", "sniper", "grunt", "drone", "leaper", "villager"]
const ROUTE: PackedVector3Array = [Vector3(-12, 0, 14), Vector3(12, 0, 14)]
const ROUND_SECONDS := 90

var folder := PRESETS.get_base_dir()
var squad := WitsSquad.new()

var _random := RandomNumberGenerator.new()


func lay_out():
	var walls := [[Vector3(0, 0.9, -10), Vector3(12, 1.8, 0.6)]]
	for x in [-10, -4, 4, 10]:
		walls += [-3, 5, 11].map(func(z): return [Vector3(x, 0.55, z), Vector3(3, 1.1, 0.6)])
	await add_level(50.0, walls)


func populate() -> void:
	_random.seed = 1
	add_player(Vector3(0, 0, -8))
	player.get_node("NoiseEmitter").radius = 60.0
	add_child(squad, true)
	for id in SQUAD + ALONE + ["companion"]:
		var file := folder.path_join(id.rstrip("_0123") + ".tres")
		if ResourceLoader.exists(file):
			enlist(id, level.add_agent(load(file), Vector3(brains.size() * 2 - 8, 0, 16), ROUTE))
			body(id).collision_layer = 2
			eyes(id).sight_range = 30.0
	for id in SQUAD:
		squad.add_member(brains[id])
	if "companion" in brains:
		brains.companion.set_value(&"leader", body("grunt"))
	brains.villager.set_value(&"bed", level)


## Call it once a second.
func stir(second: int) -> void:
	var victim: String = brains.keys()[_random.randi() % (brains.size() - 1)]
	player.get_node("WitsTarget").enabled = second % ROUND_SECONDS in range(4, 55)
	match second % ROUND_SECONDS:
		1, 82:
			player.get_node("NoiseEmitter").make_noise()
		4, 32:
			player.position = Vector3(_random.randf_range(-3, 3), 0, -8)
			brains.keys().map(func(id): eyes(id).reveal(player))
		8:
			body("boss").position = player.position + Vector3.RIGHT * 2.0
		14:
			player.position = Vector3(0, 0, -13)
		15, 18, 21, 24, 27:
			eyes(SQUAD[0]).perceive(player, player.position, &"report", 100.0)
		36:
			_set_all(&"rush_at", 0.0)
		42, 46:
			player.position = body("sniper" if second % 4 else "soldier").position + Vector3.FORWARD * 1.5
		48:
			squad.morale = 0.0
		50:
			_set_all(&"health", 10.0)
		58:
			_set_all(&"health", 100.0)
	if second % 7 == 0:
		brains[victim].stagger(0.5)
	if second % 11 == 0:
		brains[SQUAD[second % 4]].send_event(&"danger", body(SQUAD[second % 4]).position + Vector3.LEFT)
	if second % 13 == 0:
		_set_all(&"ammo", 0.0)
	brains.boss.set_value(&"health", 100.0 if second < 22 else 60.0 if second < 100 else 30.0 if second < 150 else 0.0)


func _set_all(key: StringName, value: float) -> void:
	for id in brains:
		if id != "boss" and key in brains[id].behavior.blackboard:
			brains[id].set_value(key, value)
