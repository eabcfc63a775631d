extends "check_case.gd"
## The check in games whose scripts get in its way, and on the command line.

const MEDDLER := """extends Node3D
func _ready():
	assert(get_tree().current_scene == self)
	$Exit.body_entered.connect(func(_body): get_tree().reload_current_scene.call_deferred())
	$Lava.body_entered.connect(func(body): if body is CharacterBody3D: body.queue_free())
	await get_tree().create_timer(1.5).timeout
	$Guard.free()
	$Route.free()
	Engine.time_scale = 0.0
	get_tree().paused = true
"""


func test_a_mesh_that_is_baked_late_and_on_a_thread_is_waited_for():
	var level := Level.new()
	level.doors[2] = Vector2(2.0, 1.6)
	level.bake(null)
	var late := "func _ready():\n\tawait get_tree().create_timer(1.0).timeout\n\tbake_navigation_mesh()"
	level.give_script(level.region, "extends NavigationRegion3D\n" + late)
	expect(level, [["low", Vector3.ZERO]])


func test_scripts_that_pause_kill_and_reload_and_a_player_in_a_door_cause_no_fault():
	var level := Level.new()
	level.bake(self)
	level.add_box("Player", Vector3(0, 1, 0), Vector3(1.9, 2, 1), level.root, "CharacterBody")
	level.add_box("Exit", Vector3(16, 1, -8), Vector3(3, 1, 1), level.root, "Area")
	level.add_box("Lava", Vector3(-16, 1, -6), Vector3(4, 1, 4), level.root, "Area")
	level.root.add_child(AIBrain.new(), true)
	level.give_script(level.root, MEDDLER)
	assert_true(expect(level, []).errands > 100)


func test_a_script_that_quits_does_not_pass_for_a_sound_level():
	var level := Level.new(true)
	level.bake(self)
	level.give_script(level.root, "extends Node2D\nfunc _ready(): get_tree().quit()")
	var lines := []
	var arguments := ["--headless", "--path", ProjectSettings.globalize_path("res://"), "--script", SCRIPT]
	assert_eq(OS.execute(OS.get_executable_path(), arguments + ["--", save(level)], lines, true), 2)
	assert_true("stopped before its end" in lines[0], lines[0])


func test_bad_arguments_get_one_message_and_status_2():
	var level := Level.new(true)
	level.bake(self)
	var path := save(level)
	var cases := {
		"No level was given": [],
		"Cannot load the scene res://nowhere.tscn": ["nowhere.tscn"],
		"It cannot take --patrol=soon": [path, "--patrol=soon"],
		"no agent at Gaurd. It has Guard.": [path, "--agent=Gaurd"],
	}
	for message in cases:
		run(cases[message])
		assert_eq([status, output.count("Wits: "), message in output], [2, 1, true], output)


func test_sight_is_painted_by_the_sensors_own_rules():
	for is_flat in [false, true]:
		var level := Level.new(is_flat)
		level.bake(self)
		var smoke: Node = WitsSightZone2D.new() if is_flat else WitsSightZone.new()
		smoke.smoke = true
		smoke.size = level.at(Vector3(4, 10, 3))
		smoke.position = level.at(Vector3(-5, 0, 8.5))
		level.root.add_child(smoke)
		# Its own collider, on the walls' layer, is in front of its eyes.
		var visor := level.make("CollisionShape", "Visor", level.guard, Vector3(0, 1.6, -0.3))
		visor.shape = CircleShape2D.new() if is_flat else SphereShape3D.new()
		visor.shape.radius = level.at(Vector3.RIGHT * 0.2).x
		var sight: Dictionary = expect(level, [], ["--patrol=40"]).sight
		var share_at := func(point):
			return sight.cells.filter(func(it): return level.metres(it.slice(0, -1)).distance_to(point) < 0.4)[0][-1]
		# On the route it is seen while the guard comes towards it, which is half of the time.
		assert_between(share_at.call(Vector3(-4.5, 0, 5.5)), 0.3, 0.55)
		assert_eq(share_at.call(Vector3(-4.5, 0, 8.5)), 0.0, "in smoke")
		assert_true(share_at.call(Vector3(-4.5, 0, 1.5)) > 0.1, "as far to the other side")
		assert_eq(share_at.call(Vector3(-2.5, 0, -8.5)), 0.0, "behind a wall")
		assert_between(sight.never_seen, 0.4, 0.8)
