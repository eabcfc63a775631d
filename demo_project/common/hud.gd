extends CanvasLayer
## The goal, the player's health, the controls and the verdict. It also restarts the level.

@export var controls := ""

@onready var _flash: ColorRect = $Flash
@onready var _goal: Label = $Goal
@onready var _health: ProgressBar = $Health
@onready var _controls: Label = $Controls
@onready var _verdict: Label = $Verdict


func _ready() -> void:
	_controls.text = controls


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().paused = false
		get_tree().reload_current_scene()


func show_goal(goal: String) -> void:
	_goal.text = goal


## From 0 to 100.
func show_health(health: float) -> void:
	if health < _health.value:
		create_tween().tween_property(_flash, "color:a", 0.0, 0.4).from(0.35)
	_health.value = health


## For a level with no player.
func show_only_watching(its_controls: String) -> void:
	_health.hide()
	_controls.text = its_controls


## Ends the game.
func show_verdict(verdict: String) -> void:
	_verdict.text = verdict + "\nPress R to play again"
	get_tree().paused = true
