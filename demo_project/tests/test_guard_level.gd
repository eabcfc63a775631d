extends "res://runner/case.gd"
## Plays the guard level through its input actions.

const TIMEOUT_SECONDS := 400

var level: Node3D
var thief: CharacterBody3D
var guards: Array


func before_each():
	level = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	level.name = "Level"
	get_tree().root.add_child(level)
	thief = level.get_node("Thief")
	guards = level.get_node("Guards").get_children()
	await frames(5)


func after_each():
	level.free()


func tap(action):
	for pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await frames(2)


func push_stick(way: Vector3):
	var strengths := {"move_right": way.x, "move_left": -way.x, "move_down": way.z, "move_up": -way.z}
	for action in strengths:
		if strengths[action] > 0.0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)


func walk_to(place: Vector3):
	for frame in 1200:
		var path := NavigationServer3D.map_get_path(level.get_world_3d().navigation_map, thief.position, place, true)
		var ahead := Array(path).map(func(point): return (point - thief.position).slide(Vector3.UP))
		ahead = ahead.filter(func(step): return step.length() > 0.4)
		if ahead.is_empty() or get_tree().paused:
			break
		push_stick(ahead[0].normalized())
		await frames(1)
	push_stick(Vector3.ZERO)


func verdict() -> String:
	return level.get_node("Hud").verdict


func marks() -> String:
	return "".join(guards.map(func(guard): return guard.get_node("Head/Overhead").mark))


func test_seven_guards_go_their_rounds_and_leave_a_hidden_thief_alone():
	var walked := {}
	for second in 40:
		await seconds(1.0)
		for guard in guards:
			walked[guard] = walked.get(guard, 0.0) + guard.velocity.length()
	assert_eq(guards.filter(func(guard): return walked[guard] > 65.0).size(), 6)
	assert_eq(marks(), "")
	for guard in guards:
		assert_eq(guard.get_node("AIBrain").get_warnings(), PackedStringArray())


## Like a player, it starts again when it is caught, and waits for another moment.
func test_a_thief_who_runs_for_the_gem_and_back_is_chased_and_wins():
	var alarms := []
	for attempt in 5:
		for guard in guards:
			guard.get_node("AIBrain").state_changed.connect(func(_from, to): alarms.append(to))
		await seconds(attempt * 3.0)
		Input.action_press("run")
		for place in [level.get_node("Gem").position, Vector3(6, 0, 6), level.get_node("Exit").position]:
			await walk_to(place)
		if verdict() == "You got away with it":
			break
		get_tree().paused = false
		after_each()
		await before_each()
	assert_eq(verdict(), "You got away with it")
	assert_true(&"chase" in alarms)


func test_a_thief_who_stands_in_the_corridor_is_marked_warned_and_caught():
	await walk_to(Vector3(12, 0, 18))
	assert_true(await until(func(): return "!" in marks(), 40.0))
	assert_true(await until(func(): return guards.any(func(guard): return guard.has_node("Warning"))))
	assert_eq(thief.health, 100.0)
	assert_true(await until(func(): return verdict() == "Caught"))


func test_a_stone_makes_a_guard_curious():
	Input.action_press("crouch")
	await walk_to(Vector3(6, 0, 23))
	for attempt in 30:
		await tap("throw")
		if await until(func(): return marks() != "", 1.5):
			break
	assert_true("?" in marks())
	assert_true(guards.any(func(guard): return guard.get_node("Head/Overhead").line == "Who's there?"))


func test_crouching_behind_a_low_crate_hides_and_standing_up_does_not():
	var sentry: Node3D = guards[-1]
	sentry.position = Vector3(8, 0, 22.5)
	sentry.rotation.y = PI
	thief.position = Vector3(8, 0, 29.6)
	Input.action_press("crouch")
	await seconds(3.0)
	assert_eq(sentry.get_node("Head/Overhead").mark, "")
	Input.action_release("crouch")
	assert_true(await until(func(): return sentry.get_node("Head/Overhead").mark == "!", 1.5))


func test_a_thief_is_seen_from_afar_only_in_torchlight():
	var sentry: Node3D = guards.pop_back()
	guards.map(func(guard): guard.free())
	sentry.position = Vector3(26, 0, 14)
	sentry.rotation.y = PI / 2.0
	var eyes: PerceptionSensor = sentry.get_node("PerceptionSensor")
	thief.position = Vector3(15, 0, 18)
	assert_false(await until(func(): return eyes.get_awareness(thief) > 0.0, 1.0))
	thief.position = Vector3(14, 0, 14)
	assert_true(await until(func(): return eyes.can_see(thief), 1.0))


func test_one_key_shows_cones_paths_and_states():
	var overlay: WitsOverlay = level.get_node("WitsOverlay")
	await tap("overlay")
	await frames(5)
	var labels := overlay.find_children("*", "Label3D", true, false)
	assert_eq(labels.map(func(label): return label.text), Array(guards.map(func(_guard): return "patrol")))
	assert_eq(overlay.find_children("*", "MeshInstance3D", true, false)[0].mesh.get_surface_count(), 1)
