extends Node3D
## A model as one is downloaded: it faces +Z, and its clips are in place, do not loop, and have an artist's names.

## Meters a second of each clip that steps.
const STRIDES := {Walking_A = 1.1, Running_A = 3.4}
const STILL := ["Idle", "Block_Attack", "1H_Melee_Attack_Chop", "Hit_A", "Death_A", "Jump_Idle", "Walking_Backwards"]
const BONES := [
	["root", -1, 0.0],
	["hips", 0, 0.9],
	["head", 1, 0.6],
	["foot.l", 1, -0.9],
	["foot.r", 1, -0.9],
	["IK-foot.l", 0, -0.1]
]

var skeleton := Skeleton3D.new()
var player := AnimationPlayer.new()


func _init() -> void:
	skeleton.name = "Skeleton"
	for bone in BONES:
		var index := skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, bone[1])
		skeleton.set_bone_rest(index, Transform3D(Basis(), Vector3.UP * bone[2]))
	skeleton.reset_bone_poses()
	add_child(skeleton)
	var library := AnimationLibrary.new()
	for title in STRIDES.keys() + STILL:
		library.add_animation(title, _clip(STRIDES.get(title, 0.0)))
	player.add_animation_library(&"", library)
	add_child(player, true)


## Each foot is planted for half of it, and swings forward through the air for the other half.
func _clip(speed: float) -> Animation:
	var clip := Animation.new()
	clip.length = 0.8
	for side in 2:
		clip.track_set_path(clip.add_track(Animation.TYPE_POSITION_3D), "Skeleton:" + BONES[3 + side][0])
		for key in 25:
			var phase := fmod(key / 12.0 + side, 2.0)
			var lift := maxf(0.0, -sin(phase * PI)) * minf(speed, 0.15)
			var ahead := (absf(phase - 1.0) - 0.5) * speed * clip.length / 2
			clip.position_track_insert_key(side, key / 30.0, Vector3(0.2 * side - 0.1, lift - 0.9, ahead))
	return clip
