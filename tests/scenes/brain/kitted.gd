extends WitsTask
## Has an export of each common type, and writes them all into its body's diary.

@export var offset := Vector2.ZERO
@export var cell := Vector2i.ZERO
@export var goal := Vector3.ZERO
@export var tint := Color.BLACK
@export var hand := NodePath()
@export var tag := &""
@export var count := 0
@export var area := Rect2()
@export var stops: Array[Vector2] = []
@export var outline := PackedVector2Array()
@export var prices: Dictionary[String, int] = {}
@export var profile: WitsProfile


func values() -> Array:
	return [offset, cell, goal, tint, hand, tag, count, area, stops, outline, prices, profile]


func _enter():
	body.diary.append(var_to_str(values().slice(0, -1)) + str(profile))
