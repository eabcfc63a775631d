@tool
extends Node2D
## A character seen from above, facing +X, which walks as fast as it is moved. It knows nothing of Wits.

const DARK := Color("161a26")
const SKIN := Color("f0c39b")
const STEEL := Color("c3ccdd")
## Pixels in two steps.
const STRIDE := 56.0

@export var colour := Color.WHITE
## A guard has a helmet, a lantern and a club. Anybody else has a hood and a sack.
@export var is_guard := false

## While this is on, the club is drawn back.
var is_winding_up := false

var _phase := 0.0
var _swing := 0.0
var _club := 0.0

@onready var _last_place := global_position


func _init() -> void:
	var unlit := CanvasItemMaterial.new()
	unlit.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	material = unlit


func _physics_process(delta: float) -> void:
	var step := global_position.distance_to(_last_place)
	_last_place = global_position
	_phase += step * TAU / STRIDE
	_swing = lerpf(_swing, sin(_phase) * minf(step * 8.0, 10.0), 0.5)
	_club = lerpf(_club, 2.4, 8.0 * delta) if is_winding_up else lerpf(_club, -0.3, 24.0 * delta)
	queue_redraw()


func _draw() -> void:
	for side: float in [-1.0, 1.0]:
		_blob(Vector2(_swing * side, 5.0 * side), 4.0, Color("39415a"))
		_blob(Vector2(8.0 if is_guard else 2.0 - _swing * side * 0.7, 11.0 * side), 3.0, SKIN)
	if is_guard:
		var hand := Vector2(8, 11)
		draw_line(hand, hand + Vector2.from_angle(_club) * 18.0, Color("c08a4a"), 4.0, true)
		_blob(Vector2(13, -11), 4.0, Color("ffe29a"))
	else:
		_blob(Vector2(-9, 0), 6.0, Color("b08d5b"))
	draw_set_transform(Vector2.ZERO, _swing * -0.025, Vector2(0.62, 1.0))
	_blob(Vector2.ZERO, 12.5, colour)
	draw_set_transform(Vector2.ZERO)
	_blob(Vector2(4, 0), 5.0, SKIN)
	_blob(Vector2.ZERO, 6.0, STEEL if is_guard else colour.lightened(0.25))
	if is_guard:
		draw_line(Vector2(-8, 0), Vector2(4, 0), colour, 2.5, true)


func flinch() -> void:
	var flash := create_tween().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
	flash.tween_property(self, "modulate", Color.WHITE, 0.3).from(Color(4, 1, 1))


func _blob(at: Vector2, radius: float, fill: Color) -> void:
	draw_circle(at, radius + 1.0, DARK, true, -1.0, true)
	draw_circle(at, radius - 0.3, fill, true, -1.0, true)
