extends "res://runner/case.gd"
## For tests that save a game, patch it, and load the save. Their brains think only when they are told to.

const T := preload("res://scenes/save/trees.gd")

const COUNTS := {a = 0, b = 0, c = 0}
const END := {kind = "wait", name = "end", seconds = "INF"}
const STEP := 0.1


func thinker(tree: BehaviorTreeResource, id := "npc", properties := {}) -> AIBrain:
	var body := Node3D.new()
	body.name = id
	var brain := AIBrain.new()
	brain.id = id
	brain.active = false
	brain.behavior = tree
	for property in properties:
		brain.set(property, properties[property])
	body.add_child(brain, true)
	add_child(body)
	return brain


func think(brain: AIBrain, duration: float) -> void:
	brain.think(0.0)
	for step in roundi(duration / STEP):
		brain.think(STEP)


## The game's save, as it comes back from a file. The brains are freed.
func save_and_quit(brains: Array) -> Dictionary:
	var text := JSON.stringify(Wits.save_state())
	for brain in brains:
		brain.get_parent().free()
	return JSON.parse_string(text)


## Runs `before` for some seconds, and loads its save into a new brain with `after`. Both have the keys of `COUNTS`.
func patched(before: Dictionary, after: Dictionary, duration := 3.0) -> AIBrain:
	for brain in find_children("*", "AIBrain", true, false):
		brain.get_parent().free()
	var old := thinker(T.tree(before, COUNTS))
	think(old, duration)
	var save := save_and_quit([old])
	var brain := thinker(T.tree(after, COUNTS))
	assert_eq(Wits.load_state(save), OK)
	return brain


func counts(brain: AIBrain) -> Array:
	return COUNTS.keys().map(brain.get_value)


func assert_enters_after(brain: AIBrain, state: StringName, expected: float, note = "") -> void:
	_assert_time(brain, func(): return brain.is_in_state(state), expected, "seconds until `%s` %s" % [state, note])


func assert_counts_after(brain: AIBrain, key: StringName, expected: float, note = "") -> void:
	var before: float = brain.get_value(key)
	_assert_time(brain, func(): return brain.get_value(key) != before, expected, "seconds until `%s` %s" % [key, note])


func _assert_time(brain: AIBrain, has_come: Callable, expected: float, note: String) -> void:
	var time := 0.0
	while not has_come.call() and time < expected + 30.0:
		brain.think(STEP)
		time += STEP
	assert_near(time, expected, 2.5 * STEP, note)
