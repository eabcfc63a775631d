extends SceneTree
## Damages saves and snapshots, mends their checksums so that they get past that check, loads them and plays on.
## Arguments: SEED ROUNDS. It prints `RESULT` and a line of JSON. Nothing may panic, crash or hang.

const Yard := preload("res://scenes/save/yard.gd")
const Faults := preload("res://scenes/soak/faults.gd")

const HEADER := 24
## Each keeps the type of what it replaces, or few saves would get past the decoder.
const REPLACEMENTS := {
	r"(?<=[:,\[])-?\d+\.[\de-]+": ['"NaN"', '"inf"', "1e38", "-1e38", "1e300", "-1.0", "0.0", "1e-40", "1e9"],
	r"(?<=[:,\[])\d+(?=[,}\]])": ["0", "1", "2", "7", "30", "200", "4294967295"],
	r'":(brain|body|target):\w+"': ["null", '"Yard"', '":target:player"', '":brain:guard_0"'],
	'"(running|succeeded|failed)"': ['"running"', '"succeeded"', '"failed"', '"idle"'],
	r'(?<="kind":)"\w+"': ['"sequence"', '"wait"', '"state"'],
}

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
			# A deterministic game's save would be loaded from its opaque part, which is a snapshot.
			Wits.deterministic = false
			good = {places = yard.places(), save = Wits.save_state(), snapshot = Wits.take_snapshot()}
			Wits.deterministic = true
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
	var text: String = save.state
	for change in 6:
		var pattern: String = REPLACEMENTS.keys()[random.randi() % REPLACEMENTS.size()]
		var found := RegEx.create_from_string(pattern).search(text, random.randi() % text.length())
		if found:
			var choices: Array = REPLACEMENTS[pattern]
			text = (
				text.left(found.get_start()) + choices[random.randi() % choices.size()] + text.substr(found.get_end())
			)
	var checksum := String.num_uint64(_checksum(text.to_utf8_buffer()), 16).lpad(16, "0")
	return save.merged({state = text, checksum = checksum}, true)


func _checksum(bytes: PackedByteArray) -> int:
	return ClassDB.class_call_static("WitsScheduler", "checksum", bytes)
