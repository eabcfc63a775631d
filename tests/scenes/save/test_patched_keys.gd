extends "res://scenes/save/patch_case.gd"
## What the keys hold when a save is loaded into a patched game.


func campers(shared_keys: Array) -> Array:
	var tree := T.tree(END, {wood = 0}, {shared_keys = shared_keys})
	return ["cook", "scout"].map(func(id): return thinker(tree, id, {group = &"camp"}))


func wood(brains: Array) -> Array:
	return brains.map(func(brain): return brain.get_value(&"wood"))


func test_a_key_that_the_save_lacks_keeps_what_the_inspector_or_a_script_gave_it():
	var old := thinker(T.tree(END, {gold = 0}))
	old.set_value(&"gold", 42)
	think(old, 0.1)
	var save := save_and_quit([old])
	var tree := T.tree(END, {armour = 0, bed = null, title = "", gold = 0})
	var brain := thinker(tree, "npc", {"blackboard/armour": 7.0, "blackboard/gold": 1.0})
	brain.set_value(&"bed", self)
	brain.set_value(&"title", "Sir")
	assert_eq(Wits.load_state(save), OK)
	assert_eq([&"armour", &"bed", &"title", &"gold"].map(brain.get_value), [7.0, self, "Sir", 42.0])


func test_a_key_that_was_never_set_takes_the_agents_new_tuning():
	var old := thinker(T.tree(END, {speed = 2, reach = 1}))
	think(old, 0.1)
	var save := save_and_quit([old])
	var brain := thinker(T.tree(END, {speed = 2, reach = 3}), "npc", {"blackboard/speed": 5.0})
	assert_eq(Wits.load_state(save), OK)
	assert_eq([&"speed", &"reach"].map(brain.get_value), [5.0, 3.0])


func test_a_key_that_was_first_set_after_the_save_goes_back():
	var brain := thinker(T.tree(END, {gold = 2}))
	think(brain, 0.1)
	var save := Wits.save_state()
	brain.set_value(&"gold", 99)
	assert_eq([Wits.load_state(save), brain.get_value(&"gold")], [OK, 2.0])


func test_a_key_that_became_shared_keeps_its_value():
	var brains := campers([])
	brains[0].set_value(&"wood", 42)
	var save := save_and_quit(brains)
	brains = campers(["wood"])
	assert_eq([Wits.load_state(save), wood(brains)], [OK, [42.0, 42.0]])


func test_a_key_that_is_no_longer_shared_keeps_its_value_for_each_agent():
	var brains := campers(["wood"])
	brains[0].set_value(&"wood", 42)
	var save := save_and_quit(brains)
	brains = campers([])
	assert_eq([Wits.load_state(save), wood(brains)], [OK, [42.0, 42.0]])
	brains[0].set_value(&"wood", 1)
	assert_eq(wood(brains), [1.0, 42.0])


func test_an_agent_with_another_tree_keeps_its_keys_and_starts_afresh_while_the_others_go_on():
	var errand := T.tree(T.sequence([T.count("a"), T.wait(10, "work"), END]), COUNTS)
	var brains := [thinker(errand, "smith"), thinker(errand, "turncoat")]
	for brain in brains:
		think(brain, 3.0)
	var save := save_and_quit(brains)
	var ambush := T.state("lurk", [], {on_enter = [T.count("raids")], children = [{kind = "wait_event", event = "go"}]})
	brains = [thinker(errand, "smith"), thinker(T.tree(T.task("machine", [ambush]), {raids = 0, a = 0}), "turncoat")]
	expect_warning("turncoat")
	assert_eq(Wits.load_state(save), OK)
	assert_enters_after(brains[0], &"end", 7.0)
	think(brains[1], 0.1)
	assert_eq([brains[1].get_state(), brains[1].get_value(&"a"), brains[1].get_value(&"raids")], [&"lurk", 1.0, 1.0])
