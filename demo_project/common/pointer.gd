extends Node2D
## An arrow that hovers over the goal, or points to it from the edge of the screen.

const Screen := preload("res://common/screen.gd")

const ARROW: PackedVector2Array = [Vector2(14, 0), Vector2(-9, 12), Vector2(-4, 0), Vector2(-9, -12), Vector2(14, 0)]
## Pixels.
const HOVER := 52.0
const MARGIN := Vector2(40, 84)

var goal: Node

var _time := 0.0


func _process(delta: float) -> void:
	visible = is_instance_valid(goal) and not get_tree().paused
	if visible:
		_time += delta
		var place := Screen.position_of(goal)
		position = (place + Vector2.UP * HOVER).clamp(MARGIN, get_viewport_rect().size - MARGIN)
		rotation = position.angle_to_point(place)
		position += transform.x * sin(_time * 5.0) * 4.0


func _draw() -> void:
	draw_colored_polygon(ARROW.slice(1), Color("ffcf4a"))
	draw_polyline(ARROW, Color("10131d"), 2.0, true)
