extends WitsTask
## Sends its body far away, looking backwards, and never ends.


func _enter():
	brain.move_to(Vector3(15, 0, 0))
	brain.face(Vector3(-15, 0, 0))


func _tick(_delta):
	return RUNNING
