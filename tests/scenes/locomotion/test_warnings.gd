extends "locomotion_case.gd"
## What the scene dock says about a locomotion that cannot work, and what the resource refuses.


## A brain whose body is saved in this scene, as one placed in a level is.
func placed(properties: Dictionary, body: Node = null) -> AIBrain:
	body = body if body else character()
	var brain := AIBrain.new()
	brain.active = false
	brain.locomotion = locomotion(properties) if properties else null
	run_task(brain, {kind = "move_to", to = vector(Vector3.ONE)})
	body.add_child(brain)
	add_child(body)
	body.owner = self
	return brain


func assert_warns(brain: AIBrain, text: String) -> void:
	var warnings := brain.get_warnings()
	assert_true(warnings.size() == 1 and text in warnings[0], "wanted only `%s`, got %s" % [text, warnings])


func assert_quiet(brain: AIBrain) -> void:
	assert_eq(brain.get_warnings(), PackedStringArray())


func wheels(brain: AIBrain) -> Array:
	return brain.get_parent().find_children("*", "VehicleWheel3D", false, false)


func pond(parent: Node = self) -> Area3D:
	var area: Area3D = cuboid(Area3D.new(), Vector3.ONE * 10)
	parent.add_child(area)
	return area


func test_a_2d_walker_cannot_jump_or_drop():
	for limit in LEAPER:
		var brain := placed({limit: 1.0}, Node2D.new())
		assert_warns(brain, "cannot jump")
		brain.locomotion.set(limit, 0.0)
		assert_quiet(brain)


func test_a_floating_character_must_fly():
	var brain := placed(FLYER)
	brain.get_parent().motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	assert_quiet(brain)
	for kind in [WitsLocomotion.KIND_WALK, WitsLocomotion.KIND_DRIVE]:
		brain.locomotion.kind = kind
		assert_warns(brain, "never finds a floor")
	brain.locomotion = null
	assert_quiet(brain)


func test_a_flyer_cannot_hover_lower_than_its_collider_reaches():
	var brain := placed(FLYER.merged({hover_height = 0.2}), ball(CharacterBody3D.new()))
	assert_warns(brain, "reaches 0.40 m under its origin")
	for height in [0.0, 0.5]:
		brain.locomotion.hover_height = height
		assert_quiet(brain)


func test_a_vehicle_needs_a_turn_radius():
	assert_warns(placed(CAR.merged({turn_radius = 0.0}, true)), "cannot turn on the spot")


func test_a_rigid_body_needs_a_collider_unless_it_is_frozen():
	for case in [[RigidBody3D.new(), "CollisionShape3D"], [RigidBody2D.new(), "CollisionShape2D"]]:
		var brain := placed({}, case[0])
		assert_warns(brain, "nothing holds it up. Give it a " + case[1])
		case[0].freeze = true
		assert_quiet(brain)


func test_a_body_with_wheels_must_drive():
	for properties in [LEAPER, FLYER]:
		assert_warns(placed(properties, vehicle()), "has wheels")


func test_some_wheels_must_pull_and_only_some_must_steer():
	for change in [["use_as_traction", false], ["use_as_steering", false], ["use_as_steering", true]]:
		var brain := placed({}, vehicle())
		for wheel in wheels(brain):
			wheel.set(change[0], change[1])
		assert_warns(brain, "cannot be driven")


func test_wheels_limit_the_turn_radius():
	var brain := placed(CAR.merged({turn_radius = 2.0}, true), vehicle())
	assert_warns(brain, "cannot turn tighter than 2.6 m")
	brain.locomotion.turn_radius = 2.6
	assert_quiet(brain)


func test_only_a_3d_flyer_keeps_to_a_flight_area():
	for brain in [placed({}), placed(CAR), placed(FLYER, Node2D.new())]:
		brain.flight_area = pond()
		assert_warns(brain, "Only a 3D flyer")


func test_a_flight_area_must_be_in_the_level_and_have_a_shape():
	var brain := placed(FLYER, ball(Area3D.new()))
	for area in [brain.get_parent(), pond(brain.get_parent())]:
		brain.flight_area = area
		assert_warns(brain, "bounds nothing")
	brain.flight_area = pond()
	assert_quiet(brain)
	brain.flight_area.get_child(0).free()
	assert_warns(brain, "has no shape")


func test_a_step_height_under_the_bakes_is_reported():
	slab(10, 10)
	bake()
	var brain := placed({step_height = 0.1})
	assert_warns(brain, "baked for steps of 0.25 m")
	brain.locomotion.step_height = 0.25
	assert_quiet(brain)
	brain.locomotion = locomotion(CAR.merged({step_height = 0.1}))
	assert_quiet(brain)


func test_a_flyer_needs_no_mesh_even_with_a_navigation_agent():
	var brain := placed(FLYER)
	brain.get_parent().add_child(NavigationAgent3D.new())
	assert_quiet(brain)
	brain.locomotion.kind = WitsLocomotion.KIND_WALK
	assert_warns(brain, "no baked navigation mesh")


func test_a_jumper_a_rigid_body_and_a_car_of_any_length_raise_nothing():
	slab(20, 20)
	region.navigation_mesh.agent_radius = 1.0
	bake()
	assert_quiet(placed(LEAPER))
	assert_quiet(placed({}, rigid_capsule()))
	assert_quiet(placed({}, vehicle()))
	assert_quiet(placed(CAR, cuboid(CharacterBody3D.new(), Vector3(1.8, 2, 14))))
	assert_warns(placed(CAR, cuboid(CharacterBody3D.new(), Vector3(3, 2, 4))), "radius is 1.50 m")


func test_a_senseless_value_is_one_error_and_changes_nothing():
	var resource := locomotion(LEAPER.merged(CAR))
	var changes := []
	resource.changed.connect(changes.append.bind(true))
	var refused := {kind = [-1, 4, 7], acceleration = [-1.0, NAN], bank_angle = [-1.0, NAN, 91.0]}
	for property in LEAPER.keys() + ["step_height", "hover_height", "turn_radius", "reverse_speed"]:
		refused[property] = [-1.0, NAN, INF]
	for property in refused:
		var before = resource.get(property)
		for value in refused[property]:
			expect_error(property + " cannot be")
			resource.set(property, value)
			assert_eq(resource.get(property), before, property)
	assert_eq(changes, [])
	resource.acceleration = INF
	assert_eq([resource.acceleration, changes], [INF, [true]])
