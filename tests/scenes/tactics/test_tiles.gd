extends "res://scenes/flat/flat_case.gd"
## Cover on a tile set's polygons, which run right up to the walls.

const OPEN := "................"


func test_an_archer_hides_clear_of_the_wall_holds_one_point_and_peeks_to_shoot():
	build(0)
	tiles([OPEN, OPEN, OPEN, OPEN, OPEN, OPEN, OPEN, "......###.......", OPEN, OPEN, OPEN, OPEN])
	var player := level.add_target(Vector3(7.5, 0, 0.5))
	var brain := level.add_agent(tree_of({kind = "take_cover", children = [{kind = "shoot"}]}), Vector3(11, 0, 10))
	var shots := []
	brain.attacked.connect(func(target, _attack, _aim): shots.append(target))
	assert_true(await until(func(): return brain.get_cover_stance() == &"high", 8), str(where(brain)))
	assert_between(where(brain).z, 8.35, 8.7)
	assert_eq(brain.get_cover_points().filter(func(it): return it.holder != null).size(), 1)
	assert_true(await until(func(): return shots.count(player) >= 2, 12))
	assert_false(level.news[brain].has("stuck"))
