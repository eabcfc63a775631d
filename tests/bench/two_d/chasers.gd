extends Node2D
## Platformers chase a player who hops to and fro through a level. Arguments: ENGINE AGENTS FRAMES. A scripted one walks
## towards the player, and jumps at a wall or an edge.

const Platforms := preload("res://bench/two_d/platforms.gd")
const SPEED := 96.0
const WARMUP := 120
## The player's seconds from one place to the next, and those of them in the air.
const LEG := 1.2
const HOP := 0.7
const PIT := 400.0

var level := Platforms.new()
var player := Node2D.new()
var tree := chase()
var falls := 0


class Walker:
	extends CharacterBody2D
	var player: Node2D
	var feeler := RayCast2D.new()

	func _ready() -> void:
		feeler.target_position = Vector2(0, 24)
		add_child(feeler)

	func _physics_process(delta: float) -> void:
		var way := signf(player.position.x - position.x)
		feeler.position = Vector2(way * 4, -4)
		velocity = Vector2(way * SPEED, velocity.y + get_gravity().y * delta)
		if is_on_floor() and (is_on_wall() or not feeler.is_colliding()):
			velocity.y = -330
		move_and_slide()


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	add_child(level)
	add_child(player)
	level.generate(1, 40, false)
	var bodies := range(int(args[2])).map(add_chaser.bind(args[1]))
	await frames(WARMUP)
	var result := {mean_ms = 0.0, speed = 0.0}
	for spell in int(args[3]) / 15.0:
		var before := bodies.map(func(body): return body.position.x)
		result.mean_ms += await frames(15) / 1000.0 / int(args[3])
		for index in bodies.size():
			result.speed += absf(bodies[index].position.x - before[index]) * 60 / int(args[3]) / bodies.size()
			if bodies[index].position.y > PIT:
				falls += 1
				bodies[index].position = level.places[index % level.places.size()]
	print("RESULT ", JSON.stringify(result.merged({falls = falls})))
	get_tree().quit()


func _physics_process(delta: float) -> void:
	var time := Engine.get_physics_frames() * delta
	var ends := [0, 1].map(
		func(next): return level.places[int(pingpong(int(time / LEG) + next + 20, level.places.size() - 1))]
	)
	var share := minf(fmod(time, LEG) / HOP, 1.0)
	player.position = ends[0].lerp(ends[1], share) + Vector2.UP * 490 * HOP * HOP * share * (1 - share)


## The microseconds that they take.
func frames(count: int) -> int:
	var started := Time.get_ticks_usec()
	for frame in count:
		await get_tree().physics_frame
	return Time.get_ticks_usec() - started


func add_chaser(index: int, engine: String) -> CharacterBody2D:
	var body := CharacterBody2D.new() if engine == "wits" else Walker.new()
	body.set(&"player", player)
	body.position = level.places[index % level.places.size()]
	body.collision_layer = 2
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = RectangleShape2D.new()
	body.get_child(0).shape.size = Vector2(12, 20)
	body.get_child(0).position.y = -10
	add_child(body)
	if engine == "wits":
		var brain := AIBrain.new()
		brain.behavior = tree
		brain.locomotion = Platforms.legs()
		body.add_child(brain)
		brain.set_value(&"player", player)
	return body


func chase() -> BehaviorTreeResource:
	var root := {kind = "follow", to = "player", speed = "%dpx" % SPEED, within = "4px"}
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = {player = null}, root = root}))
