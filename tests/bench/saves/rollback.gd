extends "res://bench/guards/yard.gd"
## The guards' yard with a snapshot on every frame. On every tenth, the bodies and Wits go back by three frames.

const ROLLBACK_INTERVAL := 10
const ROLLBACK_DEPTH := 3

var taking := PackedInt32Array()
var restoring := PackedInt32Array()
var refused := 0
## The latest frames, each a snapshot and the bodies' transforms.
var history := []


func _ready() -> void:
	Wits.deterministic = true
	super()


func _physics_process(delta: float) -> void:
	if frame >= WARMUP:
		var start := Time.get_ticks_usec()
		var snapshot := Wits.take_snapshot()
		taking.append(Time.get_ticks_usec() - start)
		history = history.slice(-ROLLBACK_DEPTH) + [[snapshot, bodies.map(func(body): return body.transform)]]
		if frame % ROLLBACK_INTERVAL == 0:
			_roll_back(history[0][0], history[0][1])
	super(delta)


func figures() -> Dictionary:
	var found := super()
	found.merge({take_ms = _mean_ms(taking), restore_ms = _mean_ms(restoring), bytes = history[-1][0].size()})
	found.merge({restored = restoring.size(), refused = refused})
	return found


func _roll_back(snapshot: PackedByteArray, transforms: Array) -> void:
	for index in bodies.size():
		bodies[index].transform = transforms[index]
	var start := Time.get_ticks_usec()
	refused += int(Wits.restore_snapshot(snapshot) != OK)
	restoring.append(Time.get_ticks_usec() - start)


func _mean_ms(times_usec: PackedInt32Array) -> float:
	return Array(times_usec).reduce(func(sum, time): return sum + time, 0) / 1000.0 / times_usec.size()
