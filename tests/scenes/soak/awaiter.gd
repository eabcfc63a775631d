extends WitsTask
## Awaits each kind of thing, and does whatever the soak likes in between.


func _run():
	var held := RefCounted.new()
	await brain.sleep(0.1)
	_meddle()
	await _stroll()
	# The child may free the brain.
	while not children.is_empty() and tick_child(0) == RUNNING and brain:
		await brain.sleep(0.0)
	await Engine.get_main_loop().physics_frame
	_meddle()
	return held != null


func _stroll():
	await Engine.get_main_loop().create_timer(0.1).timeout
	await brain.go_to(brain.get_look_point())
	_meddle()


func _meddle() -> void:
	Engine.get_main_loop().meddle(brain, true)
