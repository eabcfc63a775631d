extends Node
## The share of a fight for which soldiers have no cover. Arguments: `hills` or `blocks`, and FIGHTS. Running to
## cover and peeking from it count as having it. Flanking and charging do not.

const Fight := preload("res://bench/soldiers/fight.gd")
const HillFight := preload("res://bench/characters/hill_fight.gd")


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	var soldier := load(Fight.Trooper.SOLDIER)
	var counts := {}
	var result := {open = 0.0, all = 0.0, shots = 0}
	for number in int(args[2]):
		var fight: Fight = (HillFight if args[1] == "hills" else Fight).new(2 * number, [soldier, soldier])
		add_child(fight)
		while not fight.is_over:
			await get_tree().physics_frame
			for trooper in (fight.teams[0] + fight.teams[1]).filter(is_fighting):
				result.all += 1
				if trooper.brain.get_cover_stance() == &"none":
					result.open += 1
					counts[trooper.brain.get_state()] = counts.get(trooper.brain.get_state(), 0) + 1
		for trooper in fight.teams[0] + fight.teams[1]:
			result.shots += trooper.shots
		fight.free()
	print(
		"RESULT ",
		JSON.stringify({open = result.open / result.all, all = result.all, shots = result.shots, states = counts})
	)
	get_tree().quit()


## It has seen an enemy in the last three seconds.
func is_fighting(trooper: Fight.Trooper) -> bool:
	var target := trooper.brain.get_target()
	return trooper.health > 0 and target != null and trooper.eyes.get_record(target).get("unseen_for", INF) < 3.0
