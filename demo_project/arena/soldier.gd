extends "res://arena/combatant.gd"
## Shows what the brain decides, and deals the damage. How it fights is all in its tree and its squad.

const Grenade := preload("res://arena/grenade.gd")

const MELEE_DAMAGE := 25.0
const BARK_SECONDS := 2.0
const AIMING_COLOUR := Color(1, 0.1, 0.1, 0.9)

@export var shot_damage := 10.0
## Shows where it aims through each windup, as a sniper should.
@export var has_laser := false

var _bark_fade: Tween
var _laser := Effects.beam(0.07, AIMING_COLOUR)

@onready var brain: AIBrain = $AIBrain
@onready var eyes: PerceptionSensor = $PerceptionSensor
@onready var _bark: Label3D = $Bark
@onready var _state: Label3D = $State


func _ready() -> void:
	super()
	add_child(_laser)
	_laser.name = "Laser"
	_laser.hide()
	brain.bindings = {"health": "health"}
	brain.state_changed.connect(func(_from: StringName, to: StringName) -> void: _state.text = to)
	brain.cover_changed.connect(func(stance: StringName) -> void: set_crouching(stance == &"low"))
	brain.barked.connect(_on_barked)
	brain.attack_started.connect(_show_laser.bind(has_laser).unbind(3))
	brain.attack_cancelled.connect(_show_laser.bind(false).unbind(2))
	brain.attacked.connect(_on_attacked)
	died.connect(_on_died)
	_show_laser(false)


func _physics_process(_delta: float) -> void:
	var aim: Vector3 = brain.get_aim_point()
	if aim.is_finite():
		var end: Vector3 = trace(aim).position
		Effects.stretch(_laser, _muzzle.global_position, end)
		_laser.show()


func set_faction(faction: StringName) -> void:
	eyes.faction = faction
	_target.faction = faction


func set_crouching(crouching: bool) -> void:
	super(crouching)
	eyes.position.y = STANDING * _figure.scale.y - 0.2


func take_hit(damage: float, source: Node3D) -> void:
	brain.report_damage(damage, source)
	super(damage, source)


func _show_laser(shown: bool) -> void:
	set_physics_process(shown)
	_laser.hide()


func _on_attacked(target: Node, attack: StringName, aim_point: Vector3) -> void:
	_show_laser(false)
	match attack:
		&"melee":
			target.call(&"take_hit", MELEE_DAMAGE, self)
		&"grenade":
			add_sibling(Grenade.new(self, _muzzle.global_position, aim_point))
		_:
			fire(aim_point, shot_damage)


func _on_barked(line: String) -> void:
	if _bark_fade:
		_bark_fade.kill()
	_bark.text = line
	_bark_fade = create_tween()
	_bark_fade.tween_callback(_bark.set_text.bind("")).set_delay(BARK_SECONDS)


func _on_died() -> void:
	eyes.enabled = false
	_state.hide()
	_bark.hide()
	var agent: NavigationAgent3D = $NavigationAgent3D
	agent.avoidance_enabled = false
