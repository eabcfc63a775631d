extends "res://scenes/guard/yard.gd"
## The guards' yard, with bodies of any size and side.


func tree_of(root: Dictionary, blackboard := {}) -> BehaviorTreeResource:
	return BehaviorTreeResource.from_json(JSON.stringify({wits = 1, blackboard = blackboard, root = root}))


func preset(title: String) -> BehaviorTreeResource:
	return load("res://addons/wits/presets/%s.tres" % title)


func add(type, parent: Node, properties := {}):
	var made = type.new()
	for property in properties:
		made.set(property, properties[property])
	parent.add_child(made, true)
	return made


func body_of(brain: AIBrain) -> CharacterBody3D:
	return brain.get_parent()


func eyes_of(brain: AIBrain) -> PerceptionSensor:
	return brain.get_node("../PerceptionSensor")


func ally(behavior: BehaviorTreeResource, at: Vector3) -> AIBrain:
	var brain := scenario.add_agent(behavior, at)
	eyes_of(brain).faction = &"player"
	return brain


## Scales a character's collider, eyes and target to a height.
func resize(body: CharacterBody3D, height: float, radius: float) -> void:
	for part in body.get_children():
		if part is CollisionShape3D:
			part.shape.radius = radius
			part.shape.height = height
		if part is Node3D:
			part.position.y *= height / 2.0


func blows_of(brain: AIBrain) -> Array:
	var blows := []
	brain.attacked.connect(func(target, _attack, _aim): blows.append(target))
	return blows
