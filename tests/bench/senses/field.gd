extends Node3D
## The cost of sensing in a field of pillars, with 90 m² for each sensor. Arguments: ENGINE COUNT.
## There are as many targets as sensors. They walk in circles, with footsteps, and the sensors turn.
## Engines: wits, and none (the same movement with no senses, to subtract).

const Work := preload("res://bench/work.gd")

const WARMUP := 120
const FRAMES := 900
const AREA_EACH := 90.0
const PILLAR_SPACING := 10
const WALK_SPEED := 2.0
const WALK_RADIUS := 3.0

var _posts: Array[Node3D] = []
var _walkers: Array[Node3D] = []
var _homes := PackedVector3Array()
var _frame := 0
var _times := PackedInt32Array()
var _last := 0
var _started := 0
var _work: Work
var _seen := 0


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	var count := int(args[2])
	var side := sqrt(count * AREA_EACH)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	_add_pillars(int(side))
	for i in 2 * count:
		var body := Node3D.new()
		body.position = Vector3(random.randf() * side, 1.0, random.randf() * side)
		body.rotation.y = random.randf() * TAU
		if i < count:
			_posts.append(body)
		else:
			_walkers.append(body)
			_homes.append(body.position)
		add_child(body)
	_equip(args[1] == "wits")


func _physics_process(delta: float) -> void:
	_frame += 1
	if _frame > WARMUP:
		_times.append(Time.get_ticks_usec() - _last)
	elif _frame == WARMUP:
		_work = Work.new()
		_started = Time.get_ticks_usec()
	for i in _posts.size():
		var angle := i + _frame * delta * WALK_SPEED / WALK_RADIUS
		_walkers[i].position = _homes[i] + Vector3(cos(angle), 0.0, sin(angle)) * WALK_RADIUS
		_posts[i].rotate_y(delta * 0.3)
	if _frame == WARMUP + FRAMES:
		_finish()
	_last = Time.get_ticks_usec()


func _equip(sensing: bool) -> void:
	for post in _posts:
		var sensor := PerceptionSensor.new() if sensing else Node3D.new()
		if sensing:
			sensor.connect(&"seen", func(_target: Node) -> void: _seen += 1)
		post.add_child(sensor)
	for walker in _walkers:
		var emitter := NoiseEmitter.new() if sensing else Node3D.new()
		emitter.set(&"auto_footsteps", true)
		walker.add_child(emitter)
		walker.add_child(WitsTarget.new() if sensing else Node3D.new())


func _add_pillars(side: int) -> void:
	var shape := BoxShape3D.new()
	shape.size = Vector3(3.0, 3.0, 3.0)
	for x in range(5, side, PILLAR_SPACING):
		for z in range(5, side, PILLAR_SPACING):
			var pillar := StaticBody3D.new()
			pillar.shape_owner_add_shape(pillar.create_shape_owner(pillar), shape)
			pillar.position = Vector3(x, 1.5, z)
			add_child(pillar)


func _finish() -> void:
	var result := _work.rates(_posts.size())
	# With the script that moves the nodes, which is all that a scene with no senses does.
	result.whole_us = (Time.get_ticks_usec() - _started) / float(FRAMES)
	_times.sort()
	var total: float = Array(_times).reduce(func(sum, time): return sum + time, 0.0)
	result.merge({mean_us = total / FRAMES, median_us = _times[FRAMES >> 1], sightings = float(_seen) / _posts.size()})
	print("RESULT ", JSON.stringify(result))
	get_tree().quit()
