extends "import_case.gd"
## Each of LimboAI's own tasks, imported.


func task(type: String, properties := {}, children := []) -> Dictionary:
	return Limbo.task(type, properties, children)


func start(root: Dictionary, variables := {}) -> void:
	run(import(root, Limbo.plan(variables)))
	assert_report_has("Everything was carried over.")


func check(root: Dictionary, expected: String, trace := "", variables := {}) -> void:
	start(root, variables)
	assert_eq(statuses(expected.length()), expected, str(root))
	if trace:
		assert_eq(" ".join(body.trace), trace, root.type_name)


func test_sequences_and_selectors_go_on_where_they_were():
	check(task("BTSequence", {}, [probe("a", "S"), probe("b", "RF")]), "RF", "+a a -a +b b b -b")
	check(task("BTSelector", {}, [probe("a", "F"), probe("b", "RS")]), "RS", "+a a -a +b b b -b")
	check(task("BTSequence"), "S")
	check(task("BTSelector", {}, [probe("a", "S", {_enabled = false})]), "F")


func test_dynamic_composites_tick_their_earlier_children_again():
	check(task("BTDynamicSequence", {}, [probe("a", "SF"), probe("b", "R")]), "RF", "+a a -a +b b +a a -a -b")
	check(task("BTDynamicSelector", {}, [probe("a", "FR"), probe("b", "R")]), "RR", "+a a -a +b b +a a -b")


func test_random_composites_try_every_child_in_any_order():
	for type in ["BTRandomSequence", "BTRandomSelector"]:
		var result := "S" if type == "BTRandomSequence" else "F"
		check(task(type, {}, [probe("a", result), probe("b", result)]), result.repeat(40))
		assert_eq([body.trace.count("a"), body.trace.count("b")], [40, 40])
		assert_true("-a +a" in " ".join(body.trace) or "-b +b" in " ".join(body.trace))


func test_chances_follow_their_weights():
	var children := [task("BTComment"), probe("a", "F", {"metadata/_weight_": 9.0}), probe("b", "S")]
	check(task("BTProbabilitySelector", {}, children), "S".repeat(20))
	start(task("BTProbabilitySelector", {abort_on_failure = true}, children))
	assert_between(statuses(1000).count("S"), 50, 160)
	start(task("BTProbability", {run_chance = 0.2}, [probe("a", "S")]))
	assert_between(statuses(1000).count("S"), 130, 270)


func test_a_parallel_counts():
	var children := [probe("a", "S"), probe("b", "RS"), probe("c", "RRF")]
	check(task("BTParallel", {}, children), "S", "+a a -a +b b +c c -b -c")
	check(task("BTParallel", {num_successes_required = 2}, children), "RS")
	check(task("BTParallel", {num_successes_required = 3, num_failures_required = 2}, children), "RRF")
	check(task("BTParallel", {num_successes_required = 2, repeat = true}, [probe("a", "SF"), probe("b", "R")]), "RF")


func test_decorators_that_change_a_result():
	check(task("BTInvert", {}, [probe("a", "RSF")]), "RFS")
	check(task("BTAlwaysFail", {}, [probe("a", "RS")]), "RF")
	check(task("BTAlwaysSucceed", {}, [probe("a", "RF")]), "RS")
	check(task("BTFail"), "F")
	check(task("BTInvert"), "F")


func test_decorators_that_repeat():
	check(task("BTRepeat", {times = 3}, [probe("a", "F")]), "RRS")
	check(task("BTRepeat", {times = 3, abort_on_failure = true}, [probe("a", "SF")]), "RF")
	check(task("BTRepeat", {forever = true, abort_on_failure = true}, [probe("a", "SF")]), "RRR")
	check(task("BTRepeatUntilFailure", {}, [probe("a", "SSF")]), "RRS")
	check(task("BTRepeatUntilSuccess", {}, [probe("a", "FS")]), "RS")
	for policy in 3:
		check(task("BTRunLimit", {run_limit = 2, count_policy = policy}, [probe("a", "FSSFS")]), "FS")
		statuses(4)
		assert_eq(body.trace.count("a"), [3, 4, 2][policy])
	var note := task("BTCallMethod", {node = Limbo.node(^"."), method = &"note", args = [Limbo.key(&"item")]})
	check(task("BTForEach", {array_var = &"list", save_var = &"item"}, [note]), "RRS", "4 5 6", {list = [4, 5, 6]})


func test_tasks_that_take_time():
	check(task("BTWait", {duration = 0.6}), "RRRS")
	check(task("BTRandomWait", {min_duration = 0.3, max_duration = 0.45}), "RRS")
	check(task("BTWaitTicks", {num_ticks = 2}), "RRSRRS")
	check(task("BTDelay", {seconds = 0.3}, [probe("a", "F")]), "RRF", "+a a -a")
	check(task("BTTimeLimit", {time_limit = 0.4}, [probe("a", "R")]), "RRF")


func test_a_cooldown_follows_what_it_was_told_and_outlasts_starting_over():
	check(task("BTCooldown", {duration = 0.6}, [probe("a", "FS")]), "FSFFS")
	check(task("BTCooldown", {duration = 0.6, trigger_on_failure = true}, [probe("a", "FS")]), "FFFS")
	check(task("BTCooldown", {duration = 0.6, start_cooled = true}, [probe("a", "S")]), "FFFS")
	check(task("BTCooldown", {}, [probe("a", "RS")]), "R")
	brain.start_over()
	assert_eq(statuses(1), "S", "an abort does not start it")
	brain.start_over()
	assert_eq(statuses(1), "F")


