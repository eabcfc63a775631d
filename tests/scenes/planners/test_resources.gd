extends "res://scenes/planners/planners_case.gd"

const SAVED := "user://planners_curve.tres"


func decider(tree: BehaviorTreeResource) -> void:
	brain = AIBrain.new()
	brain.behavior = tree
	brain.active = false
	brain.record_reasons = true
	add_child(brain)


func tree_of(blackboard: Dictionary, root: Dictionary) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


## A hill over the domain from 10 to 20.
func hill() -> Curve:
	var curve := Curve.new()
	curve.max_domain = 20
	curve.min_domain = 10
	for point in [Vector2(10, 0), Vector2(13, 1), Vector2(20, 0.2)]:
		curve.add_point(point)
	return curve


func scored_by(curve: Curve) -> BehaviorTreeResource:
	var option := {kind = "option", name = "only", children = [{kind = "check"}]}
	var tree := tree_of({x = 0.0}, {kind = "utility", children = [option]})
	tree.root.children[0].params = {considerations = [{input = "x", to = 100, response = "curve", curve = curve}]}
	return tree


func assert_scores_follow(curve: Curve) -> void:
	for x in [-5.0, 0.0, 7.0, 30.0, 61.5, 100.0, 400.0]:
		brain.set_value(&"x", x)
		brain.think(0.1)
		assert_near(brain.get_reasons().back().scores.only, curve.sample(10 + x / 10), 0.001, "at %s" % x)


func test_the_presets_raise_nothing_and_survive_json():
	for file in ["villager", "worker", "htn_patrol"]:
		var text := preset(file).to_json()
		assert_eq(preset(file).validate(), [], file)
		assert_eq(BehaviorTreeResource.from_json(text).to_json(), text, file)


func test_a_curve_is_a_response_and_survives_both_formats():
	var curve := hill()
	var tree := scored_by(curve)
	assert_eq(ResourceSaver.save(tree, SAVED), OK)
	var loaded := ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(SAVED)
	for copy in [tree, loaded, BehaviorTreeResource.from_json(tree.to_json())]:
		decider(copy)
		assert_scores_follow(curve)


func test_an_edited_curve_counts_once_the_brain_restarts():
	var curve := hill()
	var tree := scored_by(curve)
	decider(tree)
	brain.think(0.1)
	curve.set_point_value(1, 0.5)
	brain.restart()
	assert_scores_follow(curve)


func test_a_custom_check_keeps_an_action_out_of_the_plan_and_sees_only_real_values():
	var lock := {kind = "script", path = "res://scenes/planners/lock.gd"}
	var actions := [
		{kind = "action", name = "find_key", effects = {key = true}, children = [{kind = "wait"}]},
		{kind = "action", name = "unlock", condition = "key", effects = {open = true}, children = [lock]},
		{kind = "action", name = "smash", cost = 5, effects = {open = true}, children = [{kind = "wait"}]},
	]
	var tree := tree_of({key = false, open = false}, {kind = "goap", goals = [{wants = "open"}], children = actions})
	for jammed in [false, true]:
		set_meta("jammed", jammed)
		set_meta("keys_seen", [])
		decider(tree)
		brain.think(0.1)
		assert_eq(brain.get_state(), &"smash" if jammed else &"find_key")
		assert_eq(get_meta("keys_seen"), [false])


func test_fuzzy_rules_feed_a_utility_in_the_same_think():
	var fuzzy := {
		kind = "fuzzy",
		key = "fear",
		inputs = [{name = "hurt", input = "health", shape = "left_shoulder", points = [20, 80]}],
		outputs = [{name = "calm", points = [-0.5, 0, 0.5]}, {name = "afraid", points = [0.5, 1, 1.5]}],
		rules = [{"if": "hurt", "then": "afraid"}, {"if": "not hurt", "then": "calm"}],
	}
	var pause := [{kind = "wait", seconds = 100}]
	var options := [
		{kind = "option", name = "flee", considerations = [{input = "fear"}], children = pause},
		{kind = "option", name = "fight", weight = 0.5, children = pause},
	]
	var both := [{kind = "repeat", children = [fuzzy]}, {kind = "utility", children = options}]
	decider(tree_of({health = 100, fear = 0}, {kind = "parallel", children = both}))
	for row in [[100, 0.0, &"fight"], [50, 0.5, &"fight"], [10, 1.0, &"flee"]]:
		brain.set_value(&"health", row[0])
		brain.think(0.1)
		assert_near(brain.get_value(&"fear"), row[1])
		assert_eq(brain.get_state(), row[2])
