extends WitsTask

## How many ticks it runs for; below 0 is for ever.
@export var ticks := -1
@export var notes: Array[int] = []

var left := 0
var total := 0
var deltas := []
var diary: Array


func _enter():
	left = ticks
	diary = body.diary
	diary.append("+" + name)


func _tick(delta):
	total += 1
	deltas.append(delta)
	notes.append(total)
	body.set_meta(name, self)
	var deed = body.on_tick.get(name)
	if deed:
		body.on_tick.erase(name)
		deed.call(self)
	left -= 1
	return SUCCESS if left == -1 else RUNNING


func _exit(aborted):
	diary.append(("!" if aborted else "-") + name)
	if body and body.on_exit.has(name):
		body.on_exit[name].call(self)
