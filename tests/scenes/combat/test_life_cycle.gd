extends "res://scenes/combat/combat_case.gd"

const HOLDER := {"kind": "script", "path": "res://scenes/combat/holder.gd"}


## Two grunts with one token between them: the one that holds it, and the other.
func rivals() -> Array:
	Wits.difficulty = profile({"melee_tokens": 1})
	player.position = Vector3.ZERO
	var pair := ring(2, 3, func(at): return fighter("grunt", at))
	await until(func(): return pair.any(func(brain): return count(brain, "started") > 0))
	if count(pair[1], "started") > 0:
		pair.reverse()
	return pair


func test_an_agent_that_is_freed_from_its_own_attacked_handler_gives_back_its_token():
	var pair := await rivals()
	var body: Node = pair[0].get_parent()
	var gone: WeakRef = weakref(body)
	pair[0].attacked.connect(func(_target, _attack, _aim): body.queue_free())
	assert_true(await until(func(): return gone.get_ref() == null, 1))
	await frames(2)
	assert_true(pair[1].has_token())
	await next(pair[1], "blow", 2)


func test_an_agent_that_is_freed_at_once_from_that_handler_harms_nothing():
	var pair := await rivals()
	var story: Array = attacks[pair[0]]
	# The engine itself complains of any node that is freed from its own signal, and advises queue_free().
	expect_error("while a signal is being emitted")
	pair[0].attacked.connect(func(_target, _attack, _aim): pair[0].get_parent().free())
	await next(pair[1], "blow", 2)
	assert_eq(names(story), "started blow")


func test_of_two_blows_in_one_frame_the_second_is_cancelled_if_the_first_frees_the_target():
	player.position = Vector3.ZERO
	var pair := ring(2, 1.5, func(at): return fighter_of({"kind": "attack", "event": "hit"}, at))
	await seconds(1)
	for brain in pair:
		brain.attacked.connect(func(target, _attack, _aim): target.free())
		brain.send_event(&"hit")
	await frames(2)
	var stories := pair.map(func(brain): return names(attacks[brain]))
	stories.sort()
	assert_eq(stories, ["started blow", "started cancelled"])


func test_an_agent_that_leaves_the_tree_in_a_windup_cancels_it_and_fights_on_when_it_is_back():
	var pair := await rivals()
	var body: Node = pair[0].get_parent()
	scenario.remove_child(body)
	assert_eq(names(attacks[pair[0]]), "started cancelled")
	await next(pair[1], "blow", 2)
	scenario.add_child(body)
	await next(pair[0], "blow")


func test_an_agent_that_is_freed_in_a_windup_cancels_it():
	var pair := await rivals()
	var story: Array = attacks[pair[0]]
	pair[0].get_parent().free()
	assert_eq(names(story), "started cancelled")
	await next(pair[1], "blow", 2)


func test_a_target_that_is_freed_by_one_blow_cancels_the_other():
	player.position = Vector3.ZERO
	var first := fighter("grunt", Vector3(0, 0, 1.5), {"windup": 1.5})
	var second := fighter("rifleman", Vector3(6, 0, 9), {"windup": 3})
	first.attacked.connect(func(target, _attack, _aim): target.free())
	await next(second, "cancelled")
	await seconds(2)
	assert_eq([names(attacks[first]), names(attacks[second])], ["started blow", "started cancelled"])
	assert_false(first.has_token() or second.has_token(&"ranged"))


func test_a_custom_task_gives_back_its_token_when_it_exits():
	player.position = Vector3.ZERO
	var brains := ring(3, 5, func(at): return fighter_of(HOLDER, at))
	await seconds(1)
	var holders := brains.filter(func(brain): return brain.has_token(&"ranged"))
	assert_eq(holders.size(), 2)
	holders[0].behavior = null
	await seconds(0.2)
	assert_eq(brains.filter(func(brain): return not brain.has_token(&"ranged")), [holders[0]])


func test_a_games_own_code_holds_a_token_until_it_releases_it_or_leaves():
	player.position = Vector3.ZERO
	var brains := ring(4, 5, func(at): return fighter_of({"kind": "wait"}, at))
	assert_false(brains[0].take_token(), "it has no target yet")
	await seconds(1)
	assert_eq(brains.map(func(brain): return brain.take_token()), [true, true, false, false])
	brains[0].release_token()
	scenario.remove_child(brains[1].get_parent())
	assert_true(brains[2].take_token() and brains[3].take_token())
	brains[1].get_parent().free()


func test_bad_arguments_are_each_reported_once():
	var brain := fighter("grunt")
	for text in ["no pool of tokens `magic`", "stagger's seconds", "bark's priority", "Did you mean `accuracy`?"]:
		expect_error(text)
	assert_false(brain.take_token(&"magic"))
	brain.stagger(NAN)
	assert_false(brain.bark("Hm", -1))
	brain.get_profile_value(&"acuracy")
	await reaches(brain, &"patrol", 0.2)


func test_no_blow_falls_on_the_memory_of_a_target_that_has_teleported():
	player.position = Vector3(0, 0, -1.5)
	var brain := fighter_of({"kind": "attack"})
	await next(brain, "blow")
	player.position = FAR_AWAY
	await seconds(5)
	assert_eq(count(brain, "blow"), 1)
	assert_eq(count(brain, "started"), 1 + count(brain, "cancelled"))
	assert_between(count(brain, "cancelled"), 0, 1)
