extends "res://runner/case.gd"
## The first of the 100 fights that `cargo xtask bench soldiers` plays.

const Tournament := preload("res://bench/soldiers/tournament.gd")

const TIMEOUT_SECONDS := 1000
const FIGHTS := 30
const DETERMINISTIC := true


func test_a_tactical_squad_beats_an_equal_squad_that_charges():
	var tally := await Tournament.play(self, ["soldier", "charger"], FIGHTS)
	assert_between(tally.won, FIGHTS * 0.7, FIGHTS, str(tally))


## They are made from the soldier's tree, and without its gun they would be no test.
func test_chargers_shoot():
	var charger := Tournament.Charger.tree(load(Tournament.Fight.Trooper.SOLDIER))
	var fight := Tournament.Fight.new(0, [charger, charger])
	add_child(fight)
	var has_fired := func(trooper): return trooper.brain.get_value(&"ammo") < 12
	assert_true(await until(func(): return fight.teams[0].any(has_fired), 10))


func test_chargers_beat_chargers_about_half_the_time():
	var tally := await Tournament.play(self, ["charger", "charger"], FIGHTS)
	# So few even fights scatter widely. The benchmark holds all 100 to between 40 and 60.
	assert_between(tally.won, FIGHTS * 0.25, FIGHTS * 0.75, str(tally))


func test_the_same_seeds_give_the_same_fight():
	var soldier: BehaviorTreeResource = load(Tournament.Fight.Trooper.SOLDIER)
	var ends := []
	for attempt in 2:
		var fight := Tournament.Fight.new(0, [soldier, soldier])
		add_child(fight)
		await seconds(20)
		ends.append((fight.teams[0] + fight.teams[1]).map(func(it): return [it.position, it.health, it.shots]))
		fight.free()
		await frames(2)
	assert_eq(ends[0], ends[1])
	assert_true(ends[0].any(func(end): return end[1] < 100.0))
