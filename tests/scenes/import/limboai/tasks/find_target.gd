extends BTCondition

@export var output_var := &"target"


func _tick(_delta: float) -> Status:
	var found := agent.get_tree().get_first_node_in_group(&"heroes")
	blackboard.set_var(output_var, found)
	blackboard.top().set_var(&"searches", blackboard.get_var(&"searches", 0) + 1)
	return SUCCESS if found else FAILURE
