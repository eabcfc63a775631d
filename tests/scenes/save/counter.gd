extends "res://scenes/brain/probe.gd"
## A probe that saves how often it has ticked, and whatever its body gives it to keep.

var counted := 0


func _tick(delta):
	counted += 1
	brain.set_value(&"counted", counted)
	return super(delta)


func _save():
	if body.has_meta(&"on_save"):
		body.get_meta(&"on_save").call()
		return null
	return {counted = counted, kept = body.get_meta(&"keep", 0)}


func _load(data):
	diary = body.diary
	left = ticks
	counted = data.counted
	body.set_meta(&"loaded", data.kept)
