extends CanvasLayer
## What every level shares: the goal, health, the controls, the overlay's key, the pause menu and the verdict.

const LevelMenu := preload("res://common/level_menu.gd")
const Pointer := preload("res://common/pointer.gd")

const WON := Color("4fe0b5")
const LOST := Color("ff6a5e")
## The verdict takes this long to appear, so that a key which was still being pressed chooses nothing.
const VERDICT_SECONDS := 0.8

## A line of advice under the goal.
@export var hint := ""
## What each key does. Those that every level has are added.
@export var controls: Dictionary[String, String] = {}
## The `WitsOverlay` or `WitsOverlay2D` that Tab shows.
@export var overlay: Node

## Empty until the game is over.
var verdict := ""

@onready var _levels: LevelMenu = %LevelMenu
@onready var _pointer: Pointer = %Pointer
@onready var _health: ProgressBar = %Health
@onready var _flash: Control = %Flash
@onready var _menu: Control = %Menu
@onready var _title: Label = %Title
@onready var _resume: Button = %Resume
@onready var _restart: Button = %Restart
@onready var _next: Button = %Next


func _ready() -> void:
	show_hint(hint)
	show_controls(controls)
	_resume.pressed.connect(_set_paused.bind(false))
	_restart.pressed.connect(_levels.restart)
	_next.pressed.connect(_levels.open_next)
	(%Quit as Button).pressed.connect(get_tree().quit)


func _process(delta: float) -> void:
	_flash.modulate.a = move_toward(_flash.modulate.a, 0.0, 2.0 * delta)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		_levels.restart()
	elif event.is_action_pressed(&"overlay") and overlay:
		overlay.set(&"visible", not overlay.get(&"visible"))
	elif event.is_action_pressed(&"ui_cancel") and not verdict:
		_set_paused(not _menu.visible)


## An arrow points to `place`, which is a `Node2D` or a `Node3D`.
func show_goal(goal: String, place: Node = null) -> void:
	(%Goal as Label).text = goal
	_pointer.goal = place


func show_hint(text: String) -> void:
	(%Hint as Label).text = text


## From 0 to 100.
func show_health(health: float) -> void:
	_flash.modulate.a = clampf((_health.value - health) / 25.0, _flash.modulate.a, 1.0)
	_health.value = health


func hide_health() -> void:
	_health.hide()


func show_controls(own: Dictionary[String, String]) -> void:
	var all := own.merged({"Tab": "AI view"} if overlay else {}).merged({"R": "restart", "Esc": "menu"})
	for old in %Controls.get_children():
		old.free()
	for key: String in all:
		_add_control(key, &"Key")
		_add_control(all[key] + "   ", &"Small")


func win(text: String) -> void:
	_end(text, WON, _next)


func lose(text: String) -> void:
	_end(text, LOST, _restart)


func _add_control(text: String, style: StringName) -> void:
	var label := Label.new()
	label.text = text
	label.theme_type_variation = style
	%Controls.add_child(label)


func _set_paused(paused: bool) -> void:
	get_tree().paused = paused
	_menu.visible = paused
	if paused and not verdict:
		_resume.grab_focus()


func _end(text: String, colour: Color, offered: Button) -> void:
	# A level that is being closed loses its squads, which is no victory.
	if verdict or not is_inside_tree():
		return
	verdict = text
	_title.text = text
	_title.modulate = colour
	_resume.hide()
	_restart.text = "Play again"
	get_tree().paused = true
	var entrance := create_tween()
	entrance.tween_callback(_set_paused.bind(true)).set_delay(VERDICT_SECONDS)
	entrance.tween_callback(offered.grab_focus)
	entrance.tween_property(_menu, "modulate:a", 1.0, 0.2).from(0.0)
