extends Node3D
## The player against two squads and a sniper, or the two squads against each other.

const Hud := preload("res://common/hud.gd")
const Player := preload("res://arena/player.gd")
const Soldier := preload("res://arena/soldier.gd")

const MARCH_SPEED := 2.5

## The player and the sniper stay out, and the squads are enemies.
@export var squads_fight := false

@onready var _player: Player = $Player
@onready var _sniper: Soldier = $Sniper
@onready var _squads: Array[WitsSquad] = [$Red, $Blue]
@onready var _hud: Hud = $Hud
@onready var _focus: Node3D = $Focus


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
		_player.hurt.connect(_hud.show_health)
		_player.died.connect(_hud.lose.bind("You are down"))


func _physics_process(_delta: float) -> void:
	_hud.show_hint("      ".join(_squads.map(_describe)))
	var soldiers := _squads[0].get_members() + _squads[1].get_members()
	if squads_fight:
		_hunt(_squads[0], _squads[1])
		_hunt(_squads[1], _squads[0])
		_focus.position = Vector3.ZERO
		for soldier: Soldier in soldiers:
			_focus.position += soldier.position / soldiers.size()
		return
	_focus.position = _player.position
	_hud.show_health(_player.health)
	if _sniper.is_alive():
		soldiers.append(_sniper)
	# The last few would be tedious to look for.
	_hud.show_goal("Clear the arena: %d left" % soldiers.size(), soldiers[0] if soldiers.size() in [1, 2] else null)
	if soldiers.is_empty():
		_hud.win("The arena is yours")


func _describe(squad: WitsSquad) -> String:
	var count := squad.get_members().size()
	return "%s: %s" % [squad.name, "%d, %s" % [count, squad.get_tactic()] if count else "beaten"]


func _start_war() -> void:
	_player.free()
	_sniper.free()
	_hud.show_goal("Watch two squads fight it out")
	_hud.hide_health()
	_hud.show_controls({})
	for index in _squads.size():
		_squads[index].defeated.connect(_hud.win.bind("%s wins" % _squads[1 - index].name))


## Out of a fight, each squad marches on the other's leader.
func _hunt(squad: WitsSquad, rival: WitsSquad) -> void:
	var leader := rival.get_leader() as Node3D
	if leader:
		squad.move_to(leader.position, MARCH_SPEED)
