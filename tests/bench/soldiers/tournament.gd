extends Node
## Seeded fights between two trees. As a benchmark, its arguments are FIRST SECOND FIGHTS, each tree `soldier` or
## `charger`.

const Charger := preload("res://bench/soldiers/charger.gd")
const Fight := preload("res://bench/soldiers/fight.gd")

const AT_ONCE := 10


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	Wits.deterministic = true
	Wits.budget_usec = 0
	for part in ["map", "region"]:
		ProjectSettings.set_setting("navigation/world/%s_use_async_iterations" % part, false)
	print("RESULT ", JSON.stringify(await play(self, [args[1], args[2]], int(args[3]))))
	get_tree().quit()


## How many fights the first tree `won`, `lost` and `drew`.
static func play(parent: Node, names: Array, count: int) -> Dictionary:
	var soldier: BehaviorTreeResource = load(Fight.Trooper.SOLDIER)
	var trees := names.map(func(it): return soldier if it == "soldier" else Charger.tree(soldier))
	var tally := {won = 0, lost = 0, drew = 0}
	var running := []
	var begun := 0
	while begun < count or running:
		await parent.get_tree().physics_frame
		for fight in running.filter(func(it): return it.is_over):
			tally[["won", "lost", "drew"][fight.winner]] += 1
			running.erase(fight)
			fight.free()
		if begun < count and running.size() < AT_ONCE:
			running.append(Fight.new(begun, trees))
			parent.add_child(running[-1])
			begun += 1
	return tally
