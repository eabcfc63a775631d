extends BTComposite
## A sequence that runs backwards, and goes on with the children that have not succeeded.


func _tick(delta: float) -> Status:
	for index in range(get_child_count() - 1, -1, -1):
		var child: BTTask = get_child(index)
		if child.get_status() != SUCCESS and child.execute(delta) != SUCCESS:
			return child.status
	return SUCCESS
