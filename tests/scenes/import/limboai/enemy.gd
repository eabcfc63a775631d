extends Node2D

@export var health := 3

var trace := []

@onready var mind: BTPlayer = $BTPlayer


func stun() -> void:
	mind.set_active(false)


func recover() -> void:
	mind.restart()


func has_won(status: int) -> void:
	trace.append(status == BT.SUCCESS)
