extends "field.gd"
## A squad behind barricades, and grunts who take turns at the player.

const SOLDIERS := ["soldier_0", "soldier_1", "soldier_2", "soldier_3"]
const GRUNTS := ["grunt_0", "grunt_1", "grunt_2"]
const BLAST := Vector3(12, 0, -2)

var squad := WitsSquad.new()
var danger := WitsInfluenceLayer.new()
var director := WitsDirector.new()


func lay_out():
	await add_level(40.0, [-9, -3, 3, 9].map(func(x): return [Vector3(x, 0.55, 2), Vector3(3, 1.1, 0.6)]))


func populate() -> void:
	add_player(Vector3(0, 0, -10))
	danger.layer = &"danger"
	danger.half_life = 60.0
	for part in [squad, danger, director]:
		add_child(part, true)
	for index in SOLDIERS.size():
		squad.add_member(add_preset(SOLDIERS[index], "soldier", Vector3(index * 3 - 4, 0, 5)))
		eyes(SOLDIERS[index]).sight_range = 40.0
	for index in GRUNTS.size():
		add_preset(GRUNTS[index], "grunt", Vector3(index * 3 - 3, 0, -3))


func play() -> bool:
	for id in brains:
		eyes(id).reveal(player)
	await pass_time(2.0)
	danger.stamp(BLAST, 6.0, 1.0)
	director.report(0.3)
	squad.morale = 0.8
	return await until(_is_in_the_thick)


func observe() -> Dictionary:
	var seen := super()
	seen.merge({tactic = plain(squad.get_tactic()), leader = plain(squad.get_leader()), morale = squad.morale})
	seen.merge({danger = danger.get_value(BLAST + Vector3.LEFT), pressure = director.get_pressure()})
	for id in SOLDIERS:
		seen[id + " role and order"] = plain([squad.get_role(body(id)), squad.get_order(body(id))])
	return seen


func _is_in_the_thick() -> bool:
	return (
		squad.get_tactic() == &"flank"
		and SOLDIERS.any(func(id): return brains[id].get_cover_stance() == &"low")
		and GRUNTS.any(func(id): return brains[id].has_token(&"melee"))
	)
