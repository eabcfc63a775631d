extends Node
## Gives a guard a line for each state. Its brain drops a line that a guard nearby has just said, or is talking over.

const LINES: Dictionary[StringName, String] = {
	&"investigate": "Who's there?",
	&"chase": "Stop, thief!",
	&"return": "Must have been the wind.",
}

@export var brain: AIBrain


func _ready() -> void:
	brain.state_changed.connect(_on_state_changed)


func _on_state_changed(from: StringName, to: StringName) -> void:
	if from == &"chase" and to == &"investigate":
		brain.bark("Where did you go?")
	elif to in LINES:
		brain.bark(LINES[to], 1 if to == &"chase" else 0)
