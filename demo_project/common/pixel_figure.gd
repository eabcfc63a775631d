extends AnimatedSprite2D
## A small figure that is drawn by code. It faces right, and has the animations that a `WitsAnimator` looks for.

enum Kind { PERSON, BAT }

const SIZE := 16
const INK := Color("10131d")
const SKIN := Color("f2c9a0")
const STEEL := Color("dfe6f2")
## For each frame: how far the feet are apart, how far the body sinks, and where the blade is. A bat flaps instead.
const POSES: Dictionary[StringName, Array] = {
	&"idle": [Vector3i(0, 0, 0), Vector3i(0, 0, 0), Vector3i(0, 1, 0), Vector3i(0, 1, 0)],
	&"walk": [Vector3i(2, 1, 0), Vector3i(0, 0, 0), Vector3i(1, 1, 0), Vector3i(-1, 0, 0)],
	&"jump": [Vector3i(2, -1, 0)],
	&"fall": [Vector3i(1, 0, 1)],
	&"attack": [Vector3i(1, 0, 1), Vector3i(1, 1, 1), Vector3i(1, 1, 1), Vector3i(1, 1, 1), Vector3i(2, 1, 2)],
}

@export var kind := Kind.PERSON
@export var colour := Color.WHITE


func _enter_tree() -> void:
	texture_filter = TEXTURE_FILTER_NEAREST
	scale = Vector2(2, 2)
	sprite_frames = SpriteFrames.new()
	for title in POSES:
		sprite_frames.add_animation(title)
		sprite_frames.set_animation_speed(title, 7.0)
		sprite_frames.set_animation_loop(title, title != &"attack")
		for index in POSES[title].size():
			var image := Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RGBA8)
			if kind == Kind.BAT:
				_paint_bat(image, index % 2)
			else:
				_paint_person(image, POSES[title][index])
			sprite_frames.add_frame(title, ImageTexture.create_from_image(image))
	play(&"idle")


func flinch() -> void:
	create_tween().tween_property(self, "modulate", Color.WHITE, 0.3).from(Color(3, 0.6, 0.6))


func _paint_person(image: Image, pose: Vector3i) -> void:
	image.fill_rect(Rect2i(5 - pose.x, 12, 2, 4), colour.darkened(0.6))
	image.fill_rect(Rect2i(8 + pose.x, 12, 2, 4), colour.darkened(0.45))
	image.fill_rect(Rect2i(4, 7 + pose.y, 7, 6), colour)
	image.fill_rect(Rect2i(4, 2 + pose.y, 7, 5), colour.darkened(0.25))
	image.fill_rect(Rect2i(7, 4 + pose.y, 4, 3), SKIN)
	image.set_pixel(9, 4 + pose.y, INK)
	var blades: Array[Rect2i] = [Rect2i(11, 6, 1, 5), Rect2i(2, 1, 1, 6), Rect2i(10, 9, 6, 1)]
	image.fill_rect(blades[pose.z], STEEL)


func _paint_bat(image: Image, beat: int) -> void:
	for step in 5:
		var y := 7 + (step if beat else -step)
		image.fill_rect(Rect2i(5 - step, y, 1, 3), colour.darkened(0.3))
		image.fill_rect(Rect2i(10 + step, y, 1, 3), colour.darkened(0.3))
	image.fill_rect(Rect2i(6, 5, 4, 6), colour)
	for x: int in [7, 9]:
		image.set_pixel(x, 6, Color.YELLOW)
