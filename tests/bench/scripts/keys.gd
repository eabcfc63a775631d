extends Node
## Times a custom task's use of one key among twenty. Each figure is the best of several batches, with the loop in it.

const KEYS := 20


class Timing:
	extends WitsTask

	const CALLS := 100_000
	const BATCHES := 7

	@export var values := {}
	var result := {}

	func _tick(_delta: float) -> int:
		var own := brain
		for batch in BATCHES:
			var marks := [Time.get_ticks_usec()]
			var sum := 0.0
			for i in CALLS:
				sum += values.get(&"key_17")
			marks.append(Time.get_ticks_usec())
			for i in CALLS:
				sum += values[&"key_17"]
			marks.append(Time.get_ticks_usec())
			for i in CALLS:
				sum += own.get_value(&"key_17")
			marks.append(Time.get_ticks_usec())
			for i in CALLS:
				sum += brain.get_value(&"key_17")
			marks.append(Time.get_ticks_usec())
			for i in CALLS:
				values.set(&"key_3", i)
			marks.append(Time.get_ticks_usec())
			for i in CALLS:
				own.set_value(&"key_3", i)
			marks.append(Time.get_ticks_usec())
			var figures := [
				"dictionary_get", "dictionary_index", "get_value", "with_brain", "dictionary_set", "set_value"
			]
			for i in figures.size():
				var each: float = (marks[i + 1] - marks[i]) * 1000.0 / CALLS
				result[figures[i]] = minf(result.get(figures[i], INF), each)
			result.agrees = sum == 4 * CALLS * values[&"key_17"] and own.get_value(&"key_3") == values[&"key_3"]
		print("RESULT ", JSON.stringify(result))
		brain.get_tree().quit()
		return RUNNING


func _ready() -> void:
	var tree := BehaviorTreeResource.new()
	var timing := Timing.new()
	for i in KEYS:
		timing.values[StringName("key_%d" % i)] = float(i)
	tree.blackboard = timing.values.duplicate()
	tree.root = timing
	var brain := AIBrain.new()
	brain.behavior = tree
	add_child(brain)
