extends CharacterBody2D
## Deals the damage. The brain moves it, and the `WitsAnimator` plays its sprite.

const Thief := preload("res://platformer/thief.gd")

@export var damage := 25.0

@onready var _brain: AIBrain = $AIBrain


func _ready() -> void:
	_brain.attacked.connect(_on_attacked)


func _on_attacked(target: Node, _attack: StringName, _aim_point: Vector2) -> void:
	if target is Thief:
		(target as Thief).take_hit(damage)
