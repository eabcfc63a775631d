extends Node
## How fast a planted foot slides under a character that has only a WitsAnimator. Argument: the path of a glTF file, or
## nothing for a generated rig. A foot is planted while its toe is within 1 cm of the lowest that it gets.

const Rig := preload("res://bench/characters/rig.gd")
const SPEEDS := [1.0, 2.0, 3.0, 4.0]
const PLANTED := 0.01


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	var body := Node3D.new()
	var brain := AIBrain.new()
	var animator := WitsAnimator.new()
	animator.model_faces_z = true
	for part in [read(args[1]) if args.size() > 1 else Rig.new(), brain, animator]:
		body.add_child(part)
	add_child(body)
	var skeleton: Skeleton3D = body.find_children("*", "Skeleton3D", true, false)[0]
	var bones := range(skeleton.get_bone_count())
	var feet := bones.filter(func(bone): return skeleton.get_bone_name(bone).matchn("toe*"))
	feet = feet if feet else bones.filter(func(bone): return skeleton.get_bone_name(bone).matchn("foot*"))
	var slides := []
	for speed in SPEEDS:
		brain.move_to(Vector3(0, 0, -1000), speed)
		var tracks := feet.map(func(_foot): return [])
		for frame in 360:
			await get_tree().physics_frame
			for index in feet.size() if frame >= 60 else 0:
				tracks[index].append(skeleton.global_transform * skeleton.get_bone_global_pose(feet[index]).origin)
		slides.append(tracks.map(slide_of).max())
	print("RESULT ", JSON.stringify({worst = slides.max(), slides = slides}))
	get_tree().quit()


func read(path: String) -> Node:
	var state := GLTFState.new()
	var document := GLTFDocument.new()
	document.append_from_file(path, state)
	var model := document.generate_scene(state)
	# The engine logs errors when it frees those that were not imported.
	for attachment in model.find_children("*", "BoneAttachment3D", true, false):
		attachment.free()
	return model


## The median speed along the ground, while it is planted.
func slide_of(track: Array) -> float:
	var ground: float = track.map(func(point): return point.y).min() + PLANTED
	var frames := range(1, track.size()).filter(func(at): return maxf(track[at - 1].y, track[at].y) < ground)
	var speeds := frames.map(func(at): return (track[at] - track[at - 1]).slide(Vector3.UP).length() * 60)
	speeds.sort()
	return speeds[speeds.size() >> 1]
