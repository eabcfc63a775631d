extends "res://arena/combatant.gd"
## Shows what the brain decides, and deals the damage. How it fights is all in its tree and its squad.

const Grenade := preload("res://arena/grenade.gd")
const Overhead := preload("res://common/overhead.gd")

const MELEE_DAMAGE := 25.0

@export var shot_damage := 10.0
## The width in meters of the laser that shows where it aims through each windup.
@export var laser_width := 0.035

@onready var brain: AIBrain = $AIBrain
@onready var eyes: PerceptionSensor = $PerceptionSensor
@onready var laser := Effects.beam(self, laser_width, Color(Effects.DANGER, 0.8))
@onready var _overhead: Overhead = $Head/Overhead


func _ready() -> void:
	super()
	brain.bindings = {"health": "health"}
	brain.cover_changed.connect(func(stance: StringName) -> void: set_crouching(stance == &"low"))
	brain.attack_started.connect(_on_attack_started)
	brain.attack_cancelled.connect(_end_windup.unbind(2))
	brain.attacked.connect(_on_attacked)
	died.connect(_on_died)
	_end_windup()


## Runs only through the windup of a shot.
func _physics_process(_delta: float) -> void:
	var aim: Vector3 = brain.get_aim_point()
	if aim.is_finite():
		var end: Vector3 = trace(aim).position
		Effects.stretch(laser, get_muzzle(), end)
		laser.show()


func set_faction(faction: StringName) -> void:
	eyes.faction = faction
	_target.faction = faction


func set_crouching(crouching: bool) -> void:
	super(crouching)
	eyes.position.y = _height - EYES_BELOW_TOP


func take_hit(damage: float, source: Node3D) -> void:
	brain.report_damage(damage, source)
	super(damage, source)
	_overhead.health = health / 100.0


func _on_attack_started(_victim: Node, attack: StringName, _windup: float) -> void:
	_figure.is_winding_up = attack in [&"melee", &"grenade"]
	set_physics_process(not _figure.is_winding_up)


func _on_attacked(target: Node, attack: StringName, aim_point: Vector3) -> void:
	_end_windup()
	match attack:
		&"melee":
			target.call(&"take_hit", MELEE_DAMAGE, self)
		&"grenade":
			add_sibling(Grenade.new(self, get_muzzle(), aim_point))
		_:
			fire(aim_point, shot_damage)


func _end_windup() -> void:
	_figure.is_winding_up = false
	set_physics_process(false)
	laser.hide()


func _on_died() -> void:
	eyes.enabled = false
	_overhead.hide()
	($NavigationAgent3D as NavigationAgent3D).avoidance_enabled = false
