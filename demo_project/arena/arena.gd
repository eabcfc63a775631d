extends Node3D
## The player against two squads and a sniper, or the two squads against each other.

const Hud := preload("res://common/hud.gd")
const Player := preload("res://arena/player.gd")
const Soldier := preload("res://arena/soldier.gd")

const MARCH_SPEED := 2.5

## The player and the sniper stay out, and the squads are enemies.
@export var squads_fight := false

## Empty until the game is over.
var verdict := ""

@onready var _player: Player = $Player
@onready var _sniper: Soldier = $Sniper
@onready var _squads: Array[WitsSquad] = [$Red, $Blue]
@onready var _hud: Hud = $Hud
@onready var _overlay: WitsOverlay = $WitsOverlay


func _ready() -> void:
	for squad in _squads:
		var route: Node = get_node("Routes/%s" % squad.name)
		for soldier: Soldier in squad.get_children():
			# Each has the route, since any of them may come to lead.
			soldier.brain.patrol_route = route
			if squads_fight:
				soldier.set_faction(squad.name)
	if squads_fight:
		_start_war()
	else:
		_player.died.connect(_end.bind("You are down"))


func _physics_process(_delta: float) -> void:
	var report := PackedStringArray()
	var left := int(not squads_fight and _sniper.is_alive())
	for squad in _squads:
		var count := squad.get_members().size()
		left += count
		report.append("%s: %s" % [squad.name, "%d, %s" % [count, squad.get_tactic()] if count else "beaten"])
	_hud.show_goal("      ".join(report))
	if squads_fight:
		_hunt(_squads[0], _squads[1])
		_hunt(_squads[1], _squads[0])
	else:
		_hud.show_health(_player.health)
		if left == 0:
			_end("The arena is yours")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"overlay"):
		_overlay.visible = not _overlay.visible


func _start_war() -> void:
	_player.free()
	_sniper.free()
	_hud.show_only_watching("Tab see what they see   ·   R restart")
	for index in _squads.size():
		_squads[index].defeated.connect(_end.bind("%s wins" % _squads[1 - index].name))


## Out of a fight, each squad marches on the other's leader.
func _hunt(squad: WitsSquad, rival: WitsSquad) -> void:
	var leader := rival.get_leader() as Node3D
	if leader:
		squad.move_to(leader.position, MARCH_SPEED)


func _end(text: String) -> void:
	if verdict.is_empty():
		verdict = text
		_hud.show_verdict(text)
