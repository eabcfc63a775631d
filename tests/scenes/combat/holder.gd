extends WitsTask
## Takes a token, and never gives it back by itself.


func _tick(_delta):
	brain.take_token(&"ranged")
	return RUNNING
