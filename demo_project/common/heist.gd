extends Node
## The rules of several levels: take the gem, and get back to the exit.
##
## The gem and the exit are areas, and the thief has a `hurt` signal. Nothing here depends on 2D or 3D.

const Hud := preload("res://common/hud.gd")

var has_gem := false

@onready var _thief: Node = $Thief
@onready var _gem: Node = $Gem
@onready var _exit: Node = $Exit
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_hud.show_goal("Steal the gem", _gem)
	_gem.connect(&"body_entered", _on_gem_reached)
	_exit.connect(&"body_entered", _on_exit_reached)
	_thief.connect(&"hurt", _on_thief_hurt)


func _on_gem_reached(body: Node) -> void:
	if body == _thief:
		has_gem = true
		_gem.queue_free()
		_thief.get_node(^"Loot").call(&"show")
		_hud.show_goal("Get back to the green ring", _exit)


func _on_exit_reached(body: Node) -> void:
	if body == _thief and has_gem:
		_hud.win("You got away with it")


func _on_thief_hurt(health: float) -> void:
	_hud.show_health(health)
	if health <= 0.0:
		_hud.lose("Caught")
