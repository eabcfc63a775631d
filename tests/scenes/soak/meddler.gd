extends WitsTask
## Does whatever the soak likes, from each of a task's methods.

var ticks := 0


func _check():
	_meddle(false)
	return true


func _enter():
	ticks = 0
	_meddle(true)


func _tick(_delta):
	ticks += 1
	_meddle(true)
	return RUNNING if ticks < 4 else SUCCESS


func _exit(_aborted):
	_meddle(true)


func _save():
	_meddle(true)
	return ticks


func _load(data):
	ticks = data
	_meddle(true)


func _meddle(may_free: bool) -> void:
	Engine.get_main_loop().meddle(brain, may_free)
