extends WitsTask
## Digs for some seconds. It saves how far it is, and what its body has as `finds`.

@export var seconds := 1.0

var dug := 0.0


func _enter():
	dug = 0.0
	brain.set_value(&"entries", brain.get_value(&"entries") + 1)


func _tick(delta):
	dug += delta
	return SUCCESS if dug >= seconds else RUNNING


func _save():
	return {dug = dug, finds = body.get_meta(&"finds")}


func _load(data):
	dug = data.dug
	body.set_meta(&"finds", data.finds)
