extends WitsTask
## Counts its entries in the key `b`, and shows the data that it was loaded with as its brain's `angler`.


func _enter():
	brain.set_value(&"b", brain.get_value(&"b") + 1)


func _tick(_delta):
	return RUNNING


func _save():
	return "trout"


func _load(data):
	brain.set_meta(&"angler", data)
