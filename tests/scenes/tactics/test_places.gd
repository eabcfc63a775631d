extends "res://scenes/tactics/tactics_case.gd"

const RING := {kind = "use_place", place = "alarm", store = "alarm", children = [{kind = "wait", seconds = 0.5}]}

var diary := []


func place(kind: StringName, at: Vector3) -> WitsPlace:
	var made: WitsPlace = put(WitsPlace.new(), {kind = kind, position = at})
	made.use_started.connect(func(body): diary.append([made, body]))
	made.use_ended.connect(func(_body, completed): diary.append(completed))
	return made


func user(at: Vector3) -> AIBrain:
	var brain := soldier(at)
	run_once(brain, RING, {alarm = null})
	return brain


func ends(brain: AIBrain) -> StringName:
	await until(func(): return brain.get_state() != &"", 10.0)
	return brain.get_state()


func test_an_agent_uses_the_nearest_place_of_its_kind_and_faces_as_that_does():
	await settle()
	place(&"door", Vector3(1, 0, 0))
	place(&"alarm", Vector3(-9, 0, 0))
	var alarm := place(&"alarm", Vector3(6, 0, 0))
	alarm.rotation.y = PI
	var brain := user(Vector3.ZERO)
	await frames(3)
	assert_eq([alarm.get_user(), brain.get_value("alarm")], [brain.get_parent(), alarm])
	assert_eq(await ends(brain), &"succeeded")
	assert_near(where(brain), alarm.position, 0.35)
	assert_near(facing(brain), Vector3.BACK, 0.1)
	assert_eq(diary, [[alarm, brain.get_parent()], true])
	assert_eq(alarm.get_user(), null)


func test_two_agents_never_share_a_place():
	await settle()
	var alarms := [place(&"alarm", Vector3(4, 0, 0)), place(&"alarm", Vector3(-9, 0, 0))]
	var brains := [0, 2, 4].map(func(z): return user(Vector3(0, 0, z)))
	var results := []
	for brain in brains:
		results.append(await ends(brain))
	assert_eq(results.count(&"succeeded"), 2)
	assert_true(alarms.all(func(alarm): return brains.any(func(brain): return brain.get_value("alarm") == alarm)))


func test_a_place_that_is_switched_off_lets_its_user_finish_and_takes_no_other():
	await settle()
	var alarm := place(&"alarm", Vector3(3, 0, 0))
	alarm.use_started.connect(func(_body): alarm.enabled = false)
	assert_eq(await ends(user(Vector3.ZERO)), &"succeeded")
	assert_eq(await ends(user(SOUTH)), &"failed")


func test_the_place_or_its_user_may_be_freed_in_the_middle_of_a_use():
	await settle()
	var alarm := place(&"alarm", Vector3(3, 0, 0))
	alarm.use_started.connect(func(body): body.free(), CONNECT_ONE_SHOT)
	user(Vector3.ZERO)
	await until(func(): return diary.size() == 2, 5.0)
	assert_false(diary[1])
	assert_true(alarm.get_user() == null)
	alarm.use_started.connect(func(_body): alarm.queue_free())
	assert_eq(await ends(user(Vector3.ZERO)), &"failed")
