extends "res://runner/case.gd"
## A character with generated clips. Like an imported model, it faces +Z and is turned round and scaled under its body.

const MODEL_SCALE := 2.0

var body: Node3D
var brain: AIBrain
var skeleton: Skeleton3D
var player: AnimationPlayer


func before_each():
	body = Node3D.new()
	var model = Node3D.new()
	model.rotation.y = PI
	model.scale = Vector3.ONE * MODEL_SCALE
	body.add_child(model)
	skeleton = Skeleton3D.new()
	skeleton.name = "Skeleton"
	for bone in [["root", -1, 0.0], ["hips", 0, 0.5], ["head", 1, 0.4], ["left", 1, -0.5], ["right", 1, -0.5]]:
		var index = skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, bone[1])
		skeleton.set_bone_rest(index, Transform3D(Basis.IDENTITY, Vector3.UP * bone[2]))
	skeleton.reset_bone_poses()
	model.add_child(skeleton)
	player = AnimationPlayer.new()
	player.name = "Player"
	player.root_motion_track = "Skeleton:root"
	player.add_animation_library(&"", locomotion())
	var actions = AnimationLibrary.new()
	actions.add_animation(&"swing", clip(func(_time): return 0.0, 0.0, false))
	player.add_animation_library(&"act", actions)
	model.add_child(player)
	brain = AIBrain.new()
	body.add_child(brain)
	add_child(body)


func locomotion():
	var library = AnimationLibrary.new()
	for loop in [["idle", 0.0, 0.0], ["walk", 1.5, 0.0], ["run", 4.0, 0.0], ["left", 1.5, 1.0], ["right", 1.5, -1.0]]:
		library.add_animation(loop[0], clip(func(_time): return loop[1], loop[2], true))
	library.add_animation(
		&"stop", clip(func(time): return clampf(4.0 - 10.0 * (time - 0.4), 0.0, 4.0), 0.0, false, 1.4)
	)
	return library


## It moves at `speed.call(time)` meters a second, turns left at `turn` radians a second, and strides once a second.
func clip(speed, turn, loops, length := 1.0):
	var animation = Animation.new()
	animation.length = length
	animation.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	for bone in ["root", "root", "left", "right"]:
		var type = Animation.TYPE_POSITION_3D if animation.get_track_count() == 0 else Animation.TYPE_ROTATION_3D
		animation.track_set_path(
			animation.add_track(Animation.TYPE_POSITION_3D if bone != "root" else type), "Skeleton:" + bone
		)
	var at = Vector3.ZERO
	for step in roundi(length * 30.0) + 1:
		var time = step / 30.0
		var facing = Quaternion(Vector3.UP, turn * time)
		var stride = sin(time * TAU) * speed.call(time) * 0.1
		animation.position_track_insert_key(0, time, at)
		animation.rotation_track_insert_key(1, time, facing)
		animation.position_track_insert_key(2, time, Vector3(0.1, -0.5, stride))
		animation.position_track_insert_key(3, time, Vector3(-0.1, -0.5, -stride))
		at += facing * Vector3.BACK * speed.call(time) / 30.0 / MODEL_SCALE
	return animation


## A state machine: `move` blends idle, walk and run by speed, and `attack` swings once.
func add_tree():
	var move = AnimationNodeBlendSpace1D.new()
	move.max_space = 4.0
	for point in [["idle", 0.0], ["walk", 1.5], ["run", 4.0]]:
		move.add_blend_point(playing(point[0]), point[1])
	var machine = AnimationNodeStateMachine.new()
	machine.add_node(&"move", move)
	machine.add_node(&"attack", playing(&"act/swing"))
	machine.add_node(&"strafe", AnimationNodeBlendSpace2D.new())
	machine.add_node(&"lean", AnimationNodeBlendSpace2D.new())
	for ends in [[&"Start", &"move"], [&"move", &"attack"], [&"attack", &"move"]]:
		var transition = AnimationNodeStateMachineTransition.new()
		if ends[0] == &"Start":
			transition.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
		machine.add_transition(ends[0], ends[1], transition)
	var tree = AnimationTree.new()
	tree.name = "Tree"
	tree.tree_root = machine
	tree.anim_player = "../Player"
	tree.root_motion_track = "Skeleton:root"
	player.add_sibling(tree)
	return tree


func playing(animation):
	var node = AnimationNodeAnimation.new()
	node.animation = animation
	return node


func decide(root):
	var keys = {"go": true, "goal": {"vector": [0, 0, 0]}}
	brain.behavior = BehaviorTreeResource.from_json(JSON.stringify({"wits": 1, "blackboard": keys, "root": root}))


## Runs `task` once, and then rests in the state `succeeded` or `failed`.
func decide_once(task):
	var rest = func(name): return {"kind": "wait", "name": name, "seconds": 1000}
	var once = {"kind": "sequence", "name": "busy", "children": [task, rest.call("succeeded")]}
	decide({"kind": "selector", "children": [once, rest.call("failed")]})
	brain.think(0.0)


func move_to(point, speed):
	return {"kind": "move_to", "to": {"vector": [point.x, point.y, point.z]}, "speed": speed, "within": 0.1}


func has_ended():
	return brain.get_state() in [&"succeeded", &"failed"]


## The body's mean speed over the next second.
func measure_speed():
	var from = body.position
	await seconds(1.0)
	return from.distance_to(body.position)