func test_a_cooldown_shows_in_its_variable():
	check(task("BTCooldown", {duration = 0.5, cooldown_state_var = &"tired"}, [probe("a", "S")]), "SF")
	assert_eq(brain.get_value(&"tired"), true)
	await seconds(0.6)
	assert_eq([brain.get_value(&"tired"), statuses(2)], [false, "SF"])
	brain.blackboard.set_var(&"tired", false)
	assert_eq(statuses(1), "S")


func test_variables_and_properties_are_compared():
	for type in 6:
		var expected: String = "FSSFFS"[type]
		check(task("BTCheckVar", {variable = &"n", check_type = type, value = Limbo.value(8)}), expected, "", {n = 7})
		check(task("BTCheckAgentProperty", {property = &"health", check_type = type, value = Limbo.value(8)}), expected)
		var spot := {variable = &"a spot", check_type = type, value = Limbo.value(Vector2(3, 0))}
		check(task("BTCheckVar", spot), expected, "", {"a spot": Vector2(2, 0)})
	check(task("BTCheckVar", {variable = &"event", value = Limbo.key(&"m")}), "S", "", {event = 'a"b', m = 'a"b'})
	check(task("BTCheckVar", {variable = &"s", value = Limbo.value('a"\n\\é')}), "S", "", {s = 'a"\n\\é'})
	check(task("BTCheckVar", {variable = &"unset", check_type = 1, value = Limbo.value(1.5)}), "F")
	check(task("BTCheckTrigger", {variable = &"bell"}), "F")
	brain.blackboard.set_var(&"bell", true)
	assert_eq(statuses(2), "SF")


func test_assignments_keep_integers():
	var results := [2, 9, 5, 14, 3, 1, 49, 28, 1, 2, 7, 5]
	for operation in results.size():
		check(task("BTSetVar", {variable = &"n", operation = operation, value = Limbo.value(2)}), "S", "", {n = 7})
		assert_eq(var_to_str(brain.blackboard.get_var(&"n")), str(results[operation]))
		body.health = 7
		check(task("BTSetAgentProperty", {property = &"health", operation = operation, value = Limbo.value(2)}), "S")
		assert_eq(body.health, results[operation])


func test_methods_and_expressions_succeed_whatever_they_give():
	var note := {node = Limbo.node(^"."), method = &"note"}
	check(task("BTCallMethod", note.merged({args = [Limbo.value(3)]})), "S", "3")
	var full := {args = [Limbo.value(Vector2(1, 2))], args_include_delta = true, result_var = &"got"}
	check(task("BTCallMethod", note.merged(full)), "S")
	assert_eq([body.trace, brain.get_value(&"got")], [[[0.25, Vector2(1, 2)]], false])
	var sum := {node = Limbo.node(^"."), expression_string = "health + x + delta", result_var = &"got"}
	sum.merge({input_include_delta = true, input_names = PackedStringArray(["x"]), input_values = [Limbo.key(&"n")]})
	check(task("BTEvaluateExpression", sum), "S", "", {n = 2})
	assert_eq(brain.get_value(&"got"), 9.25)
	check(task("BTConsolePrint", {text = "n is %s", bb_format_parameters = PackedStringArray(["n"])}), "S", "", {n = 2})


func test_animations():
	var player := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	library.add_animation(&"swing", Animation.new())
	player.add_animation_library(&"", library)
	body.add_child(player, true)
	var swing := {animation_player = Limbo.node(^"AnimationPlayer"), animation_name = &"swing"}
	check(task("BTPlayAnimation", swing), "S")
	await seconds(0.3)
	check(task("BTPlayAnimation", swing.merged({await_completion = 0.4})), "RRS")
	assert_near(player.current_animation_position, 0.3, 0.05, "it went on from where it was")
	check(task("BTAwaitAnimation", swing), "R")
	check(task("BTPauseAnimation", {animation_player = Limbo.key(&"p", "BBNode")}), "S", "", {p = ^"AnimationPlayer"})
	check(task("BTAwaitAnimation", swing), "S")
	assert_near(player.current_animation_position, 0.3, 0.05)
	check(task("BTPlayAnimation", swing.merged({speed = -1.0})), "S")
	assert_eq(player.get_playing_speed(), -1.0)
	check(task("BTStopAnimation", swing), "S")
	assert_false(player.is_playing())


func test_a_new_scope_reads_through_and_keeps_its_writes():
	var copy := task("BTSetVar", {variable = &"mine", value = Limbo.key(&"n")})
	var give := task("BTSetVar", {variable = &"out", value = Limbo.key(&"mine")})
	var plan := Limbo.plan({out = 0}, {"mapping/out": &"result"})
	var scope := task("BTNewScope", {blackboard_plan = plan}, [task("BTSequence", {}, [copy, give])])
	check(scope, "S", "", {n = 5, result = 0})
	assert_eq(brain.blackboard.get_vars_as_dict(), {&"n": 5, &"result": 5})
