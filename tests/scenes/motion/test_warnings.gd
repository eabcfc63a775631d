extends "res://scenes/motion/motion_case.gd"
## What the scene dock says about a body or a level that is set up wrongly.


## A walker that is saved in this scene, as one placed in a level is.
func placed(movement := AIBrain.MOVEMENT_AUTO, body: Node3D = null) -> AIBrain:
	var brain := walker(Vector3.ZERO, movement, body)
	brain.get_parent().owner = self
	brain.active = false
	run_task(brain, {kind = "move_to", to = vector(Vector3.ONE)})
	return brain


func warns(brain: AIBrain, text: String) -> bool:
	return text in "\n".join(brain.get_warnings())


## Bakes for comparison run on threads, so this lets real time pass as well.
func comes_to_warn(brain: AIBrain, text: String, limit := 20.0) -> bool:
	var has_come := func():
		OS.delay_msec(5)
		return warns(brain, text)
	return await until(has_come, limit)


func test_a_level_with_no_bake_is_reported_but_a_characters_own_scene_is_not():
	slab()
	var brain := placed()
	assert_true(warns(brain, "no baked navigation mesh"))
	brain.get_parent().owner = null
	assert_eq(brain.get_warnings(), PackedStringArray())


func test_a_wide_collider_and_wrong_layers_are_reported():
	slab(10, 10)
	bake()
	var brain := placed()
	assert_eq(brain.get_warnings(), PackedStringArray())
	brain.get_parent().get_child(0).shape.radius = 0.7
	assert_true(warns(brain, "radius is 0.70 m"))
	region.navigation_layers = 2
	assert_true(warns(brain, "layer in common"))


func test_a_mode_that_the_body_cannot_follow_is_reported():
	assert_true(warns(placed(AIBrain.MOVEMENT_SLIDE, Node3D.new()), "Only a CharacterBody3D can slide"))


func test_a_level_that_has_changed_since_its_bake_is_reported_until_it_is_baked_again():
	slab(10, 10)
	var pillar := wall(2, 2, 1, 1)
	bake()
	var brain := placed()
	assert_false(await comes_to_warn(brain, "a fresh bake", 1))
	pillar.position.x = -2
	assert_true(await comes_to_warn(brain, "a fresh bake"))
	bake()
	assert_false(await comes_to_warn(brain, "a fresh bake", 1))


func test_a_game_is_told_of_a_mesh_that_is_too_steep_or_narrow_for_a_body_made_in_code():
	slab()
	region.navigation_mesh.agent_max_slope = 65
	region.navigation_mesh.agent_radius = 0.25
	bake()
	var brain := walker(Vector3.ZERO)
	run_task(brain, {kind = "patrol"})
	var warnings := "\n".join(brain.get_warnings())
	assert_true("slopes of 65°" in warnings and "snag on corners" in warnings, warnings)
