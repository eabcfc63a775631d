extends "res://scenes/manual/sample_case.gd"
## Follows each recipe's steps, with the nodes that Make This an Agent adds, and checks what its page says.

const Platforms := preload("res://bench/two_d/platforms.gd")
const LOCOMOTION := "res://addons/wits/presets/locomotion/%s.tres"


func after_each():
	Wits.hour = -1


## Gives `node` a script that adds up the damage that it takes.
func hittable(node: Node):
	var script := GDScript.new()
	script.source_code = "extends %s\nvar damage := 0.0\nfunc take_hit(hp, _by = null): damage += hp" % node.get_class()
	script.reload()
	node.set_script(script)
	return node


func part(node: Object, properties: Dictionary):
	for property in properties:
		node.set(property, properties[property])
	return node


func brain_with(title: String, locomotion: String) -> AIBrain:
	return part(AIBrain.new(), {behavior = preset(title), locomotion = load(LOCOMOTION % locomotion)})


func test_a_companion_follows_waits_and_fights():
	var player := level().add_target(Vector3(0, 0, -8))
	var ally = agent(sample("companion", "set_waiting"), preset("companion"))
	ally.get_node("PerceptionSensor").faction = &"player"
	var is_beside := func(): return ally.position.distance_to(player.position) < 3.0
	assert_true(await until(is_beside, 5.0))
	ally.set_waiting(true)
	player.position.x = 10.0
	assert_false(await until(is_beside, 4.0))
	ally.set_waiting(false)
	assert_true(await until(is_beside, 5.0))
	await seconds(2.0)
	var at: Vector3 = ally.position + ally.brain.get_facing().rotated(Vector3.UP, -0.5) * 5.0
	var enemy = hittable(agent(null, tree(), {WitsTarget = part(WitsTarget.new(), {position = Vector3.UP})}, at))
	assert_true(await until(func(): return enemy.damage == 10.0, 6.0))


func test_a_boss_ignores_hits_in_its_entrance_and_falls_after_three_phases():
	var boss = agent(sample("boss", "defeated.emit"), preset("boss"))
	var player = hittable(level().add_target(Vector3(0, 0, -6)))
	var events := []
	boss.defeated.connect(events.append.bind("defeated"))
	boss.brain.value_changed.connect(func(key, value): events.append_array([value] if key == &"phase" else []))
	await seconds(1.0)
	boss.take_hit(50.0, player)
	assert_eq(boss.health, 100.0)
	for phase in 3:
		player.damage = 0.0
		assert_true(await until(func(): return player.damage > 0.0 and events.size() > phase, 10.0))
		boss.take_hit(35.0, player)
	await seconds(0.5)
	assert_eq(events, [1.0, 2.0, 3.0, "defeated"])


func test_a_platformer_enemy_jumps_a_pit_strikes_and_is_stomped():
	add_child(Platforms.new(["#............#", "#............#", "#............#", "#............#", "#####..#######"]))
	var player = hittable(place(Node2D.new(), null, {WitsTarget2D = WitsTarget2D.new()}))
	player.position = Vector2(190, 52)
	var parts := {
		Shape = part(CollisionShape2D.new(), {shape = part(CircleShape2D.new(), {radius = 12.8})}),
		Agent = NavigationAgent2D.new(),
		Eyes = WitsSensor2D.new(),
		AIBrain = brain_with("grunt", "platformer")
	}
	var body: Node2D = part(CharacterBody2D.new(), {position = Vector2(36, 50)})
	var enemy = place(body, sample("platformer_enemy", "stomp"), parts)
	assert_true(await until(func(): return player.damage == 1.0, 8.0))
	assert_eq([enemy.position.x > 112.0, Array(enemy.brain.get_warnings())], [true, []])
	enemy.stomp()
	await seconds(0.3)
	assert_eq(enemy.brain.get_state(), &"dead")
	await seconds(0.4)
	assert_false(is_instance_valid(enemy))


func test_a_flyer_hovers_and_hits_with_no_navmesh():
	var ground := {Shape = part(CollisionShape3D.new(), {shape = part(BoxShape3D.new(), {size = Vector3(60, 1, 60)})})}
	place(part(StaticBody3D.new(), {position = Vector3.DOWN * 0.5}), null, ground)
	var parts := {
		Shape = part(CollisionShape3D.new(), {shape = SphereShape3D.new()}),
		Agent = NavigationAgent3D.new(),
		Eyes = PerceptionSensor.new(),
		AIBrain = brain_with("drone", "drone")
	}
	var drone = place(part(CharacterBody3D.new(), {position = Vector3.UP}), sample("flyer", "intersect_ray"), parts)
	await seconds(4.0)
	assert_true(drone.position.y > 2.0 and Vector2(drone.position.x, drone.position.z).length() > 0.5, drone.position)
	var person := {
		Shape = part(CollisionShape3D.new(), {shape = CapsuleShape3D.new(), position = Vector3.UP}),
		Target = part(WitsTarget.new(), {position = Vector3.UP * 1.3})
	}
	var player = hittable(place(CharacterBody3D.new(), null, person))
	player.position = (drone.position + drone.brain.get_facing() * 9.0) * Vector3(1, 0, 1)
	assert_true(await until(func(): return player.damage > 0.0, 15.0))
	assert_eq(Array(drone.brain.get_warnings()), [])


func test_a_horde_goes_round_a_wall_to_the_player():
	var swarm = sample("horde", "move_points").new()
	swarm.tiles = place(Platforms.new(["#########", "#...#...#", "#...#...#", "#.......#", "#########"]))
	swarm.player = place(part(Node2D.new(), {position = Vector2(104, 24)}))
	swarm.multimesh = MultiMesh.new()
	add_child(swarm)
	for at in [Vector2(24, 24), Vector2(40, 24)]:
		swarm.spawn(at)
	var have_arrived := func():
		for at in swarm.horde:
			assert_false(swarm.grid.is_solid(swarm.grid.position_to_cell(at)))
		return Array(swarm.horde).all(func(at): return at.distance_to(swarm.player.position) < 20.0)
	assert_true(await until(have_arrived, 4.0))
	assert_eq(swarm.multimesh.instance_count, 2)


func test_townspeople_work_eat_chat_and_sleep_in_a_bed_each():
	var parts := {People = Node3D.new()}
	for title in ["Forge", "Tavern", "Well"]:
		parts[title] = part(Marker3D.new(), {position = Vector3(parts.size() * 4, 0, -4)})
	var beds := [-4, 4].map(func(x): return place(part(WitsPlace.new(), {kind = &"bed", position = Vector3(x, 0, 5)})))
	var states := []
	for x in [0, 2]:
		var brain := level().add_agent(preset("villager"), Vector3(x, 0, 0))
		brain.get_parent().reparent(parts.People, false)
		brain.state_changed.connect(func(_from, to): states.append(String(to)))
	var town = place(Node3D.new(), sample("townspeople", "Wits.hour"), parts)
	town.seconds_per_hour = 6.0
	var is_asleep := func(body): return brain_of(body).get_state() == &"sleeping"
	assert_true(await until(func(): return Wits.hour < 1.0 and parts.People.get_children().all(is_asleep), 110.0))
	assert_eq(["working", "eating", "chatting"].filter(func(state): return state not in states), [])
	assert_true(beds.all(func(bed): return bed.get_keeper() != null))
	town.free()
