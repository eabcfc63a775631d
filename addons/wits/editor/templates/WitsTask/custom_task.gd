# meta-name: Custom Task
# meta-description: A task for a Wits tree
# meta-default: true
extends WitsTask
## Each agent gets its own copy of this task. `brain` is its AIBrain, and `body` is that brain's parent.

## Exported variables are the task's parameters.
@export var seconds := 1.0

var _elapsed := 0.0


## May the task start? This is also asked when nothing is entered, so change nothing here.
func _check() -> bool:
	return true


func _enter() -> void:
	_elapsed = 0.0


## Return SUCCESS, FAILURE or RUNNING. For runs that repeat, take time from `delta` and chance from `brain`.
func _tick(delta: float) -> int:
	_elapsed += delta
	return SUCCESS if _elapsed >= seconds else RUNNING


## Called once for each `_enter`, also when the task is interrupted.
func _exit(_aborted: bool) -> void:
	pass
