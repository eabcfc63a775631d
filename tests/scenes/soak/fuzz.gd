extends SceneTree
## Damages saves and snapshots, mends their checksums so that they get past that check, loads them and plays on.
## Arguments: SEED ROUNDS. It prints `RESULT` and a line of JSON. Nothing may panic, crash or hang.

const Yard := preload("res://scenes/save/yard.gd")
const Faults := preload("res://scenes/soak/faults.gd")

const HEADER := 24
const NUMBERS := ["#NaN", "#inf", "#-inf", "#1e38", "#-1e38", "#-1.0", "#0.0", "#1e-40", "#1e9"]
const WHOLES := [0, 1, 2, 7, 200, 255, -1, "#4294967295", "#9223372036854775807", "#18446744073709551615"]

var random := RandomNumberGenerator.new()


func _initialize() -> void:
	await physics_frame
	var args := OS.get_cmdline_user_args()
	random.seed = int(args[0])
	Wits.deterministic = true
	var faults := Faults.new()
	faults.only = "panic"
	OS.add_logger(faults)
	var yard := Yard.new()
	root.add_child(yard)
	yard.populate(1)
	var accepted := [0, 0]
	var good := {}
	for turn in int(args[1]):
		if good:
			yard.put_back(good.places)
			Wits.restore_snapshot(good.snapshot)
		if turn % 20 == 0:
			await _frames(120)
			good = {places = yard.places(), save = Wits.save_state(), snapshot = Wits.take_snapshot()}
		var error := (
			Wits.load_state(_spoil_save(good.save)) if turn % 2 else Wits.restore_snapshot(_spoil(good.snapshot))
		)
		accepted[turn % 2] += int(error == OK)
		await _frames(10 if error == OK else 0)
	print("RESULT ", JSON.stringify({faults = faults.faults, accepted = accepted}))
	OS.remove_logger(faults)
	quit()


func _frames(count: int) -> void:
	for frame in count:
		await physics_frame


func _spoil(snapshot: PackedByteArray) -> PackedByteArray:
	var bytes := snapshot.duplicate()
	for change in 3:
		bytes[random.randi_range(HEADER, bytes.size() - 1)] = [0, 1, 127, 255, random.randi() % 256][random.randi() % 5]
	bytes.encode_s64(HEADER - 8, _checksum(bytes.slice(HEADER)))
	return bytes


func _spoil_save(save: Dictionary) -> Dictionary:
	var spoilt := save.duplicate(true)
	for change in 6:
		_spoil_a_leaf(spoilt.state.core.agents if change % 2 else spoilt.state)
	if random.randi() % 4 == 0:
		# So that it is loaded as an edited tree.
		var tree: Dictionary = spoilt.state.core.trees[random.randi() % spoilt.state.core.trees.size()]
		for agent in spoilt.state.core.agents.filter(func(agent): return is_same(agent.tree, tree.fingerprint)):
			agent.tree = 1
		tree.fingerprint = 1
		_spoil_a_leaf(tree)
	var sum := _checksum(JSON.stringify(spoilt.state).to_utf8_buffer())
	spoilt.checksum = String.num_uint64(sum, 16).lpad(16, "0")
	return spoilt


## Keeps the value's type, or few saves would get past the decoder.
func _spoil_a_leaf(holder) -> void:
	if holder.is_empty():
		return
	var key = holder.keys()[random.randi() % holder.size()] if holder is Dictionary else random.randi() % holder.size()
	var value = holder[key]
	if value is Array and value.size() > 4 and random.randi() % 40 == 0:
		value[random.randi() % value.size()] = value[0]
	elif value is Array or value is Dictionary:
		_spoil_a_leaf(value)
	elif value is bool:
		holder[key] = not value
	elif value is String and value.begins_with("#") and "." in value:
		holder[key] = NUMBERS[random.randi() % NUMBERS.size()]
	elif value is int or value is String and value.begins_with("#"):
		holder[key] = WHOLES[random.randi() % (WHOLES.size() if random.randi() % 8 == 0 else 6)]
	elif value is String and ":" in value:
		holder[key] = [null, "Yard", ":target:player", ":brain:guard_0"][random.randi() % 4]


func _checksum(bytes: PackedByteArray) -> int:
	var sum := bytes.size()
	bytes.resize((sum / 8 + 1) * 8)
	for word in bytes.to_int64_array():
		sum = (sum ^ word) * -0x61c8864680b583eb
		sum = sum << 29 | (sum >> 35) & 0x1fffffff
	return sum
