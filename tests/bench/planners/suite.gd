extends "res://bench/suite.gd"
## How soon a crowd of GOAP crafters is at work on the default budget, and what that does to another agent.

const CRAFTERS := 200
const GAMES := 5
const MOST_START_SECONDS := 1.0
## Two regular thinks.
const MOST_REACTION_SECONDS := 0.25


func run() -> void:
	if section("%d equal crafters with 60 actions" % CRAFTERS):
		_craft(1)
	if section("%d crafters that share no search" % CRAFTERS):
		_craft(CRAFTERS)


## Reports the worst of several games.
func _craft(kinds: int) -> void:
	var start := 0.0
	var reaction := 0.0
	for game in GAMES:
		var wits := measure("planners/crafters.gd", [CRAFTERS, game + 1, kinds])
		start = maxf(start, wits.start_seconds)
		reaction = maxf(reaction, wits.reaction_seconds)
		require(wits.unfinished == 0, "some crafters never made the product")
	if kinds == 1:
		at_most(1.0, "until all are at work (s)", start, "limit", MOST_START_SECONDS)
	else:
		report("until all are at work (s)", start)
	at_most(1.0, "a guard's slowest reaction (s)", reaction, "limit", MOST_REACTION_SECONDS)
