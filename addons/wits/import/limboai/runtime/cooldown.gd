extends "task.gd"
## A cooldown on the scene tree's clock, which shows in a key that others may read or clear.

@export var duration := 10.0
## Whether its time passes while the game is paused.
@export var process_pause := false
@export var start_cooled := false
@export var trigger_on_failure := false
## A key that is true while it cools down.
@export var cooldown_state_var: StringName

var _timer: SceneTreeTimer


func _setup() -> void:
	if not cooldown_state_var:
		cooldown_state_var = "cooldown_%d" % get_instance_id()
	blackboard.set_var(cooldown_state_var, false)
	if start_cooled:
		_start(duration)


func _tick(_delta: float) -> int:
	if blackboard.get_var(cooldown_state_var):
		return FAILURE
	var result := tick_child(0)
	if result == SUCCESS or (result == FAILURE and trigger_on_failure):
		_start(duration)
	return result


func _save() -> Variant:
	return _timer.time_left if _timer and blackboard.get_var(cooldown_state_var) else 0.0


func _load(data: Variant) -> void:
	if data > 0.0:
		_start(data)
	else:
		blackboard.set_var(cooldown_state_var, false)


func _start(seconds: float) -> void:
	blackboard.set_var(cooldown_state_var, true)
	if not _timer:
		_timer = (Engine.get_main_loop() as SceneTree).create_timer(seconds, process_pause)
		_timer.timeout.connect(_end)
	_timer.time_left = seconds


func _end() -> void:
	_timer = null
	blackboard.set_var(cooldown_state_var, false)
