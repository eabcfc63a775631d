extends WitsTask
## Saves its brain's `kept`, and loads it as its brain's `loaded`.


func _tick(_delta):
	return RUNNING


func _save():
	return brain.get_meta(&"kept", 0)


func _load(data):
	brain.set_meta(&"loaded", data)
