extends "aiming.gd"
## Walks at its speed for a while. Its last result is an export.

const Words := preload("../words.gd")

@export var name := "approach"
@export var speed: BBFloat
@export var seconds := 0.5
@export var result: Status = SUCCESS


func _tick(delta: float) -> Status:  # Status and BTAction in a comment stay.
	var pace: float = speed.get_value(scene_root, blackboard)
	body.position = body.position.move_toward(get_target().position, pace * delta)
	blackboard.get_var(&"steps").append(body.position)
	if elapsed_time < seconds - 0.001:
		return 1 if pace else 2
	agent.trace.append("%s: %s, not Status.RUNNING" % [self.name, Words.DONE])
	return result
