extends WitsTask
## Counts its entries in the key `a`, and shows the data that it was loaded with as its brain's `miner`.


func _enter():
	brain.set_value(&"a", brain.get_value(&"a") + 1)


func _tick(_delta):
	return RUNNING


func _save():
	return "ore"


func _load(data):
	brain.set_meta(&"miner", data)
