extends "field.gd"
## Every preset and profile. The fighters have a player before them, and the rest are at work far away.

const FIGHTERS := {
	guard = Vector3(-9, 0, 9),
	grunt = Vector3(9, 0, 9),
	stealth_guard = Vector3(-3, 0, 13),
	boss = Vector3(3, 0, 11),
	rifleman = Vector3(-7, 0, 12),
	sniper = Vector3(0, 0, 14),
	soldier = Vector3(7, 0, 12),
}
const PROFILES := {guard = "easy", grunt = "normal", sniper = "hard", rifleman = "varied"}
const ROUTE: PackedVector3Array = [Vector3(-35, 0, -35), Vector3(-29, 0, -35), Vector3(-29, 0, -29)]


func lay_out():
	await add_level(80.0, [[Vector3(6, 0.55, 8), Vector3(3, 1.1, 0.6)], [Vector3(-6, 0.55, 7), Vector3(3, 1.1, 0.6)]])


func populate() -> void:
	add_player(Vector3.ZERO)
	for preset in FIGHTERS:
		add_preset(preset, preset, FIGHTERS[preset])
	for id in PROFILES:
		brains[id].profile = load(PRESETS % ("profiles/" + PROFILES[id]))
	add_preset("htn_patrol", "htn_patrol", ROUTE[0], ROUTE)
	add_preset("villager", "villager", Vector3(35, 0, -35))
	add_preset("worker", "worker", Vector3(35, 0, 35))
	_add_place("villager", "workplace", Vector3(32, 0, -35))
	_add_place("worker", "axe_rack", Vector3(33, 0, 35))
	_add_place("worker", "tree", Vector3(30, 0, 35))
	_add_place("worker", "stockpile", Vector3(30, 0, 31))


func play() -> bool:
	for id in FIGHTERS:
		eyes(id).reveal(player)
	await pass_time(4.0)
	return await until(func(): return brains.worker.get_state() == &"chopping")


func observe() -> Dictionary:
	return super().merged({"rifleman reaction": brains.rifleman.get_profile_value(&"reaction_time")})


func _add_place(id: String, key: String, at: Vector3) -> void:
	var place := Marker3D.new()
	place.name = key
	place.position = at
	add_child(place)
	brains[id].set_value(key, place)
