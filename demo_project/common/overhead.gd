extends Node2D
## Shows an agent's awareness, health and barks over its head. Its parent marks the place, in 2D or 3D.

const Screen := preload("res://common/screen.gd")
const THEME := preload("res://common/theme.tres")

const INK := Color("10131d")
const PAPER := Color("f4efe2")
const CURIOUS := Color("ffd54a")
const ALARMED := Color("ff4d4d")
const BARK_SECONDS := 2.2
## Pixels.
const METER_RADIUS := 15.0
const BAR := Rect2(-17, -5, 34, 5)

@export var brain: AIBrain
## A `PerceptionSensor` or a `WitsSensor2D`. Without one there is no meter.
@export var sensor: Node
## The sign in the meter, for each state that has one.
@export var marks: Dictionary[StringName, String] = {}

## From 0 to 1. The bar shows once it is below 1.
var health := 1.0
var mark := ""
var line := ""

var _awareness := 0.0
var _line_for := 0.0
var _font := THEME.get_font(&"font", &"Goal")
var _bubble := StyleBoxFlat.new()


func _ready() -> void:
	brain.state_changed.connect(func(_from: StringName, to: StringName) -> void: mark = marks.get(to, ""))
	brain.barked.connect(_on_barked)
	_bubble.bg_color = PAPER
	_bubble.set_corner_radius_all(7)
	var unlit := CanvasItemMaterial.new()
	unlit.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
	material = unlit
	top_level = true
	# After the camera has moved.
	process_physics_priority = 100


func _physics_process(delta: float) -> void:
	transform = get_canvas_transform().affine_inverse().translated_local(Screen.position_of(get_parent()))
	if sensor:
		var awareness: float = sensor.call(&"get_awareness", null)
		_awareness = move_toward(_awareness, awareness / 100.0, 3.0 * delta)
	_line_for -= delta
	if _line_for <= 0.0:
		line = ""
	queue_redraw()


func _draw() -> void:
	var top := -18.0 if get_parent() is Node2D else 0.0
	if health < 1.0:
		draw_rect(BAR.grow(1.5), INK)
		draw_rect(Rect2(BAR.position, BAR.size * Vector2(health, 1)), ALARMED.lerp(PAPER, health))
		top -= BAR.size.y + 4.0
	if mark or _awareness > 0.0:
		_draw_meter(Vector2(0, top - METER_RADIUS - 3.0))
		top -= METER_RADIUS * 2.0 + 6.0
	if line:
		var width := _font.get_string_size(line, HORIZONTAL_ALIGNMENT_LEFT, -1, 15).x
		draw_style_box(_bubble, Rect2(-width / 2.0 - 9.0, top - 33.0, width + 18.0, 26.0))
		draw_colored_polygon([Vector2(-6, top - 8.0), Vector2(6, top - 8.0), Vector2(0, top)], PAPER)
		_write(line, top - 14.0, 15, INK)


func _draw_meter(middle: Vector2) -> void:
	var colour := ALARMED if mark == "!" else CURIOUS
	draw_circle(middle, METER_RADIUS + 3.0, INK, true, -1.0, true)
	if _awareness > 0.0:
		draw_arc(middle, METER_RADIUS, -PI / 2.0, TAU * _awareness - PI / 2.0, 32, colour, 3.0, true)
	if mark:
		draw_circle(middle, METER_RADIUS - 3.5, colour, true, -1.0, true)
		_write(mark, middle.y + 7.0, 19, INK)


func _write(text: String, baseline: float, size: int, colour: Color) -> void:
	draw_string(_font, Vector2(-200, baseline), text, HORIZONTAL_ALIGNMENT_CENTER, 400, size, colour)


func _on_barked(said: String) -> void:
	line = tr(said)
	_line_for = BARK_SECONDS
