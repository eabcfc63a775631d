extends "res://bench/guards/yard.gd"
## The guards' yard on Wits' default settings. At its end it is saved and loaded several times, a few frames apart.

const REPEATS := 7
const INTERVAL := 10

var samples := {take_ms = [], restore_ms = [], save_ms = [], load_ms = [], json_bytes = []}
var refused := 0


func _ready() -> void:
	super()
	name = "Yard"
	player.name = "Player"
	# A game that saves names what it spawns.
	for node in find_children("@*", "", true, false):
		node.name = "%s%d" % [node.get_class(), node.get_index()]


func _physics_process(delta: float) -> void:
	var left := WARMUP + frames - frame
	if left > 0 and left <= REPEATS * INTERVAL and left % INTERVAL == 0:
		refused += int(_time("restore_ms", Wits.restore_snapshot.bind(_time("take_ms", Wits.take_snapshot))) != OK)
		var text := JSON.stringify(_time("save_ms", Wits.save_state))
		samples.json_bytes.append(text.to_utf8_buffer().size())
		refused += int(_time("load_ms", Wits.load_state.bind(JSON.parse_string(text))) != OK)
	super(delta)


func figures() -> Dictionary:
	var found := super()
	for figure in samples:
		samples[figure].sort()
		found[figure] = samples[figure][REPEATS >> 1]
	found.refused = refused
	return found


func _time(figure: String, work_to_time: Callable) -> Variant:
	var start := Time.get_ticks_usec()
	var result: Variant = work_to_time.call()
	samples[figure].append((Time.get_ticks_usec() - start) / 1000.0)
	return result
