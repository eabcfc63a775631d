extends "res://runner/case.gd"
## Plays the roguelike.

var level: Node2D
var hero: Node2D


func before_each():
	level = load("res://roguelike/roguelike.tscn").instantiate()
	get_tree().root.add_child(level)
	hero = level.get_node("Hero")
	await frames(5)


func after_each():
	level.free()


func cells() -> Array:
	return level.get_node("Monsters").get_children().map(level.cell_of)


func test_monsters_take_one_step_for_each_turn_and_none_between():
	var before := cells()
	await seconds(2.0)
	assert_eq(cells(), before)
	level.take_turn(Vector2i.ZERO)
	assert_eq(range(8).map(func(index): return (cells()[index] - before[index]).length_squared()).max(), 1)


func test_a_hero_who_makes_for_the_gem_is_fought_and_nobody_shares_a_cell():
	var hud := level.get_node("Hud")
	for turn in 300:
		var path: Array = level.grid.find_path(level.cell_of(hero), level.cell_of(level.get_node("Gem")))
		if hud.verdict:
			break
		level.take_turn(path[1] - path[0])
		var taken := cells() + [level.cell_of(hero)]
		assert_true(taken.all(func(cell): return taken.count(cell) == 1 and not level.grid.is_solid(cell)))
	await frames(1)
	assert_true(hud.verdict and hero.health < 100, "%s with %d" % [hud.verdict, hero.health])
